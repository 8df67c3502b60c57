#include "bundle/instruction_set.hpp"

#include "bundle/context.hpp"
#include "bundle/task_folder.hpp"
#include "util/json.hpp"

namespace okstra {

Path write_stage_instructions(const Task& task, const TaskState& state, const Stage& stage,
                              const std::optional<Path>& brief, const Remarks& remarks) {
  const auto folder = task.task_dir(state);
  const auto prompt = launch_prompt(task, state, stage, remarks);
  if (brief) {
    write_file(folder / "instruction-set/task-brief.md", read_file(*brief));
  }
  write_file(folder / "instruction-set/launch-prompt.md", prompt);
  write_file(folder / "task-manifest.json",
             to_pretty_json(versioned({{"taskKey", task.key().text()},
                                       {"taskType", implementation_type},
                                       {"selectedStages", Strings{stage.id}}})));
  // The next stage's set replaces this one, so the worktree keeps a copy.
  const Path worktree = state.progress(stage.id).start.worktree;
  return worktree / put_in_context(worktree, "launch-prompt.md", prompt);
}

}  // namespace okstra
