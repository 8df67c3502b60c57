#include "cli/parser.hpp"

#include <CLI/CLI.hpp>

#include "cli/notifying.hpp"
#include "util/names.hpp"

namespace okstra::cli {
namespace {

constexpr auto section_headings = names_of<Section>(
    "Every day", "Plans, and work by hand", "Reviews and results", "Setting up", "Plumbing");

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

/// CLI11 would split `[a,b]` into a list, and take the word after `--flag=` for its value. A NUL,
/// which no argument can hold, hides both from it.
Strings reversed_for_parser(const Strings& words) {
  return mapped(Strings(words.rbegin(), words.rend()), [](const std::string& word) {
    return word.ends_with(']') || word.ends_with('=') ? word + '\0' : word;
  });
}

std::string as_typed(std::string word) {
  std::erase(word, '\0');
  return word;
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
  if (command.passed_on) {
    error.hints.emplace_back("what is meant for git goes after '--'");
  }
  if (const auto meant = nearest(word, is_flag ? flags : subcommands); !meant.empty()) {
    error.hints.push_back(fmt::format("the nearest is '{}'", meant));
  }
  return std::move(error).hint("see: {} -h", spelled(command.name));
}

/// Fills the parameters' targets. Nothing if it has only shown the help.
std::optional<GivenValues> parse(const Command& command, const std::vector<Listing>& commands,
                                 const Strings& words, view::Printer& out) {
  CLI::App app(command.summary, spelled(command.name));
  app.footer("Example:\n  " + command.example);
  app.get_formatter()->column_width(32);
  Strings subcommands;
  for (const auto& [word, summary, section] : subcommands_of(command, commands)) {
    subcommands.push_back(word);
    auto* listed = app.add_subcommand(word, summary);
    if (command.name.empty()) {
      listed->group(std::string(section_headings[section]));
    }
  }
  for (const auto& parameter : command.parameters) {
    declare(app, parameter);
  }
  if (command.name.empty()) {
    declare(app, {"--version", "Print the version and exit"});
  }
  app.allow_extras();
  try {
    app.parse(reversed_for_parser(words));
  } catch (const CLI::CallForHelp&) {
    out.answer(app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& failure) {
    throw misuse("{}", failure.what()).hint("see: {} -h", spelled(command.name));
  }
  for (const auto& extra : app.remaining()) {
    if (extra != "--") {
      throw unexpected_word(command, subcommands, as_typed(extra));
    }
  }
  if (!command.run) {
    out.tell(app.help());
  }
  GivenValues given;
  for (const auto& parameter : command.parameters) {
    for (const auto& value : mapped(app.get_option(key_of(parameter))->results(), as_typed)) {
      if (!value.empty()) {
        parameter.target.take(value);
        given[key_of(parameter)] = value;
      }
    }
  }
  return given;
}

}  // namespace

bool means_run(std::string_view first_word) {
  return first_word.starts_with('-') && first_word != "-h" && first_word != "--help";
}

Command take_command(const std::vector<Listing>& commands, Strings& words) {
  const Listing* named = nullptr;
  while (!words.empty()) {
    const auto longer =
        named == nullptr ? words.front() : fmt::format("{} {}", named->name, words.front());
    const auto found = std::ranges::find(commands, longer, &Listing::name);
    if (found == commands.end()) {
      break;
    }
    named = &*found;
    words.erase(words.begin());
  }
  if (named == nullptr) {
    return {.summary = "Staged, gated and reviewed work for coding agents",
            .example = "git okstra demo"};
  }
  auto command = named->describe();
  command.name = named->name;
  return command;
}

std::vector<Subcommand> subcommands_of(const Command& group, const std::vector<Listing>& commands) {
  std::vector<Subcommand> subcommands;
  for (const auto& command : commands) {
    if (group_of(command.name) == group.name) {
      subcommands.push_back(
          {split(command.name, ' ').back(), command.describe().summary, command.section});
    }
  }
  return subcommands;
}

Exit parse_and_run(const std::vector<Listing>& commands, Strings words, const Host& host,
                   Terminal& terminal, view::Printer& out) {
  if (words == Strings{"--version"}) {
    out.answer("git okstra " OKSTRA_VERSION);
    return Exit::done;
  }
  if (!words.empty() && means_run(words[0])) {
    words.insert(words.begin(), "run");
  }
  const auto command = take_command(commands, words);
  if (const auto dashes = std::ranges::find(words, "--");
      command.passed_on && dashes != words.end()) {
    std::for_each(dashes + 1, words.end(), [&](auto& word) { command.passed_on->take(word); });
    words.erase(dashes, words.end());
  }
  auto given = parse(command, commands, words, out);
  if (!given || !command.run) {
    return given ? Exit::misuse : Exit::done;
  }
  out.set_json(given->contains("--json"));
  app::Context context(host, terminal, (*given)["--project-root"]);
  return run_and_notify(command, {context, out, terminal, *given});
}

}  // namespace okstra::cli
