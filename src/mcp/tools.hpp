#pragma once

#include "app/context.hpp"
#include "mcp/arguments.hpp"
#include "view/printer.hpp"

namespace okstra::mcp {

enum class Effect {
  reads,
  runs_commands,  ///< Those of the approved plan or the project, which may do anything.
};

/// A workflow of app/ as an agent may call it. No tool has an argument for what a person decides,
/// or for a command to run.
struct Tool {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  Effect effect;
  std::vector<Argument> arguments;
  /// Takes arguments that have been checked.
  Exit (*run)(app::Context& context, const Value& given, view::Printer& out);
};

const std::vector<Tool>& all_tools();

/// Null if there is none of that name.
const Tool* find_tool(std::string_view name);

/// Its entry in the answer to `tools/list`.
Value describe(const Tool& tool);

}  // namespace okstra::mcp
