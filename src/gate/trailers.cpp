#include "gate/trailers.hpp"

#include <fmt/core.h>

#include "gate/commit_gate.hpp"
#include "git/index.hpp"

namespace okstra {
namespace {

constexpr std::string_view task_trailer = "Okstra-Task: ";
constexpr std::string_view stage_trailer = "Okstra-Stage: ";

bool has_words(const Git& git, const std::string& message) {
  const auto above_diff = message.substr(0, message.find("------------------------ >8"));
  return !git.run({"stripspace", "--strip-comments"}, above_diff).empty();
}

}  // namespace

Strings trailer_arguments(const StageName& name) {
  return {fmt::format("--trailer={}{}", task_trailer, name.task.text()),
          fmt::format("--trailer={}{}", stage_trailer, name.stage)};
}

std::vector<StageName> stages_in_trailers(std::string_view message) {
  std::vector<StageName> names;
  std::optional<TaskKey> task;
  for (const auto& line : split_list(message, "\n")) {
    if (line.starts_with(task_trailer)) {
      task = TaskKey::try_parse(line.substr(task_trailer.size()));
    } else if (task && line.starts_with(stage_trailer)) {
      names.push_back({*task, line.substr(stage_trailer.size())});
    }
  }
  return names;
}

void add_trailers(const Git& git, const Path& message_file, bool is_given) {
  const auto name = committing_stage(git);
  if (!name) {
    return;
  }
  const auto branch = name->task.stage_branch(name->stage);
  if (current_branch(git) != branch && rebased_branch(git) != branch) {
    return;
  }
  const auto message = read_file(message_file);
  if (is_given ? trim(message).empty() : !has_words(git, message)) {
    return;
  }
  // A merge's message ends without a newline, and its trailers would join the subject.
  if (!message.ends_with('\n')) {
    write_file(message_file, message + '\n', FileKind::derived);
  }
  Strings arguments{"interpret-trailers", "--in-place", "--no-divider", "--if-exists=doNothing"};
  append(arguments, trailer_arguments(*name));
  arguments.push_back(fs::absolute(message_file));
  git.run(arguments);
}

}  // namespace okstra
