#include "view/html/page.hpp"

#include <map>

#include "ledger/carry.hpp"
#include "ledger/verdicts.hpp"
#include "proof/description.hpp"
#include "text/stored_fields.hpp"
#include "util/files.hpp"
#include "view/html/tokens.hpp"

namespace okstra::view {
namespace {

/// Less its log and its last activity, whose paths are nothing to other people.
Value live_worker_data(const Value& worker) {
  return worker.is_null() ? Value()
                          : Value::object({{"role", worker["role"]},
                                           {"name", worker["name"]},
                                           {"elapsed_seconds", worker["elapsed_seconds"]}});
}

class StageGatherer {
 public:
  StageGatherer(const app::TaskStatus& status, EventSink& user)
      : task_(&status.task), state_(&status.state), user_(&user), verdicts_(status.state) {
    for (const auto& path : list_directory(task_->state_dir() / "receipts")) {
      if (path.extension() == ".json") {
        or_fault([&] { return add_receipt(path); });
      }
    }
    for (const auto* attempt : state_->all<ledger::Attempted>()) {
      attempts_[attempt->stage].push_back(
          Value::object({{"result", ledger::attempt_result_names[attempt->result]},
                         {"detail", attempt->detail},
                         {"concerns", attempt->concerns}}));
    }
  }

  /// `standing` is what `status --json` says of the stage.
  Value gather(const Stage& stage, const Value& standing) {
    const auto& progress = state_->progress(stage.id);
    // The remark on a started stage names its worktree, which is nothing to other people.
    const auto remark = progress.status == ledger::Status::started
                            ? fmt::format("held by {}", progress.holder.by)
                            : standing["remark"].text();
    auto data = Value::object({{"id", stage.id},
                               {"title", stage.title},
                               {"state", standing["state"]},
                               {"remark", remark},
                               {"branch", standing["branch"]},
                               {"standing", standing["reviews"]},
                               {"depends_on", stage.depends_on},
                               {"fixes", progress.fix ? progress.fix->fixes : ""},
                               {"reason", progress.fix ? progress.fix->reason : ""},
                               {"folded_into", progress.folded_into},
                               {"covers", covered_stages(progress)},
                               {"scope", stage.files},
                               {"commands", stage.post}});
    data.set("worker", live_worker_data(standing["worker"]));
    data.set("text", block_tokens(stage.text));
    data.set("carry", progress.status == ledger::Status::done
                          ? or_fault([&] { return carry_data(progress.done); })
                          : Value());
    data.set("receipts", std::move(receipts_[stage.id]));
    data.set("attempts", std::move(attempts_[stage.id]));
    data.set("reviews", reviews_data(stage.id));
    return data;
  }

 private:
  /// A later plan may no longer have all that a fix of the whole task was opened for.
  [[nodiscard]] Strings covered_stages(const ledger::Progress& progress) const {
    return filtered(progress.covers, [&](const auto& id) { return state_->find(id) != nullptr; });
  }

  template <typename Read>
  Value or_fault(Read read) const {
    try {
      return read();
    } catch (const Error& error) {
      user_->warn(error.message);
      const auto folder = task_->state_dir().native() + '/';
      return Value::object({{"fault", replace_all(error.message, folder, "")}});
    }
  }

  Value add_receipt(const Path& path) {
    const auto receipt = ledger::parse_receipt(read_file(path), path.native());
    return receipts_[receipt.stage].emplace_back(
        Value::object({{"tree", receipt.tree},
                       {"at", receipt.at},
                       {"validation", text::encode(receipt.validation)}}));
  }

  [[nodiscard]] Value carry_data(const ledger::Done& done) const {
    const auto carry = ledger::read_carry(*task_, done);
    return Value::object(
        {{"head", carry.head},
         {"tree", carry.tree},
         {"commits", carry.commits},
         {"files", carry.files},
         {"validation", text::encode(carry.validation)},
         {"carry_in", carry.carry_in},
         {"identifiers", carry.identifiers},
         {"notes", carry.notes},
         {"proof", carry.proof ? Value::object(proof::as_json(*carry.proof)) : Value()},
         {"empty_reason", done.empty_reason}});
  }

  [[nodiscard]] Value review_text(const std::string& report) const {
    if (!is_safe_relative(report)) {
      throw refusal("the review '{}' is outside the task's state directory", report);
    }
    return block_tokens(read_file(task_->state_dir() / report));
  }

  /// The stages whose work a review saw, in order. None if any of that work has been replaced, for
  /// then its line numbers mean nothing here.
  [[nodiscard]] Strings judged_stages(const ledger::Verdict& verdict) const {
    const auto parts = filtered(state_->reviewed_parts(verdict.stage), [&](const auto& id) {
      return contains(verdict.heads, state_->progress(id).done.head);
    });
    return parts.size() < verdict.heads.size() ? Strings() : parts;
  }

  [[nodiscard]] Value reviews_data(const std::string& stage) const {
    Value::List reviews;
    for (const auto kind : {ledger::ReviewKind::spec, ledger::ReviewKind::code}) {
      for (int round = 1; const auto& given : verdicts_.history(stage, kind)) {
        const auto& verdict = *given.verdict;
        reviews.push_back(Value::object({{"phase", ledger::review_kind_names[kind]},
                                         {"round", round++},
                                         {"verdict", ledger::judgement_names[verdict.judgement]},
                                         {"passes", ledger::passes(verdict.judgement)},
                                         {"counts", given.counts()},
                                         {"judged", judged_stages(verdict)},
                                         {"reviewer", given.review->reviewer},
                                         {"model", given.review->model}}));
        reviews.back().set("text", or_fault([&] { return review_text(verdict.report); }));
      }
    }
    return reviews;
  }

  const Task* task_;
  const TaskState* state_;
  EventSink* user_;
  ledger::Verdicts verdicts_;
  std::map<std::string, Value::List> receipts_;
  std::map<std::string, Value::List> attempts_;
};

}  // namespace

Value stages_data(const app::TaskStatus& status, EventSink& user) {
  StageGatherer gatherer(status, user);
  const auto summary = status_as_json(status);
  return Value::list(summary["stages"].items(), [&](const Value& standing) {
    return gatherer.gather(status.state.stage(standing["id"].text()), standing);
  });
}

}  // namespace okstra::view
