#include "ledger/card.hpp"

#include "util/fields.hpp"

namespace okstra {

constexpr auto names_for(Gate /*unused*/) {
  return gate_names;
}

void fields(auto& field, Card& card) {
  field.required("stage", card.stage);
  field.required("label", card.label);
  field.required("files", card.scope.patterns);
  field.required("unlimited", card.scope.unlimited);
  field.required("gate", card.gate);
  field.required("post", card.post);
}

namespace {

constexpr std::string_view mark_file = "okstra-stage.json";

Path card_path(const Task& task, std::string_view stage) {
  return task.state_dir() / "cards" / fmt::format("stage-{}.json", stage);
}

}  // namespace

Card card_of(const TaskState& state, std::string_view stage) {
  const auto& planned = state.stage(stage);
  return {.stage = planned.id,
          .label = label(planned),
          .status = state.progress(stage).status,
          .scope = scope_of(planned, state.plan),
          .gate = state.plan.gate,
          .post = planned.post};
}

Card read_card(const Task& task, std::string_view stage) {
  const auto path = card_path(task, stage);
  if (const auto text = read_if_present(path); text && !text->empty()) {
    return from_stored<Card>(*text, path.native());
  }
  return card_of(task.load(), stage);
}

void write_card(const Task& task, const Card& card) {
  write_file(card_path(task, card.stage), to_stored(card), FileKind::derived);
}

void remove_card(const Task& task, std::string_view stage) {
  fs::remove(card_path(task, stage));
}

void mark_worktree(const Path& git_dir, const StageName& name) {
  write_file(git_dir / mark_file,
             to_pretty_json(versioned({{"task", name.task.text()}, {"stage", name.stage}})));
}

std::optional<StageName> marked_stage(const Path& git_dir) {
  const auto path = git_dir / mark_file;
  const auto text = read_if_present(path);
  if (!text) {
    return std::nullopt;
  }
  const auto mark = parse_versioned(*text, path.native());
  return StageName{TaskKey::parse(mark["task"].text()), mark["stage"].text()};
}

}  // namespace okstra
