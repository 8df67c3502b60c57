#include "cli/command.hpp"

namespace okstra::cli {

bool is_positional(const Parameter& parameter) {
  return !parameter.names.starts_with('-');
}

std::string key_of(const Parameter& parameter) {
  return split(parameter.names, ',').back();
}

void Arguments::add(const std::string& name, std::string value) {
  if (!value.empty()) {
    values_[name].push_back(std::move(value));
  }
}

bool Arguments::has(std::string_view name) const {
  return values_.contains(name);
}

std::string Arguments::value(std::string_view name) const {
  const auto given = values(name);
  return given.empty() ? "" : given.back();
}

Strings Arguments::values(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? Strings{} : found->second;
}

std::vector<Parameter> combined(const std::vector<std::vector<Parameter>>& groups) {
  std::vector<Parameter> parameters;
  for (const auto& group : groups) {
    append(parameters, group);
  }
  return parameters;
}

Parameter json_flag() {
  return {"--json", "Answer in JSON"};
}

Parameter task_option() {
  return {"--task", "The task, where the worktree or the only unfinished one does not tell",
          "GROUP/ID"};
}

}  // namespace okstra::cli
