#include "cli/parser.hpp"

#include <CLI/CLI.hpp>

#include "cli/terminal.hpp"

namespace okstra::cli {
namespace {

bool is_positional(const Parameter& parameter) {
  return !parameter.names.starts_with('-');
}

std::string key_of(const Parameter& parameter) {
  return split(parameter.names, ',').back();
}

std::string_view group_of(std::string_view name) {
  const auto space = name.rfind(' ');
  return space == std::string_view::npos ? "" : name.substr(0, space);
}

std::string spelled(const std::string& name) {
  return std::string(trim("git okstra " + name));
}

void declare(CLI::App& app, const Parameter& parameter) {
  if (!is_positional(parameter) && parameter.value.empty()) {
    app.add_flag(parameter.names)->description(parameter.help)->disable_flag_override();
    return;
  }
  auto* option = app.add_option(parameter.names)->description(parameter.help);
  option->option_text(parameter.value.empty() ? " " : parameter.value);
  option->required(parameter.required);
  if (!is_positional(parameter)) {
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  } else if (parameter.repeats) {
    option->expected(1, -1)->allow_extra_args();
  }
}

/// Takes the longest run of leading words that names a command, and returns that name.
std::string take_name(const std::vector<Listing>& commands, Strings& words) {
  std::string name;
  while (!words.empty()) {
    const auto longer = name.empty() ? words.front() : name + ' ' + words.front();
    if (std::ranges::find(commands, longer, &Listing::name) == commands.end()) {
      break;
    }
    name = longer;
    words.erase(words.begin());
  }
  return name;
}

/// CLI11 would take the word after `--flag=` for its value, where an empty one is meant.
Strings reversed_for_parser(const Strings& words) {
  Strings prepared;
  for (const auto& word : words) {
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      append(prepared, {word.substr(0, word.size() - 1), ""});
    } else {
      prepared.push_back(word);
    }
  }
  return {prepared.rbegin(), prepared.rend()};
}

Error unexpected_word(const Command& command, const Strings& subcommands, const std::string& word) {
  Strings flags;
  for (const auto& parameter : command.parameters) {
    if (!is_positional(parameter)) {
      flags.push_back(key_of(parameter));
    }
  }
  const bool is_flag = word.starts_with('-');
  auto error = misuse("'{}' is not a command of {}", word, spelled(command.name));
  if (is_flag) {
    error = misuse("unknown flag '{}'", word.substr(0, word.find('=')));
  } else if (command.run) {
    error = misuse("unexpected argument '{}'", word);
  }
  if (const auto meant = nearest(word, is_flag ? flags : subcommands); !meant.empty()) {
    error.hints.push_back(fmt::format("the nearest is '{}'", meant));
  }
  return std::move(error).hint("see: {} -h", spelled(command.name));
}

Exit run(const Command& command, const std::vector<Listing>& commands, const Strings& words) {
  CLI::App app(command.summary, spelled(command.name));
  app.footer("Example:\n  " + command.example);
  app.get_formatter()->column_width(32);
  Strings subcommands;
  for (const auto& other : commands) {
    if (group_of(other.name) == command.name) {
      subcommands.push_back(split(other.name, ' ').back());
      app.add_subcommand(subcommands.back(), other.describe().summary);
    }
  }
  for (const auto& parameter : command.parameters) {
    declare(app, parameter);
  }
  app.allow_extras();
  try {
    app.parse(reversed_for_parser(words));
  } catch (const CLI::CallForHelp&) {
    answer(app.help());
    return Exit::done;
  } catch (const CLI::ParseError& failure) {
    throw misuse("{}", failure.what()).hint("see: {} -h", spelled(command.name));
  }
  for (const auto& extra : app.remaining()) {
    if (extra != "--") {
      throw unexpected_word(command, subcommands, extra);
    }
  }
  if (!command.run) {
    narrate(app.help());
    return Exit::misuse;
  }
  Arguments arguments;
  for (const auto& parameter : command.parameters) {
    for (const auto& value : app.get_option(key_of(parameter))->results()) {
      arguments.add(key_of(parameter), value);
    }
  }
  return command.run(arguments);
}

}  // namespace

Exit parse_and_run(const std::vector<Listing>& commands, Strings words) {
  if (words == Strings{"--version"}) {
    answer("git okstra " OKSTRA_VERSION);
    return Exit::done;
  }
  if (!words.empty() && words[0].starts_with('-') && words[0] != "-h" && words[0] != "--help") {
    words.insert(words.begin(), "run");
  }
  const Command root{.summary = "Staged, gated and reviewed work for coding agents",
                     .example = "git okstra demo"};
  const auto found = std::ranges::find(commands, take_name(commands, words), &Listing::name);
  return run(found == commands.end() ? root : found->describe(), commands, words);
}

}  // namespace okstra::cli
