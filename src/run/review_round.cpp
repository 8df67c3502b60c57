#include "run/review_round.hpp"

#include <future>

#include "checks/checkout.hpp"
#include "checks/warm_setup.hpp"
#include "prompts/role_prompts.hpp"
#include "review/store.hpp"
#include "run/implementer_answer.hpp"
#include "run/policy.hpp"

namespace okstra::run {
namespace {

int next_attempt(const TaskState& state, agents::Role role, const Strings& stages) {
  const auto earlier = std::ranges::count_if(state.all<ledger::Dispatched>(), [&](const auto* row) {
    return row->role == agents::role_names[role] && contains(row->stages, stages.front()) &&
           agents::counts_as_attempt(agents::outcome_names.parse(row->outcome));
  });
  return 1 + static_cast<int>(earlier);
}

/// A throwaway checkout with someone in it who is to judge some stages.
class ReviewerRun {
 public:
  ReviewerRun(Session& session, const Run& run, agents::Role role, const Strings& stages,
              const Oid& commit)
      : session_(session),
        run_(run),
        state_(session.task.load()),
        choice_(run.worker_for(session.workspace.config(), role)),
        activity_(*session.user, fmt::format("{} of {}", agents::role_names[role],
                                             stages.size() == 1 ? "stage " + stages.front()
                                                                : counted(stages.size(), "stage"))),
        checkout_(session.workspace, session.task,
                  fmt::format("{}-{}", agents::role_names[role], stages.front()), commit,
                  checks::Reuse::everything),
        env_(
            session.command_env(state_, checkout_.git(), stages.size() == 1 ? stages.front() : "")),
        reviewed_{stages, commit, checkout_.path()} {
    env_.variables["OKSTRA_FID"] = session.task.key().id();
    env_.variables["OKSTRA_TIDS"] = join(mapped(stages, ledger::review_id), " ");
  }

  /// Happens once, and by itself before the first question.
  void set_up(const Path& sibling = {}) try {
    if (!std::exchange(is_set_up_, true)) {
      checks::ensure_setup(session_.workspace, env_, state_.plan, sibling);
    }
  } catch (const Error& error) {
    session_.user->warn(
        fmt::format("{} may be unable to run tests: {}", activity_.subject(), error.message));
  }

  [[nodiscard]] const Path& path() const { return checkout_.path(); }

  [[nodiscard]] const TaskState& state() const { return state_; }
  [[nodiscard]] const prompts::ReviewSubject& reviewed() const { return reviewed_; }
  [[nodiscard]] const std::string& subject() const { return activity_.subject(); }

  void set_variable(const std::string& name, const std::string& value) {
    env_.variables[name] = value;
  }

  DispatchResult ask(std::string prompt, std::string step) {
    set_up();
    return send(
        session_, run_.options.limits, activity_,
        {.dispatch = {.choice = choice_,
                      .directory = env_.directory,
                      .prompt = std::move(prompt),
                      .attempt = next_attempt(session_.task.load(), choice_.role, reviewed_.stages),
                      .variables = env_.variables,
                      .allowed_commands = allowed_commands(state_, reviewed_.stages),
                      .job = env_.job()},
         .stages = reviewed_.stages,
         .step = std::move(step)});
  }

