#include "run/implement.hpp"

#include "git/refs.hpp"
#include "git/status.hpp"
#include "ledger/readiness.hpp"
#include "ledger/retired_copies.hpp"
#include "ledger/snapshot.hpp"
#include "prompts/role_prompts.hpp"
#include "prompts/task_folder.hpp"
#include "proof/description.hpp"
#include "run/blame.hpp"
#include "run/commit_message.hpp"
#include "run/implementer_answer.hpp"
#include "run/live/presence.hpp"
#include "run/outside/state.hpp"
#include "run/position.hpp"
#include "run/resumption.hpp"
#include "run/test_requests.hpp"
#include "stage/done.hpp"
#include "stage/start.hpp"
#include "stage/widen.hpp"
#include "team/remote.hpp"
#include "util/job.hpp"
#include "util/unicode.hpp"

namespace okstra::run {
namespace {

using ledger::AttemptResult;

Strings denial_hints(const Strings& denied) {
  return mapped(denied, [](const auto& command) {
    return fmt::format(
        "the worker was not allowed to run '{}'; to allow it, add it to 'allow' in the plan's "
        "front matter and approve again",
        command);
  });
}

/// One stage on its way from reserved to done.
class StageRun {
 public:
  StageRun(Session& session, const Run& run, std::string id)
      : session_(session),
        run_(run),
        id_(std::move(id)),
        state_(session.task.load()),
        activity_(*session.user, ledger::label(stage())),
        live_(session, {id_}),
        directive_(run.options.directive) {}

  void drive(const stage::Reservation& reservation) {
    const auto driving = Lock::acquire(driving_lock(session_.task, id_));
    if (const auto& progress = state_.progress(id_); progress.was_prepared) {
      end_job(progress.start.worktree);  // A run that was killed may have left its worker there.
    }
    while (true) {
      try {
        begin("preparing");
        prepare(reservation);
        work_until_done();
        return;
      } catch (const Cancelled&) {
        heed_stop();
      }
    }
  }

 private:
  void work_until_done() {
    for (state_ = session_.task.load(); !state_.is(ledger::Status::done, id_); reload()) {
      CancelScope::check();
      session_.user->emit(totals_of(state_));
      switch (const auto move = redirected_ ? StageMove::dispatch : next_move(position())) {
        case StageMove::dispatch:
          dispatch();
          break;
        case StageMove::check:
        case StageMove::recheck:
          check(move);
          break;
        case StageMove::widen:
          widen();
          break;
        case StageMove::ask:
          ask();
          break;
        case StageMove::stop:
          throw gave_up();
      }
      resumed_ = false;
    }
  }

  void heed_stop() {
    const auto words = live_.accept_stop().value_or("");
    if (words.empty()) {
      throw stopped_on_request(activity_.subject())
          .hint("its work is in {}", state_.progress(id_).start.worktree);
    }
    session_.user->tell(activity_.subject() + " starts again with a directive");
    directive_ += (directive_.empty() ? "" : "\n\n") + words;
    redirected_ = true;
  }

  void begin(const std::string& step) {
    activity_.step(step);
    live_.begin(step);
  }

  [[nodiscard]] const Stage& stage() const { return state_.stage(id_); }
  [[nodiscard]] int revision() const { return state_.progress(id_).revision; }
  [[nodiscard]] const ledger::Attempted& last() const { return *attempts_on(state_, id_).back(); }

  void prepare(const stage::Reservation& reservation) try {
    stage::prepare_stage(session_, reservation, stage::Commands::run);
  } catch (Error& error) {
    if (is_opening_failure(error)) {
      error.kind = ErrorKind::plan;
      error.hints.emplace_back(
          "no attempt was used; mend the command or what it needs, and run this again");
    }
    throw;
  }

  void reload() {
    const auto given = revision();
    state_ = session_.task.load();
    if (revision() != given) {
      session_.user->tell(fmt::format("{} has a new contract, so it goes back to an implementer",
                                      ledger::label(stage())));
    }
  }

  void record(ledger::Attempted attempt) {
    attempt.stage = id_;
    attempt.revision = revision();
    session_.record(std::move(attempt));
  }

  [[nodiscard]] bool has_files(const Strings& files) const {
    const auto scope = plan::scope_of(stage(), state_.plan);
    return std::ranges::all_of(files, [&](const auto& file) {
      const auto path = plan::normalise_pattern(file);
      return path && (scope.allows(*path) || contains(scope.patterns, *path));
    });
  }

  [[nodiscard]] StagePosition position() const {
    const auto attempts = attempts_on(state_, id_);
    StagePosition position{.failures = failures_in(attempts),
                           .requests = requests_,
                           .resumed = resumed_,
                           .supplied = supplied_};
    if (!attempts.empty()) {
      position.last = last().result;
      position.supplied |= resumed_ && !directive_.empty() &&
                           (last().tests.empty() || run_.options.accept_tests.empty());
      position.supplied |= last().result == AttemptResult::needs_files && has_files(last().files);
    }
    return position;
  }

