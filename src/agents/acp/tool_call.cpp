#include "agents/acp/tool_call.hpp"

#include <fmt/format.h>

#include "agents/entry.hpp"
#include "util/regex.hpp"

namespace okstra::agents::acp {
namespace {

/// The protocol leaves a tool's input to the agent. A command is shell text, or else its words.
std::string command_in(const Value& input) {
  static const Regex shell_start("(/usr)?(/bin/)?(ba|z)?sh -l?c");
  const auto& command = input["command"];
  if (!command.is_list()) {
    return command.text();
  }
  const auto words = command.texts();
  return words.size() == 3 && shell_start.matches_whole(words[0] + " " + words[1])
             ? words[2]
             : join(mapped(words, shell_quote), " ");
}

Strings locations_in(const Value& news) {
  Strings paths;
  for (const auto* list : {"locations", "content"}) {
    for (const auto& item : news[list].items()) {
      append(paths, item["path"].texts());
    }
  }
  for (const auto* key : {"file_path", "filePath", "path", "cwd", "workdir", "directory"}) {
    append(paths, news["rawInput"][key].texts());
  }
  return paths;
}

}  // namespace

void ToolCall::update(const Value& news) {
  for (const auto& [part, text] : {std::pair{&kind, news["kind"].text()},
                                   {&title, news["title"].text()},
                                   {&status, news["status"].text()},
                                   {&command, command_in(news["rawInput"])}}) {
    *part = text.empty() ? *part : text;
  }
  append_new(paths, locations_in(news));
}

bool ToolCall::changes_files() const {
  return kind == "edit" || kind == "delete" || kind == "move";
}

std::string ToolCall::describe() const {
  auto subject = command.empty() ? title : command;
  if (!paths.empty() && (changes_files() || kind == "read")) {
    subject = brief_path(paths.front());
  }
  return kind.empty() || kind == "other" ? subject : fmt::format("{}: {}", kind, subject);
}

}  // namespace okstra::agents::acp
