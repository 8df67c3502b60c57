#include "run/scheduler.hpp"

#include "bundle/context.hpp"
#include "ledger/readiness.hpp"
#include "plan/graph.hpp"
#include "run/implement.hpp"
#include "run/jobs.hpp"
#include "run/position.hpp"
#include "run/reviews.hpp"
#include "stage/amend.hpp"
#include "stage/done.hpp"
#include "util/signals.hpp"

namespace okstra {
namespace {

/// The stages that a run could take now, the most urgent first.
Strings candidates(const TaskState& state) {
  const Board board(state);
  auto ids = state.unfinished();
  std::erase_if(ids, [&](const auto& id) {
    const auto readiness = board.readiness(state.stage(id));
    return readiness == Readiness::started ? !is_resumable(state.progress(id), Driver::run)
                                           : readiness != Readiness::ready;
  });
  const auto lengths = chain_lengths(state.plan);
  std::ranges::stable_sort(ids, std::greater(), [&](const auto& id) {
    return lengths[state.positions.at(state.root_of(id))];
  });
  return ids;
}

class Scheduler {
 public:
  Scheduler(Session& session, const Run& run) : session_(session), run_(run) {}

  void run() {
    if (!run_.options.stage.empty()) {
      choose_only_stage();
    }
    while (true) {
      while (!halted_ && jobs_.size() < run_.options.jobs && start_something()) {
      }
      if (jobs_.size() == 0) {
        break;
      }
      collect(jobs_.wait());
    }
    throw_if_interrupted();
    if (!stops_.empty()) {
      throw_stops();
    }
  }

 private:
  void choose_only_stage() {
    const auto state = session_.task.load();
    auto id = run_.options.stage;
    if (id == any_stage) {
      const auto open = candidates(state);
      const auto first = std::ranges::min_element(
          open, {}, [&](const auto& candidate) { return state.positions.at(candidate); });
      id = first == open.end() ? id : *first;
    }
    const bool lacks_review = state.is(Status::done, id) && Verdicts(state).shortfall(id);
    only_ = state.root_of(id);
    if (!lacks_review) {
      start_stage(state, id);
    }
  }

  /// Returns whether anything came of it, so that it is worth looking again.
  bool start_something() {
    const auto state = session_.task.load();
    run_.monitor->count(totals_of(state));
    const auto is_open = [&](const std::string& id) {
      const auto root = state.root_of(id);
      const auto& lead = state.progress(id).folded_into;
      return (only_.empty() || root == only_) && !jobs_.is_running(id) && !jobs_.is_running(root) &&
             !jobs_.is_running(lead) && !stopped_.contains(id) && !put_off_.contains(id);
    };
    if (state.plan.review_mode == ReviewMode::per_task) {
      const Verdicts verdicts(state);
      for (const auto& id : state.planned_ids()) {
        const auto unit = state.unit(id);
        if (state.is_unit_done(id) && std::ranges::all_of(unit, is_open) &&
            verdicts.shortfall(id)) {
          start_review(id);
          return true;
        }
      }
    }
    for (const auto& id : candidates(state)) {
      if (is_open(id)) {
        attempt(id, [&] { start_stage(state, id); });
        return true;
      }
    }
    return false;
  }

  void start_review(const std::string& id) {
    auto lock = Lock::try_acquire(session_.task.lock_path("review-" + id));
    if (!lock) {
      put_off_.insert(id);
      return;
    }
    jobs_.start(id, [&run = run_, id, session = session_.fork(), held = std::move(lock)]() mutable {
      review_stages(session, run, {id}, Fixing::allowed);
    });
  }

  void start_stage(const TaskState& state, const std::string& id) {
    if (const auto* stage = state.find(id); stage != nullptr && !state.is(Status::done, id)) {
      check_budget(state, run_.options.limits);
      check_context(session_.task, state, *stage);
      if (stage->irreversible && attempts_on(state, id).empty()) {
        clear_irreversible(state, *stage);
      }
    }
    try {
      jobs_.start(id, [&run = run_, reservation = reserve_stage(session_, id, Driver::run),
                       session = session_.fork()]() mutable {
        implement_stage(session, run, reservation);
      });
    } catch (const ConflictError& error) {
      if (!only_.empty()) {
        throw;
      }
      hand_over_conflict(session_, error.conflict);
      put_off_.insert(id);
    }
  }

  void clear_irreversible(const TaskState& state, const Stage& stage) {
    const auto& allowed = run_.options.allow_irreversible;
    if (run_.mode(state.plan) != Mode::batch && !contains(allowed, stage.id) &&
        !contains(allowed, state.root_of(stage.id)) &&
        !session_.user->confirm(label(stage) + " cannot be undone. Start it?")) {
      throw decision("{} is irreversible, and waits for a person's word", label(stage))
          .hint("give it with: git okstra run --allow-irreversible {}", stage.id);
    }
  }

  void collect(const Jobs::Ended& ended) {
    put_off_.clear();
    if (ended.failure) {
      attempt(ended.name, [&] { std::rethrow_exception(ended.failure); });
    }
  }

  /// Keeps a failure for the end, and keeps the stage from being tried again.
  void attempt(const std::string& id, const std::function<void()>& action) {
    try {
      action();
      return;
    } catch (const Interrupted&) {
      halted_ = true;
    } catch (const Halt& halt) {
      if (!std::exchange(halted_, true)) {
        stops_.push_back(halt);
      }
    } catch (const HardGate& gate) {
      append(gate_lines_, gate.lines);
      stops_.push_back(gate);
    } catch (const Error& error) {
      if (std::ranges::find(stops_, error.message, &Error::message) == stops_.end()) {
        stops_.push_back(error);
      }
    }
    stopped_.insert(id);
  }

  [[noreturn]] void throw_stops() {
    std::ranges::stable_sort(stops_, {}, &Error::exit);
    auto last = stops_.back();
    stops_.pop_back();
    Strings details;
    for (const auto& stop : stops_) {
      append(details, split(stop.transcript(), '\n'));
    }
    append(details, last.details);
    throw HardGate(std::move(last).with_details(details), gate_lines_);
  }

  Session& session_;
  const Run& run_;
  std::string only_;
  std::set<std::string> stopped_;
  std::set<std::string> put_off_;  ///< Until some job ends.
  std::vector<Error> stops_;
  Strings gate_lines_;
  bool halted_ = false;
  Jobs jobs_;
};

}  // namespace

void run_stages(Session& session, const Run& run) {
  finish_folded_stages(session);
  Scheduler(session, run).run();
}

void hand_over_conflict(Session& session, const Conflict& conflict) {
  const auto state = session.task.load();
  const auto tried = std::ranges::count_if(state.all<FixOpened>(), [&](const auto* fix) {
    return fix->merge && fix->merge->theirs == conflict.theirs &&
           state.is(Status::done, fix->stage);
  });
  auto error = ConflictError(conflict);
  if (tried >= attempts_allowed) {
    error.exit = Exit::decision;
    throw error;
  }
  session.user->tell(fmt::format("{}; stage {} is to resolve that", error.message,
                                 open_merge_fix(session, conflict)));
}

}  // namespace okstra
