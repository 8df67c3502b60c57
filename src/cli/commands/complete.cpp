#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/terminal.hpp"

namespace okstra::cli {
namespace {

Exit answer_completion(const Arguments& arguments) {
  const auto [suggestions, takes_files] =
      complete_word(all_commands(), arguments.values("WORD"), arguments.value("--partial"));
  Strings lines;
  for (const auto& [word, meaning] : suggestions) {
    lines.push_back(meaning.empty() ? word : word + '\t' + first_line(meaning));
  }
  if (takes_files) {
    lines.emplace_back(":files");
  }
  answer(join(lines, "\n"));
  return Exit::done;
}

}  // namespace

Command complete_command() {
  return {.name = "complete",
          .summary = "List what may come next on a command line; the shells' completions call this",
          .example = "git okstra complete --partial=--ta -- stage start",
          .parameters = {{.names = "WORD", .help = "What follows 'git okstra'", .repeats = true},
                         {"--partial", "The word that is being typed", "TEXT"}},
          .run = answer_completion};
}

}  // namespace okstra::cli
