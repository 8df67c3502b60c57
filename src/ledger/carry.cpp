#include "ledger/carry.hpp"

#include "util/fields.hpp"
#include "util/hash.hpp"

namespace okstra {

void fields(auto& field, Carry& carry) {
  field("task", carry.task);
  field.required("stage", carry.stage);
  field("title", carry.title);
  field("base", carry.base);
  field.required("head", carry.head);
  field("tree", carry.tree);
  field("commits", carry.commits);
  field("files", carry.files);
  field("validation", carry.validation);
  field("carry_in", carry.carry_in);
  field("identifiers", carry.identifiers);
  field("notes", carry.notes);
}

std::string carry_name(std::string_view stage) {
  return fmt::format("carry/stage-{}.json", stage);
}

Carry parse_carry(std::string_view text, std::string_view source) {
  return from_stored<Carry>(text, source);
}

Done write_carry(const Task& task, const Carry& carry) {
  const auto name = carry_name(carry.stage);
  const auto text = to_stored(carry);
  write_file(task.state_dir() / name, text);
  return {.stage = carry.stage,
          .carry_path = name,
          .carry_hash = sha256(text),
          .head = carry.head,
          .tree = carry.tree,
          .commits = carry.commits};
}

Carry read_carry(const Task& task, const Done& done) {
  const auto path = task.state_dir() / done.carry_path;
  const auto text = read_if_present(path);
  if (!text || sha256(*text) != done.carry_hash) {
    throw refusal("the carry of stage {} {}: '{}'", done.stage,
                  text ? "was altered after the stage was done" : "is missing", path.native())
        .hint("put it back; each stage that received it has a copy in .okstra/context/carry/");
  }
  return parse_carry(*text, path.native());
}

Strings carry_sources(const TaskState& state, const Stage& stage) {
  Strings ids;
  for (const auto& dependency : stage.depends_on) {
    append(ids, state.unit(dependency));
  }
  std::erase_if(ids, [&](const auto& id) { return id == stage.id || !state.is(Status::done, id); });
  return ids;
}

std::vector<Carry> carry_in(const Task& task, const TaskState& state, const Stage& stage) {
  std::vector<Carry> carries;
  for (const auto& id : carry_sources(state, stage)) {
    carries.push_back(read_carry(task, state.progress(id).done));
  }
  return carries;
}

}  // namespace okstra
