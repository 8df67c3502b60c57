#include "ledger/state.hpp"

#include "util/error.hpp"
#include "util/unicode.hpp"

namespace okstra {

std::string Holder::describe() const {
  return fmt::format("{}{} since {}", by, is_elsewhere() ? " in clone " + clone : "", since);
}

const Stage* TaskState::find(std::string_view id) const {
  const auto found = positions.find(id);
  return found == positions.end() ? nullptr : &plan.stages.at(found->second);
}

const Stage& TaskState::stage(std::string_view id) const {
  if (const auto* found = find(id)) {
    return *found;
  }
  throw misuse("the plan has no stage '{}'", id)
      .hint("its stages are {}", quoted_list(planned_ids()));
}

const Progress& TaskState::progress(std::string_view id) const {
  static const Progress untouched;
  const auto found = progress_by_id.find(id);
  return found == progress_by_id.end() ? untouched : found->second;
}

bool TaskState::is(Status status, std::string_view id) const {
  return progress(id).status == status;
}

const Holder* TaskState::holder_of(std::string_view duty) const {
  const auto found = duties.find(duty);
  return found == duties.end() ? nullptr : &found->second;
}

const Approved& TaskState::approved() const {
  if (!approval) {
    throw refusal("the task has no approved plan").hint("approve one: git okstra approve FILE");
  }
  return *approval;
}

std::string TaskState::root_of(std::string_view id) const {
  const auto& fix = progress(id).fix;
  return fix ? fix->fixes : std::string(id);
}

Strings TaskState::unit(std::string_view id) const {
  Strings ids{root_of(id)};
  for (const auto& fix : progress(ids.front()).fixes) {
    if (!is(Status::released, fix)) {
      ids.push_back(fix);
    }
  }
  return ids;
}

bool TaskState::is_unit_done(std::string_view id) const {
  return std::ranges::all_of(unit(id), [&](const auto& part) { return is(Status::done, part); });
}

std::vector<Oid> TaskState::unit_heads(std::string_view id) const {
  std::vector<Oid> heads;
  for (const auto& part : unit(id)) {
    if (is(Status::done, part)) {
      heads.push_back(progress(part).done.head);
    }
  }
  return heads;
}

Strings TaskState::planned_ids() const {
  Strings ids;
  for (const auto& stage : plan.stages) {
    if (!progress(stage.id).fix) {
      ids.push_back(stage.id);
    }
  }
  return ids;
}

Strings TaskState::ids_with(Status status) const {
  Strings ids;
  for (const auto& stage : plan.stages) {
    if (is(status, stage.id)) {
      ids.push_back(stage.id);
    }
  }
  return ids;
}

Strings TaskState::unfinished() const {
  Strings ids;
  for (const auto& stage : plan.stages) {
    const bool given_up = progress(stage.id).fix && is(Status::released, stage.id);
    if (!is(Status::done, stage.id) && !given_up) {
      ids.push_back(stage.id);
    }
  }
  return ids;
}

std::string label(const Stage& stage) {
  return stage.title.empty() ? "stage " + stage.id
                             : fmt::format("stage {} '{}'", stage.id, single_line(stage.title));
}

}  // namespace okstra
