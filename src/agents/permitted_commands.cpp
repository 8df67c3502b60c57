#include "agents/permitted_commands.hpp"

#include <set>

namespace okstra::agents {
namespace {

bool is_plain(std::string_view command) {
  return command.find_first_of(";&|<>()`$*\\\n") == std::string_view::npos;
}

}  // namespace

Strings command_parts(std::string_view command) {
  Strings parts(1);
  char quote = 0;
  int depth = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char character = command[i];
    const bool is_and = command.substr(i).starts_with("&&");
    if (quote == 0 && depth == 0 && (is_and || contains(std::string_view(";|\n"), character))) {
      i += is_and ? 1 : 0;
      parts.emplace_back();
      continue;
    }
    parts.back() += character;
    if (character == '\\' && quote != '\'' && i + 1 < command.size()) {
      parts.back() += command[++i];
    } else if (quote != 0) {
      quote = character == quote ? '\0' : quote;
    } else if (contains(std::string_view("'\"`"), character)) {
      quote = character;
    } else if (character == '(' || character == ')') {
      depth += character == '(' ? 1 : -1;
    }
  }
  return parts;
}

std::vector<PermittedCommand> permitted_commands(const Strings& commands) {
  std::vector<PermittedCommand> permitted;
  std::set<std::pair<std::string, bool>> seen;
  const auto permit = [&](std::string_view command, bool takes_arguments) {
    if (!command.empty() && seen.emplace(command, takes_arguments).second) {
      permitted.push_back({.command = std::string(command), .takes_arguments = takes_arguments});
    }
  };
  for (const auto& text : commands) {
    const auto command = trim(text);
    permit(command, is_plain(command));
    if (!is_plain(command)) {
      for (const auto& part : command_parts(command)) {
        permit(trim(part), false);
      }
    }
  }
  return permitted;
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char character : text) {
    if (contains(special, character)) {
      escaped += '\\';
    }
    escaped += character;
  }
  return escaped;
}

}  // namespace okstra::agents
