#include "review/record/log_entries.hpp"

#include <fmt/format.h>

#include "ledger/verdicts.hpp"
#include "review/record/review_files.hpp"
#include "stage/widen.hpp"
#include "text/markdown_write.hpp"

namespace okstra::review {
namespace {

std::string agent_cell(const std::string& worker, const std::string& model) {
  return text::escaped_text(model.empty() ? worker : fmt::format("{} ({})", worker, model));
}

std::string model_change(std::string_view words, const std::string& from,
                         const ledger::Dispatched& to) {
  return fmt::format("{} {} → {} ({})", words, text::escaped_text(from),
                     text::escaped_text(to.model), text::escaped_text(to.role));
}

bool is_end_loaded(const TaskState& state) {
  return state.plan.review_mode != plan::ReviewMode::per_task;
}

/// Turns the ledger's rows, oldest first, into the rows and notes of the log.
class LogSectionBuilder {
 public:
  LogSectionBuilder(const TaskState& state, const LogWords& words)
      : state_(&state), words_(&words), verdicts_(state) {
    for (const auto& row : state.rows) {
      at_ = text::escaped_text(row.at);
      std::visit([this](const auto& event) { this->add(event); }, row.event);
    }
  }

  std::vector<LogSection> sections() && {
    whole_.name = "Overview";
    whole_.footer_label = "Effective risk:";
    whole_.footer = plan::risk_names[state_->plan.risk.value_or(plan::Risk::standard)];
    std::vector<LogSection> sections{std::move(whole_)};
    const auto planned = state_->planned_ids();
    const auto shared_attempts = attempts_used(planned);
    for (const auto& id : planned) {
      if (const auto found = by_stage_.find(id); found != by_stage_.end()) {
        auto& section = sections.emplace_back(std::move(found->second));
        section.name = fmt::format("{}{}", stage_section_prefix, ledger::review_id(id));
        section.title = text::escaped_text(state_->stage(id).title);
        section.footer_label = words_->attempts;
        section.footer = is_end_loaded(*state_) ? shared_attempts : attempts_used({id});
      }
    }
    return sections;
  }

 private:
  void add(const ledger::Dispatched& dispatch) {
    const auto agent = agent_cell(dispatch.worker, dispatch.model);
    for (const auto& stage : dispatch.stages) {
      if (dispatch.role == "implementer") {
        implementers_[stage] = agent;
      }
      if (!dispatch.upgraded_from.empty()) {
        note(stage, model_change(words_->upgrade, dispatch.upgraded_from, dispatch));
      }
      if (is_degraded(dispatch)) {
        note(stage, model_change(words_->fallback, dispatch.fallback_from, dispatch));
      }
      if (!dispatch.took_over_from.empty()) {
        note(stage, fmt::format("{} {} took over from {}", text::escaped_text(dispatch.role), agent,
                                text::escaped_text(dispatch.took_over_from)));
      }
      if (!dispatch.cause.empty()) {
        note(stage, fmt::format("{} {}, {}: {}", text::escaped_text(dispatch.role), agent,
                                text::escaped_text(dispatch.outcome),
                                text::escaped_quote(dispatch.cause)));
      }
    }
    if (is_degraded(dispatch) && state_->plan.risk == plan::Risk::strict) {
      note_whole("flagged for another review: the risk is strict, and a fallback model reviewed");
    }
  }

  /// A claim gets its row only when okstra has accepted or rejected it.
  void add(const ledger::Attempted& attempt) {
    if (attempt.result == ledger::AttemptResult::claimed_done) {
      claimed_.insert(attempt.stage);
    } else {
      claimed_.erase(attempt.stage);
      implementer_row(attempt.stage, "FAIL");
      note(attempt.stage,
           fmt::format("{}: {}", ledger::attempt_result_names[attempt.result],
                       text::escaped_quote(attempt.detail.empty() ? join(attempt.files, ", ")
                                                                  : attempt.detail)));
    }
    for (const auto& concern : attempt.concerns) {
      note(attempt.stage, "concern: " + text::escaped_quote(concern));
    }
  }

  void add(const ledger::Done& done) {
    if (claimed_.erase(done.stage) > 0) {
      implementer_row(done.stage, "PASS");
    }
  }