  [[nodiscard]] std::string last_failure() const {
    if (attempts_on(state_, id_).empty()) {
      return revision() == 0 ? ""
                             : "The plan of this stage has changed. Any work that is in the "
                               "worktree was done for the earlier one.\n";
    }
    if (last().result == AttemptResult::needs_files && has_files(last().files)) {
      return fmt::format("It asked for {}, which it may now change.\n", quoted_list(last().files));
    }
    if (last().result == AttemptResult::claimed_done) {
      return "It said that it was done, and the user has given a direction since.\n";
    }
    return fmt::format("Result: {}\n\n{}\n", ledger::attempt_result_names[last().result],
                       recheck_failure_.empty() ? last().detail : recheck_failure_);
  }

  /// What a worker that did not get to its answer has left, for the next one.
  [[nodiscard]] std::string edits_left() {
    const auto& start = state_.progress(id_).start;
    if (!redirected_ && !was_cut_short(state_, id_)) {
      return "";
    }
    const auto worktree = stage::open_worktree(session_, start);
    return note_of_edits(git::uncommitted_paths(worktree),
                         git::head_commit(worktree) == start.base ? "" : start.base);
  }

  DispatchRequest request() {
    const auto attempts = attempts_on(state_, id_);
    const auto& progress = state_.progress(id_);
    const auto env =
        session_.command_env(state_, stage::open_worktree(session_, progress.start), id_);
    session_.documents.context(session_.task, state_, stage(), env.directory);
    prompts::hide_generated_files(session_.task.task_dir(state_));
    ledger::write_generated(
        session_.workspace.git(), session_.task,
        session_.task.task_dir(state_) / "dispatch" / (ledger::review_id(id_) + "-context.md"),
        read_file(env.directory / checks::context_file), *session_.user);
    const auto answers = std::ranges::count_if(
        attempts, [](const auto* attempt) { return attempt->result != AttemptResult::rejected; });
    DispatchRequest request{
        .dispatch = {.choice =
                         run_.worker_for(session_.workspace.config(), agents::Role::implementer),
                     .directory = env.directory,
                     .prompt =
                         prompts::implementer_prompt(session_.task, state_, stage(),
                                                     {directive_, last_failure() + edits_left()}),
                     .attempt = static_cast<int>(answers) + 1,
                     .variables = env.variables,
                     .allowed_commands = allowed_commands(state_, {id_}),
                     .job = env.job()},
        .stages = {id_},
        .step = answers == 0 ? "implementing" : fmt::format("implementing, try {}", answers + 1)};
    auto& choice = request.dispatch.choice;
    if ((failures_in(attempts) > 0 || progress.fix) && !choice.upgrade.empty() &&
        choice.upgrade != choice.model) {
      request.upgraded_from = choice.model.empty() ? "default" : choice.model;
      choice.model = choice.upgrade;
    }
    return request;
  }

  void dispatch() {
    // Another clone may have approved a plan that allows the worker other commands.
    ledger::require_consent(session_.task, state_.approved());
    run_.preflight->check(session_, state_, id_);
    const auto dispatched = send(session_, run_.options.limits, activity_, request());
    const auto& reply = dispatched.reply;
    auto attempt = reply.outcome == agents::Outcome::answered
                       ? read_answer(reply.text)
                       : ledger::Attempted{.detail = "the worker failed: " + reply.cause};
    if (attempt.result == AttemptResult::needs_files && has_files(attempt.files)) {
      const bool asks = !attempt.detail.empty() || !attempt.tests.empty();
      attempt.result = asks ? AttemptResult::has_question : AttemptResult::blocked;
      attempt.detail = asks ? attempt.detail
                            : fmt::format("it asked for {}, which it may change already",
                                          quoted_list(attempt.files));
    }
    if (attempt.result == AttemptResult::needs_files ||
        attempt.result == AttemptResult::has_question) {
      ++requests_;
    } else if (attempt.result != AttemptResult::claimed_done) {
      session_.user->emit(events::AttemptFailed{
          activity_.subject(), std::string(ledger::attempt_result_names[attempt.result]),
          first_line(attempt.detail)});
    }
    for (const auto& concern : attempt.concerns) {
      session_.user->warn(fmt::format("{} has a concern: {}", ledger::label(stage()), concern));
    }
    record(std::move(attempt));
    append_new(denied_, reply.denied_commands);
    log_ = dispatched.log;
    supplied_ = false;
    redirected_ = false;
    recheck_failure_.clear();
  }

