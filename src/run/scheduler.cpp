#include "run/scheduler.hpp"

#include "ledger/readiness.hpp"
#include "plan/graph.hpp"
#include "run/implement.hpp"
#include "run/job_claim.hpp"
#include "run/other_clones.hpp"
#include "run/position.hpp"
#include "run/review_loop.hpp"
#include "run/stage_failures.hpp"
#include "run/threads.hpp"
#include "stage/done.hpp"
#include "stage/fix.hpp"
#include "team/remote.hpp"

namespace okstra::run {
namespace {

/// The stage is not to be had now: it is taken, done or waiting.
struct Unavailable : Error {
  explicit Unavailable(Error error) : Error(std::move(error)) {}
};

/// The stages that a run could take now, the most urgent first.
Strings candidates(const TaskState& state) {
  const ledger::ReadinessCheck readiness_check(state);
  auto ids = filtered(state.unfinished(), [&](const auto& id) {
    const auto readiness = readiness_check.readiness(state.stage(id));
    return readiness == ledger::Readiness::started
               ? stage::is_resumable(state.progress(id), ledger::Driver::run)
               : readiness == ledger::Readiness::ready;
  });
  shuffle_for_team(ids, state);
  const auto lengths = plan::chain_lengths(state.plan);
  std::ranges::stable_sort(ids, std::greater(), [&](const auto& id) {
    return lengths[state.positions.at(state.root_of(id))];
  });
  // These may wait for an answer, during which nothing else can be started.
  std::ranges::stable_partition(ids, [&](const auto& id) { return !state.stage(id).irreversible; });
  return ids;
}

bool is_only_the_conclusion_left(const TaskState& state) {
  return state.unfinished().empty() && awaiting_review(state).empty();
}

class Scheduler {
 public:
  Scheduler(Session& session, const Run& run) : session_(session), run_(run), poller_(session) {}

  void run() {
    if (run_.options.stage == stage::any_stage) {
      start_first();
    } else if (!run_.options.stage.empty()) {
      start_named(run_.options.stage);
    }
    while (true) {
      while (!failures_.stops_all() && jobs_.size() < run_.options.jobs && start_something()) {
      }
      if (!wait_for_change()) {
        break;
      }
    }
    for (const auto& [id, busy] : busy_) {
      failures_.keep(std::make_exception_ptr(busy));
    }
    failures_.raise();
  }

 private:
  /// False if none is to come, from this run's jobs or from other clones.
  bool wait_for_change() {
    const bool has_room =
        only_.empty() && !failures_.stops_all() && jobs_.size() < run_.options.jobs;
    const bool heeds_others = has_room && session_.is_shared();
    const auto state = session_.task.load();
    const auto awaited = heeds_others ? work_elsewhere(state) : Strings();
    if (heeds_others && has_heard_news_since_putting_off(state)) {
      put_off_.clear();
      return true;
    }
    if (jobs_.size() == 0) {
      // The others may be waiting for the very stage that has stopped here.
      if (awaited.empty() || !stopped_.empty() || is_only_the_conclusion_left(state)) {
        return false;
      }
      poller_.wait(awaited);
    } else if (awaited.empty()) {
      collect(jobs_.wait());
    } else if (const auto ended = jobs_.wait_for(poller_.pause())) {
      collect(*ended);
    } else {
      poller_.poll();
    }
    put_off_.clear();
    return true;
  }

  /// The fetch for one stage may have shown that another, which was put off, is free again.
  bool has_heard_news_since_putting_off(const TaskState& state) {
    if (put_off_.empty()) {
      return false;
    }
    const auto is_put_off = [&](const auto& id) { return put_off_.contains(id); };
    return std::exchange(rows_heard_, state.rows.size()) != state.rows.size() &&
           std::ranges::any_of(candidates(state), is_put_off);
  }

  void start_named(const std::string& id) {
    const auto state = session_.task.load();
    only_ = state.root_of(id);
    if (!state.is(ledger::Status::done, id) || !ledger::Verdicts(state).shortfall(id)) {
      start_stage(state, id);
    }
  }

  /// Takes the first in plan order that no other run has; a stage is open until it is reviewed.
  void start_first() {
    const auto state = session_.task.load();
    auto open = candidates(state);
    const auto unreviewed = awaiting_review(state);
    append(open, unreviewed);
    std::ranges::sort(open, {}, [&](const auto& id) { return state.positions.at(id); });
    for (const auto& id : open) {
      only_ = state.root_of(id);
      if (contains(unreviewed, id) ? try_review(id) : try_stage(state, id)) {
        return;
      }
    }
    const auto now = session_.task.load();
    throw now.unfinished().empty()
        ? refusal("no stage is ready: all are done").hint("review and verify them: git okstra run")
        : nothing_more_ready(now);
  }

  /// Returns whether anything came of it, so that it is worth looking again.
  bool start_something() {
    const auto state = session_.task.load();
    session_.user->emit(totals_of(state));
    const auto is_open = [&](const std::string& id) {
      const auto root = state.root_of(id);
      const auto& lead = state.progress(id).folded_into;
      return (only_.empty() || root == only_) && !jobs_.is_running(id) && !jobs_.is_running(root) &&
             !jobs_.is_running(lead) && !stopped_.contains(id) && !put_off_.contains(id);
    };
    for (const auto& id : awaiting_review(state)) {
      if (!is_left_to_another(state, review_job(id), run_.options.take_over) &&
          std::ranges::all_of(state.unit(id), is_open) && try_review(id)) {
        return true;
      }
    }
    std::erase_if(busy_, [&](const auto& entry) {
      return !ledger::ReadinessCheck(state).collision(
          {.id = entry.first, .files = entry.second.files});
    });
    const auto ready = candidates(state);
    const auto next = std::ranges::find_if(
        ready, [&](const auto& id) { return is_open(id) && !busy_.contains(id); });
    if (next == ready.end()) {
      return false;
    }
    try {
      if (!try_stage(state, *next)) {
        put_off_.insert(*next);
      }
    } catch (...) {
      stop(*next, std::current_exception());
    }
    return true;
  }