  void add(const ledger::Reviewed& review) {
    for (const auto& verdict : review.verdicts) {
      const auto label = fmt::format("{}{}", is_end_loaded(*state_) ? words_->end_loaded : "",
                                     ledger::review_kind_names[verdict.kind]);
      row(verdict.stage, label, agent_cell(review.reviewer, review.model),
          ledger::passes(verdict.judgement) ? "PASS" : "FAIL", report_file(verdict));
      if (verdict.judgement == ledger::Judgement::needs_discussion) {
        note(verdict.stage,
             fmt::format("phase {} needs discussion", ledger::review_kind_names[verdict.kind]));
      }
      seen_.insert(&verdict);
      check_parallel_pair(verdict.stage);
    }
  }

  void add(const ledger::Widened& widened) {
    for (const auto& line : stage::scope_moved_lines(widened)) {
      note(widened.stage, text::stable_code_span(line));
    }
  }

  void add(const ledger::FixOpened& fix) {
    note(fix.fixes, fmt::format("fix stage {}: {}", fix.stage, text::escaped_quote(fix.reason)));
  }

  void add(const ledger::BaseMoved& moved) {
    note_whole("the base moved to " + git::abbreviated(moved.base));
  }

  void add(const ledger::Dropped& dropped) {
    note_whole(fmt::format("stage {} taken out{}", join(dropped.stages, ", "),
                           dropped.redone.empty() ? "" : ", to be redone"));
  }

  void add(const ledger::Folded& folded) {
    for (const auto& stage : folded.stages) {
      note(stage, fmt::format("folded into stage {}: {}", folded.stages.front(),
                              text::escaped_quote(folded.reason)));
    }
  }

  void add(const ledger::LastReviewSkipped& skipped) {
    note_whole(fmt::format("{} {}", words_->skipped, text::escaped_quote(skipped.reason)));
  }

  void add(const ledger::RetryGranted& retry) {
    note_whole(retry.automatic ? "automatic retry, after the debugger's diagnosis"
                               : "another round granted with --retry");
  }

  void add(const auto& /*event*/) {}

  /// Either half of the pair may be saved first, and the check follows the second.
  void check_parallel_pair(const std::string& stage) {
    const auto& spec_verdicts = verdicts_.history(stage, ledger::ReviewKind::spec);
    for (const auto& code : verdicts_.history(stage, ledger::ReviewKind::code)) {
      const auto spec = std::ranges::find_if(spec_verdicts, [&](const auto& given) {
        return seen_.contains(given.verdict) && given.verdict->heads == code.verdict->heads;
      });
      if (code.review->parallel && spec != spec_verdicts.end() && seen_.contains(code.verdict) &&
          checked_.insert(code.verdict).second) {
        row(stage, fmt::format("{}{}", check_row_prefix, ledger::review_id(stage)), "okstra",
            code.check == ledger::RecordedVerdict::Check::stands ? "B PASS" : words_->discarded,
            report_file(*spec->verdict));
      }
    }
  }

  void implementer_row(const std::string& stage, std::string_view result) {
    row(stage, words_->implementing, implementers_[stage], result, "-");
  }

  void row(const std::string& stage, std::string_view label, std::string_view agent,
           std::string_view result, std::string_view file) {
    by_stage_[state_->root_of(stage)].rows.push_back(fmt::format(
        "{} | {} | {} | {} | {} |", at_, label, agent.empty() ? "-" : agent, result, file));
  }

  void note(const std::string& stage, std::string_view text) {
    by_stage_[state_->root_of(stage)].notes.push_back(fmt::format("- {} {}", at_, text));
  }

  void note_whole(std::string_view text) {
    whole_.notes.push_back(fmt::format("- {} {}", at_, text));
  }

  [[nodiscard]] std::string attempts_used(const Strings& stages) const {
    return fmt::format("B={}/2 C={}/2{}",
                       ledger::failed_rounds(verdicts_, stages, ledger::ReviewKind::spec).size(),
                       ledger::failed_rounds(verdicts_, stages, ledger::ReviewKind::code).size(),
                       words_->cap);
  }

  const TaskState* state_;
  const LogWords* words_;
  ledger::Verdicts verdicts_;
  std::string at_;
  LogSection whole_;
  std::map<std::string, LogSection> by_stage_;
  std::map<std::string, std::string> implementers_;
  std::set<std::string> claimed_;
  std::set<const ledger::Verdict*> seen_;
  std::set<const ledger::Verdict*> checked_;
};

}  // namespace

std::vector<LogSection> log_sections(const TaskState& state, const LogWords& words) {
  return LogSectionBuilder(state, words).sections();
}

bool is_degraded(const ledger::Dispatched& dispatch) {
  return !dispatch.fallback_from.empty() && dispatch.role.ends_with("reviewer");
}

}  // namespace okstra::review