  [[nodiscard]] stage::FinishOptions options() const {
    stage::FinishOptions options{
        .revision = revision(),
        .by_worker = true,
        .proof = {.insist = failures_in(attempts_on(state_, id_)) == 0, .maps_places = true}};
    for (const auto* attempt : attempts_on(state_, id_)) {
      if (attempt->result == AttemptResult::claimed_done) {
        options.message = attempt->message.empty() ? options.message : attempt->message;
        append_new(options.identifiers, attempt->identifiers);
        append_new(options.notes, attempt->notes);
        for (const auto& concern : attempt->concerns) {
          append_new(options.notes, {"CONCERN: " + concern});
        }
      }
    }
    options.other_messages = [this, proposed = options.message] {
      return other_messages(style_for_stages(session_, state_), state_, stage(), proposed);
    };
    if (options.message.empty()) {
      options.message = first_message(style_for_stages(session_, state_), state_, stage(), "");
    }
    return options;
  }

  void check(StageMove move) {
    begin("testing");
    const auto finishing = options();
    try {
      const auto carry = stage::finish_stage(session_, id_, finishing);
      session_.user->emit(events::StageDone{activity_.subject(), carry.files.size(),
                                            git::abbreviated(carry.head),
                                            proof::verdict_word(carry.proof)});
    } catch (const team::RemoteError&) {
      throw;  // It is no fault of the work, and costs no attempt.
    } catch (const Error& error) {
      if (error.exit() != Exit::refused ||
          ledger::rules_of(session_.task.load(), id_).status != ledger::Status::started) {
        throw;
      }
      stop_unless_workers_fault(session_, id_, finishing, error);
      session_.user->emit(events::AttemptFailed{activity_.subject(), "rejected", error.message});
      const auto complaint = error.transcript() + advice_for_worker(error);
      if (move == StageMove::recheck) {
        recheck_failure_ = complaint;
        supplied_ = true;
      } else {
        record({.result = AttemptResult::rejected, .detail = printable(complaint)});
      }
    }
  }

  void widen() {
    const auto request =
        fmt::format("{} needs {}", ledger::label(stage()), quoted_list(last().files));
    const auto words = mapped(last().files, [](const auto& file) {
      return shell_quote(file.starts_with('-') ? "./" + file : file);
    });
    const auto hint = fmt::format("allow it: git okstra stage widen {} {} --reason \"...\"", id_,
                                  join(words, " "));
    if (!last().detail.empty()) {
      session_.user->emit(events::WorkerAsked{activity_.subject(), last().detail});
    }
    if (run_.mode(state_.plan) == plan::Mode::automatic) {
      if (const auto collision =
              ledger::ReadinessCheck(state_).collision({.id = id_, .files = last().files})) {
        throw FilesBusy(decision("{}, and has to wait: it then {}", request, *collision)
                            .hint("run this again when that stage is done or released"),
                        last().files);
      }
    } else if (!session_.user->confirm(request + ". Add to its files?")) {
      throw decision("{}, outside its files", request)
          .hint("{}", hint)
          .hint("or tell it what to do instead: git okstra run --directive \"...\"");
    }
    try {
      session_.user->tell(join(
          stage::widen_stage(session_, id_, last().files, "the implementer asked for it"), "\n"));
    } catch (const Error& error) {
      throw decision("{}, but {}", request, error.message).hint("{}", hint);
    }
  }

  void ask() {
    if (!last().tests.empty()) {
      directive_ += settle_test_request(session_, run_, last(), resumed_);
      supplied_ = true;
      return;
    }
    const auto question = fmt::format("{} asks: {}", ledger::label(stage()), last().detail);
    const auto answer = ask_for_worker(*session_.user, question, denial_hints(denied_));
    directive_ += fmt::format("\n\nQuestion: {}\nAnswer: {}\n", last().detail, answer);
    supplied_ = true;
  }

  [[nodiscard]] Error gave_up() const {
    auto error =
        decision("{} is not done after {}", ledger::label(stage()),
                 requests_ > requests_allowed ? "repeated requests for context" : "two attempts")
            .blaming(ErrorKind::worker)
            .with_details(split(last().detail, '\n'))
            .hint("its work is kept in {}", state_.progress(id_).start.worktree)
            .hint("mend it there, or give a --directive; then run this again");
    if (!log_.empty()) {
      error.hints.push_back("the worker's log is " + log_.native());
    }
    append(error.hints, denial_hints(denied_));
    return error;
  }

  Session& session_;
  const Run& run_;
  std::string id_;
  TaskState state_;
  Activity activity_;
  LiveWork live_;
  std::string directive_;
  std::string recheck_failure_;
  Strings denied_;
  Path log_;
  int requests_ = 0;
  bool resumed_ = true;
  bool supplied_ = false;
  bool redirected_ = false;  ///< A person has stopped the work, for it to go on with a directive.
};

}  // namespace

void implement_stage(Session& session, const Run& run, const stage::Reservation& reservation) {
  StageRun(session, run, reservation.stage).drive(reservation);
  stage::finish_folded_stages(session);
}

}  // namespace okstra::run
