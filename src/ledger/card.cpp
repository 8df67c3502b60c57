#include "ledger/card.hpp"

#include "ledger/log.hpp"
#include "util/error.hpp"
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

Path cards_folder(const Task& task) {
  return task.state_dir() / "cards";
}

Path card_path(const Task& task, std::string_view stage) {
  return cards_folder(task) / fmt::format("stage-{}.json", stage);
}

Path seal_path(const Task& task) {
  return cards_folder(task) / "seal";
}

bool is_sealed(const Task& task) {
  return read_if_present(seal_path(task)) == log_fingerprint(task.log_path());
}

}  // namespace

Card card_of(const TaskState& state, std::string_view stage) {
  const auto& planned = state.stage(stage);
  const auto& progress = state.progress(stage);
  const auto& holder = progress.holder;
  const bool is_lost = progress.status == Status::started && holder.is_elsewhere();
  return {.stage = planned.id,
          .label = label(planned),
          .status = is_lost ? Status::released : progress.status,
          .scope = scope_of(planned, state.plan),
          .gate = state.plan.gate,
          .post = planned.post,
          .elsewhere = holder.is_elsewhere() ? holder.describe() : ""};
}

Card read_card(const Task& task, std::string_view stage) {
  const auto path = card_path(task, stage);
  if (const auto text = is_sealed(task) ? read_if_present(path) : std::nullopt;
      text && !text->empty()) {
    try {
      return from_stored<Card>(*text, path.native());
    } catch (Error& damage) {
      damage.hints.emplace_back("it is only a cache, so delete it");
      throw;
    }
  }
  return card_of(task.load(), stage);
}

void remove_cards(const Task& task, const Strings& stages) {
  if (!is_sealed(task)) {
    remove_all_cards(task);
  }
  for (const auto& id : stages) {
    fs::remove(card_path(task, id));
  }
}

void remove_all_cards(const Task& task) {
  fs::remove_all(cards_folder(task));
}

void write_cards(const Task& task, const TaskState& state) try {
  for (const auto& id : state.ids_with(Status::started)) {
    if (!state.progress(id).holder.is_elsewhere() && !fs::exists(card_path(task, id))) {
      write_file(card_path(task, id), to_stored(card_of(state, id)), FileKind::derived);
    }
  }
  write_file(seal_path(task), log_fingerprint(task.log_path()), FileKind::derived);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the row stands; gates read it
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