 private:
  Session& session_;
  const Run& run_;
  TaskState state_;
  agents::WorkerChoice choice_;
  Activity activity_;
  checks::Checkout checkout_;
  checks::CommandEnv env_;
  prompts::ReviewSubject reviewed_;
  bool is_set_up_ = false;
};

/// The blocks of the reply, or a refusal that says what to tell the reviewer.
std::vector<review::ReviewBlock> blocks_of(Session& session, const ReviewerRun& reviewer,
                                           const ReviewRound& round, const agents::Reply& reply) {
  if (reply.outcome != agents::Outcome::answered) {
    throw refusal("the reviewer failed: {}", reply.cause);
  }
  const auto request = read_answer(reply.text);
  if (reply.text.find("<<<REVIEW") == std::string::npos) {
    if (request.result == ledger::AttemptResult::needs_files) {
      throw refusal("it asked for {}; every file of the commit is in its checkout",
                    quoted_list(request.files));
    }
    if (request.result == ledger::AttemptResult::has_question) {
      const auto question = fmt::format("the {} asks: {}", reviewer.subject(), request.detail);
      throw refusal("it asked '{}', and the user answers: {}", request.detail,
                    ask_for_worker(*session.user, question));
    }
  }
  return review::parse_review_blocks(reply.text,
                                     {session.task.key().id(), round.stages, round.kind, true});
}

std::string summary_of(const std::vector<review::ReviewBlock>& blocks) {
  std::map<ledger::Judgement, Strings> stages;
  for (const auto& block : blocks) {
    stages[block.judgement].push_back(ledger::review_id(block.stage));
  }
  Strings parts;
  for (const auto& [judgement, tids] : stages) {
    parts.push_back(fmt::format("{} for {}", ledger::judgement_names[judgement], join(tids, " ")));
  }
  return join(parts, "; ");
}

void announce_verdicts(User& user, const std::vector<review::ReviewBlock>& blocks) {
  for (const auto kind : ledger::review_kinds) {
    const auto given = filtered(blocks, [&](const auto& block) { return block.kind == kind; });
    if (!given.empty()) {
      user.emit(
          events::ReviewEnded{std::string(ledger::review_kind_names[kind]), summary_of(given)});
    }
  }
}

void ask_for_verdicts(Session& session, ReviewerRun& reviewer, const ReviewRound& round) {
  const std::string phases(round.kind ? ledger::review_kind_names[*round.kind] : "B C");
  reviewer.set_variable("OKSTRA_PHASES", phases);
  prompts::ExtraInstructions extra{.directive = round.directive};
  for (int attempt = 1;; ++attempt) {
    const auto dispatched =
        reviewer.ask(prompts::reviewer_prompt(session, reviewer.state(), reviewer.reviewed(),
                                              round.kind, round.last, extra),
                     "reviewing, phase " + replace_all(phases, " ", " and "));
    std::vector<review::ReviewBlock> blocks;
    try {
      blocks = blocks_of(session, reviewer, round, dispatched.reply);
    } catch (const Error& error) {
      if (error.exit() != Exit::refused) {
        throw;
      }
      if (attempt == attempts_allowed) {
        throw decision("the {} gave no usable answer twice: {}", reviewer.subject(), error.message)
            .blaming(ErrorKind::worker)
            .with_details(error.details)
            .hint("its log is {}", dispatched.log.native())
            .hint("run this again, perhaps with another --reviewer; no attempt was used");
      }
      session.user->emit(events::AttemptFailed{reviewer.subject(), "asking again", error.message});
      extra.last_failure = error.transcript();
      continue;
    }
    review::save_review(session, reviewer.state(), blocks,
                        {.reviewer = dispatched.worker,
                         .model = dispatched.model,
                         .fallback_from = dispatched.fallback_from,
                         .parallel = round.parallel || !round.kind,
                         .last = round.last});
    announce_verdicts(*session.user, blocks);
    return;
  }
}

}  // namespace

void review_round(Session& session, const Run& run, const ReviewRound& round) {
  ReviewerRun reviewer(session, run,
                       round.kind == ledger::ReviewKind::spec ? agents::Role::spec_reviewer
                                                              : agents::Role::code_reviewer,
                       round.stages, round.commit);
  ask_for_verdicts(session, reviewer, round);
}

void review_in_parallel(Session& session, const Run& run, ReviewRound round) {
  round.parallel = true;
  auto other = session.fork();
  std::optional<ReviewerRun> code;
  auto opening = std::async(std::launch::async, [&] {
    code.emplace(other, run, agents::Role::code_reviewer, round.stages, round.commit);
  });
  ReviewerRun spec(session, run, agents::Role::spec_reviewer, round.stages, round.commit);
  opening.get();
  // One setup serves both.
  if (checks::is_pooled(spec.path()) && checks::is_pooled(code->path())) {
    spec.set_up(code->path());
    code->set_up(spec.path());
  }
  auto code_review = std::async(std::launch::async, [&, round]() mutable {
    round.kind = ledger::ReviewKind::code;
    ask_for_verdicts(other, *code, round);
  });
  ask_for_verdicts(session, spec, round);
  code_review.get();
}

review::ReviewBlock rule_on_tests(Session& session, const Run& run, const std::string& stage,
                                  const std::string& request) {
  const ReviewRound round{{stage}, session.task.load().progress(stage).start.base};
  ReviewerRun reviewer(session, run, agents::Role::spec_reviewer, round.stages, round.commit);
  reviewer.set_variable("OKSTRA_PHASES", "B");
  const auto dispatched = reviewer.ask(
      prompts::test_ruling_prompt(session, reviewer.state(), reviewer.reviewed(), request),
      "ruling on tests");
  try {
    return blocks_of(session, reviewer, round, dispatched.reply).front();
  } catch (const Error& error) {
    throw decision("{}\nand the spec reviewer gave no ruling: {}", request, error.message)
        .hint("allow it: git okstra run --accept-tests REASON")
        .hint("or tell it what to do instead: git okstra run --directive \"...\"");
  }
}

void diagnose(Session& session, const Run& run, const Strings& stages, const Oid& commit,
              const Strings& feedback) {
  const auto lock = Lock::acquire(session.task.lock_path("automatic-retry"));
  if (const auto state = session.task.load(); std::ranges::any_of(
          state.all<ledger::RetryGranted>(state.abandoned_at), &ledger::RetryGranted::automatic)) {
    return;
  }
  ReviewerRun reviewer(session, run, agents::Role::debugger, stages, commit);
  const auto prompt = prompts::debugger_prompt(session, reviewer.state(), reviewer.reviewed(),
                                               feedback, {.directive = run.options.directive});
  const auto reply = reviewer.ask(prompt, "diagnosing").reply;
  ledger::RetryGranted retry{.automatic = true};
  if (reply.outcome == agents::Outcome::answered && !trim(reply.text).empty()) {
    retry.diagnosis = "reviews/diagnosis.md";
    write_file(session.task.state_dir() / retry.diagnosis, reply.text);
  } else {
    session.user->warn("the debugger gave no diagnosis; the retry goes ahead without one");
  }
  session.record(retry);
}

}  // namespace okstra::run
