#include <array>

#include "agents/worker_choice.hpp"
#include "cli/commands.hpp"
#include "ledger/selection.hpp"

namespace okstra::cli {
namespace {

struct Suggestion {
  std::string word;
  std::string meaning;
};

struct Completion {
  std::vector<Suggestion> suggestions;
  bool takes_files = false;  ///< The shell should offer the names of files too.
};

using Suggestions = std::vector<Suggestion>;

/// The words so far, as the command will take them.
struct TypedWords {
  GivenValues options;
  std::size_t positionals = 0;
  const Parameter* awaiting_value = nullptr;
  bool is_past_flags = false;
};

const Parameter* flag_named(const Command& command, std::string_view name) {
  const auto found = std::ranges::find_if(command.parameters, [&](const Parameter& parameter) {
    return !is_positional(parameter) && contains(split(parameter.names, ','), name);
  });
  return found == command.parameters.end() ? nullptr : &*found;
}

const Parameter* positional_at(const Command& command, std::size_t place) {
  for (const auto& parameter : command.parameters) {
    if (is_positional(parameter) && (parameter.repeats || place-- == 0)) {
      return &parameter;
    }
  }
  return nullptr;
}

TypedWords read_typed(const Command& command, const Strings& words) {
  TypedWords typed;
  for (const auto& word : words) {
    if (const auto* option = std::exchange(typed.awaiting_value, nullptr)) {
      typed.options[key_of(*option)] = word;
    } else if (typed.is_past_flags || !word.starts_with('-')) {
      ++typed.positionals;
    } else if (word == "--") {
      typed.is_past_flags = true;
    } else if (const auto equals = word.find('='); equals != std::string::npos) {
      typed.options[word.substr(0, equals)] = word.substr(equals + 1);
    } else if (const auto* flag = flag_named(command, word);
               flag != nullptr && !flag->value.empty()) {
      typed.awaiting_value = flag;
    }
  }
  return typed;
}

Suggestions suggesting(const Strings& words) {
  return mapped(words, [](const std::string& word) { return Suggestion{word}; });
}

Suggestions suggest_tasks(const Git& git, const TypedWords& /*typed*/) {
  return mapped(ledger::all_tasks(git.location().common_dir),
                [](const Task& task) { return Suggestion{task.key().text()}; });
}

Suggestions suggest_stages(const Git& git, const TypedWords& typed) {
  if (typed.positionals > 0) {
    return {};
  }
  const auto task = ledger::select_task(git.location(), GivenValues(typed.options)["--task"]);
  return mapped(task.load().plan.stages,
                [](const Stage& stage) { return Suggestion{stage.id, stage.title}; });
}

Suggestions suggest_workers(const Git& git, const TypedWords& /*typed*/) {
  return suggesting(mapped(agents::list_workers(Config(git)).workers, &agents::ListedWorker::name));
}

Suggestions suggest_branches(const Git& git, const TypedWords& /*typed*/) {
  return mapped(Workspace(git).repository().refs("refs/heads/"), [](const auto& ref) {
    return Suggestion{std::string(git::branch_name(ref.name))};
  });
}

/// The values that the repository knows, by what the help calls them.
struct ValueSource {
  std::string_view placeholders;
  Suggestions (*suggest)(const Git&, const TypedWords&);
};

constexpr std::array value_sources{ValueSource{"GROUP/ID,KEYS,SUBJECT", suggest_tasks},
                                   ValueSource{"STAGE,STAGES,PATH", suggest_stages},
                                   ValueSource{"WORKER,WORKERS", suggest_workers},
                                   ValueSource{"REF,BRANCH", suggest_branches}};
constexpr std::string_view file_placeholders = "FILE,DIR,PATH,PATHS,REPORT,SUBJECT,OUT";

Completion complete_value(const Host& host, const Parameter& parameter, const TypedWords& typed) {
  const auto is_among = [&](std::string_view placeholders) {
    return contains(split(placeholders, ','),
                    is_positional(parameter) ? parameter.names : parameter.value);
  };
  Completion completion{suggesting(parameter.choices ? parameter.choices() : Strings{}),
                        is_among(file_placeholders)};
  try {
    for (const auto& source : value_sources) {
      if (is_among(source.placeholders)) {
        append(completion.suggestions, source.suggest(Git::here(host), typed));
      }
    }
  } catch (const Error&) {
    // There is no repository, or no one task. The command itself will say so.
    return completion;
  }
  return completion;
}

Completion complete_flag(const Command& command) {
  Completion completion{{{"-h", "Show the help"}}};
  for (const auto& parameter : command.parameters) {
    if (!is_positional(parameter)) {
      completion.suggestions.push_back({key_of(parameter), parameter.help});
    }
  }
  return completion;
}

/// Keeps those that go on from `partial`, or from its last item if it is a list with commas.
Completion narrowed(Completion completion, std::string_view partial) {
  // Without a comma, npos + 1 is 0.
  const auto earlier_items = partial.substr(0, partial.rfind(',') + 1);
  for (auto& suggestion : completion.suggestions) {
    suggestion.word.insert(0, earlier_items);
  }
  std::erase_if(completion.suggestions, [&](const Suggestion& suggestion) {
    return !suggestion.word.starts_with(partial);
  });
  return completion;
}

/// What `partial` may become after the words that follow `git okstra`. For `--flag=va`, that is the
/// value alone. It changes nothing, and leaves out what it cannot read.
Completion complete_word(const Host& host, const std::vector<Listing>& commands, Strings words,
                         std::string_view partial) {
  if (means_run(words.empty() ? partial : std::string_view(words.front()))) {
    words.insert(words.begin(), "run");
  }
  const auto command = take_command(commands, words);
  const auto typed = read_typed(command, words);
  if (typed.awaiting_value != nullptr) {
    return narrowed(complete_value(host, *typed.awaiting_value, typed), partial);
  }
  if (partial.starts_with('-') && !typed.is_past_flags) {
    const auto equals = partial.find('=');
    const auto* option = flag_named(command, partial.substr(0, equals));
    return equals == std::string_view::npos || option == nullptr
               ? narrowed(complete_flag(command), partial)
               : narrowed(complete_value(host, *option, typed), partial.substr(equals + 1));
  }
  const auto* positional = positional_at(command, typed.positionals);
  auto completion = positional == nullptr ? Completion{} : complete_value(host, *positional, typed);
  if (words.empty()) {
    for (const auto& [word, summary, section] : subcommands_of(command, commands)) {
      completion.suggestions.push_back({word, summary});
    }
  }
  return narrowed(std::move(completion), partial);
}

struct CompletionRequest {
  Strings words;
  std::string partial;
};

Exit answer_completion(const Call& call, const CompletionRequest& request) {
  const auto [suggestions, takes_files] =
      complete_word(call.context.host(), all_commands(), request.words, request.partial);
  auto lines = mapped(suggestions, [](const Suggestion& one) {
    return one.meaning.empty() ? one.word : one.word + '\t' + first_line(one.meaning);
  });
  if (takes_files) {
    lines.emplace_back(":files");
  }
  return call.out.answer(join(lines, "\n"));
}

}  // namespace

Command complete_command() {
  const auto request = std::make_shared<CompletionRequest>();
  return {.summary = "List what may come next on a command line; the shells' completions call this",
          .example = "git okstra complete --partial=--ta -- stage start",
          .parameters = {{.names = "WORD",
                          .help = "What follows 'git okstra'",
                          .target = request->words,
                          .repeats = true},
                         {"--partial", "The word that is being typed", request->partial, "TEXT"}},
          .run = handling(answer_completion, request)};
}

}  // namespace okstra::cli
