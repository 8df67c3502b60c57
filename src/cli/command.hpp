#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "util/error.hpp"
#include "util/text.hpp"

namespace okstra::cli {

/// A flag (`--json`), an option (`-m,--message`) or a positional argument (`FILE`).
struct Parameter {
  std::string names;
  std::string help;
  /// What an option's value is called in the help; empty for a flag. Completion knows some of these
  /// names, such as FILE and STAGE.
  std::string value;
  std::function<Strings()> choices;  ///< The values to complete, where they are always the same.
  bool repeats = false;
  bool required = false;
};

bool is_positional(const Parameter& parameter);
/// Its last name.
std::string key_of(const Parameter& parameter);

/// What the user gave, by each parameter's last name. An empty value counts as not given.
class Arguments {
 public:
  void add(const std::string& name, std::string value);

  [[nodiscard]] bool has(std::string_view name) const;
  /// The last value; empty if there is none.
  [[nodiscard]] std::string value(std::string_view name) const;
  [[nodiscard]] Strings values(std::string_view name) const;

 private:
  std::map<std::string, Strings, std::less<>> values_;
};

/// A command as data, so that only the parser has to include CLI11.
struct Command {
  std::string name;  ///< "status", or "stage start" for a subcommand.
  std::string summary;
  std::string example;
  std::vector<Parameter> parameters;
  /// Empty for a command that only groups its subcommands.
  std::function<Exit(const Arguments&)> run;
};

std::vector<Parameter> combined(const std::vector<std::vector<Parameter>>& groups);

Parameter json_flag();
Parameter task_option();

}  // namespace okstra::cli