  /// False if another run is at it.
  bool try_review(const std::string& id) {
    auto claim = JobClaim::try_take(session_, review_job(id), run_.options.take_over);
    if (!claim) {
      return false;
    }
    jobs_.start(id,
                [&run = run_, id, session = session_.fork(), held = std::move(claim)]() mutable {
                  review_stages(session, run, {id}, Fixing::allowed);
                });
    return true;
  }

  /// False if another run came first, or a conflict has to be resolved before.
  bool try_stage(const TaskState& state, const std::string& id) {
    try {
      start_stage(state, id);
      return true;
    } catch (const stage::ConflictError& error) {
      if (!only_.empty()) {
        throw;
      }
      hand_over_conflict(session_, error.conflict);
    } catch (const Unavailable&) {  // NOLINT(bugprone-empty-catch): the run that has it goes on
    }
    return false;
  }

  void start_stage(const TaskState& state, const std::string& id) {
    // Another clone may have done its lead, and not yet recorded that this is done with it.
    if (!state.progress(id).folded_into.empty() && session_.is_shared()) {
      stage::finish_folded_stages(session_);
    }
    const auto& stage = state.stage(id);
    if (!state.is(ledger::Status::done, id)) {
      check_budget(state, run_.options.limits);
      if (stage.irreversible && attempts_on(state, id).empty()) {
        clear_irreversible(state, stage);
      }
    }
    // The reservation finds its merges made, and so keeps the other jobs from the log only briefly.
    if (ledger::ReadinessCheck(state).readiness(stage) == ledger::Readiness::ready) {
      std::ignore = stage::conflict_in_base(session_, state, stage);
    }
    session_.commit_style();  // Each job would otherwise read the history for itself.
    jobs_.start(id, [&run = run_, reservation = reserve(id), session = session_.fork()]() mutable {
      implement_stage(session, run, reservation);
    });
  }

  stage::Reservation reserve(const std::string& id) try {
    return stage::reserve_stage(session_, id, ledger::Driver::run, stage::Commands::run);
  } catch (const team::RemoteError&) {
    throw;
  } catch (const Error& error) {
    const auto now = session_.task.load();
    if (error.exit() == Exit::refused &&
        ledger::ReadinessCheck(now).readiness(now.stage(id)) != ledger::Readiness::ready) {
      throw Unavailable(error);
    }
    throw;
  }

  void clear_irreversible(const TaskState& state, const Stage& stage) {
    const auto& allowed = run_.options.allow_irreversible;
    if (run_.mode(state.plan) != plan::Mode::batch && !contains(allowed, stage.id) &&
        !contains(allowed, state.root_of(stage.id)) &&
        !session_.user->confirm(ledger::label(stage) + " cannot be undone. Start it?")) {
      throw decision("{} is irreversible, and waits for a person's word", ledger::label(stage))
          .hint("give it with: git okstra run --allow-irreversible {}", stage.id);
    }
  }

  void collect(const Threads::Ended& ended) {
    if (!ended.failure) {
      return;
    }
    try {
      std::rethrow_exception(ended.failure);
    } catch (const FilesBusy& busy) {
      session_.user->tell(busy.message);
      busy_.emplace(ended.name, busy);
    } catch (...) {
      stop(ended.name, ended.failure);
    }
  }

  void stop(const std::string& id, const std::exception_ptr& failure) {
    failures_.keep(failure);
    stopped_.insert(id);
    if (!failures_.stops_all() && jobs_.size() > 0) {
      session_.user->emit(events::StageStopped{id});
    }
  }

  Session& session_;
  const Run& run_;
  std::string only_;
  std::set<std::string> stopped_;
  std::set<std::string> put_off_;          ///< Until something changes.
  std::map<std::string, FilesBusy> busy_;  ///< Until the files are free.
  std::size_t rows_heard_ = 0;
  RemotePoller poller_;
  StageFailures failures_;
  Threads jobs_;
};

}  // namespace

void run_stages(Session& session, const Run& run) {
  stage::finish_folded_stages(session);
  Scheduler(session, run).run();
}

Error nothing_more_ready(const TaskState& state) {
  const auto held = state.ids_with(ledger::Status::started);
  if (held.empty()) {
    return refusal("no stage is ready: the rest waits for a review that is someone else's")
        .hint("see which: git okstra status");
  }
  return refusal("no stage is ready: stage {} is held by someone else", quoted_list(held))
      .hint("run this again when that is done, or: git okstra stage release {}{}",
            state.progress(held.front()).holder.is_elsewhere() ? "--force " : "", held.front());
}

void hand_over_conflict(Session& session, const ledger::Conflict& conflict) {
  const auto state = session.task.load();
  const auto tried = std::ranges::count_if(state.all<ledger::FixOpened>(), [&](const auto* fix) {
    return fix->merge && fix->merge->theirs == conflict.theirs &&
           state.is(ledger::Status::done, fix->stage);
  });
  auto error = stage::ConflictError(conflict);
  if (tried >= attempts_allowed) {
    error.kind = ErrorKind::decision;
    throw error;
  }
  // Every stage that builds on the conflict meets it, and one fix serves them all.
  if (const auto id = stage::open_merge_fix(session, conflict); state.find(id) == nullptr) {
    session.user->emit(events::FixOpened{id, error.message});
  }
}

}  // namespace okstra::run
