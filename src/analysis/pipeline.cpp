#include "analysis/pipeline.hpp"

#include "analysis/acceptance.hpp"
#include "analysis/planning.hpp"
#include "analysis/scope_questions.hpp"
#include "analysis/voting.hpp"
#include "gate/documents.hpp"
#include "prompts/task_folder.hpp"
#include "review/audit.hpp"
#include "run/other_clones.hpp"
#include "stage/verify.hpp"

namespace okstra::analysis {
namespace {

class Pipeline {
 public:
  explicit Pipeline(PipelineInput& run)
      : run_(run),
        checker_(git::files_in_tree(run.session.workspace.repository(), run.instructions.commit)),
        scope_{.type = run.type},
        place_{run.instructions.task.key(),
               (run.directory / prompts::report_name).lexically_relative(run.instructions.top)} {}

  AnalysisResult run() {
    run_.workers.share("answers", run_.items.answers());
    if (auto blocked = prepare_scope()) {
      const auto facts = facts_of(std::move(*blocked));
      return publish(facts, {.summary = "No analyser was started. The open items below say why."});
    }
    if (run_.options.lead_alone) {
      return publish(facts_of(report_body()),
                     {.summary = "The lead read the code and wrote this plan by itself."});
    }
    analyse();
    group_and_vote(run_.workers, scope_, checker_, output_);
    auto body = report_body();
    keep_results();
    auto facts = facts_of(std::move(body));
    const auto prose = write_prose(facts);
    facts.participants = run_.workers.participants();
    return publish(facts, prose);
  }

 private:
  /// What comes before the analysers. A report body means that they are not to start.
  std::optional<ReportBody> prepare_scope() {
    if (run_.type == AnalysisType::scan) {
      return prepare_scan();
    }
    return run_.type == AnalysisType::acceptance ? prepare_acceptance() : std::nullopt;
  }

  std::optional<ReportBody> prepare_scan() {
    const auto& brief = run_.instructions.brief;
    const auto outcome = settle_scope(run_.workers, brief, checker_,
                                      {run_.session.user, run_.options.yes, run_.answers_folder});
    write_file(run_.directory / contracts::grilling_log_name, outcome.log_file);
    if (!outcome.unsettled.empty()) {
      return blocked_body(AnalysisType::scan, outcome.unsettled);
    }
    prompts::apply_resolved_scope(run_.session, run_.instructions, outcome.resolved);
    scope_.paths.emplace(brief.scan_scope, brief.out_of_scope, outcome.resolved.scope);
    run_.workers.add_context_file("phase-1.5.md", outcome.log_file);
    run_.workers.share("scope", outcome.resolved.scope);
    run_.workers.share("out-of-scope", brief.out_of_scope);
    run_.workers.share("lenses", outcome.resolved.lenses);
    run_.workers.share("cap", brief.candidate_cap);
    return std::nullopt;
  }

  std::optional<ReportBody> prepare_acceptance() {
    auto& session = run_.session;
    run::fetch_reviews(session);
    const auto outcome = stage::verify_result(session, review::audit_reviews);
    if (!outcome.passed) {
      return unverified_body(outcome, checker_);
    }
    const auto state = session.task.load();
    scope_.requirements = requirements_of(session.task, state, run_.instructions.brief, checker_);
    share_result(run_.workers, session, state, run_.instructions.commit, scope_.requirements);
    return std::nullopt;
  }

  void analyse() {
    std::vector<Assignment> assignments;
    for (const auto& choice : run_.workers.roles().analysers) {
      assignments.push_back(
          {.choice = choice,
           .step = AnalysisStep::analyse,
           .material = {{"allowed", allowed_in_findings(run_.type)}},
           .faults_in = [this](const Value& answer) { return finding_faults(answer, scope_); }});
    }
    const auto answers = run_.workers.ask_all(assignments);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      take_analysis(assignments[i].choice.worker, answers[i]);
    }
    for (const auto& line : output_.dropped) {
      run_.session.user->tell(line);
    }
    keep_results();
  }

  void take_analysis(const std::string& worker, const Value& answer) {
    output_.results.push_back(checked_findings(worker, answer, scope_, checker_, output_.dropped));
    for (const auto& item : raised_items(answer, checker_)) {
      if (!run_.items.is_answered(item.statement)) {
        run_.items.raise(item);
      }
    }
    for (const auto& condition : answer["conditions"].texts()) {
      conditions_.push_back(fmt::format("{}: {}", worker, checker_.checked_line(condition)));
    }
  }

  ReportBody report_body() {
    switch (run_.type) {
      case AnalysisType::routing:
        return routing_body(output_, place_);
      case AnalysisType::root_cause:
        return root_cause_body(output_, place_);
      case AnalysisType::planning:
        return planning_body(run_.workers, run_.options, checker_, output_, place_);
      case AnalysisType::acceptance:
        return acceptance_body(output_, scope_.requirements, conditions_, place_);
      case AnalysisType::scan:
        break;
    }
    return scan_body(output_, static_cast<std::size_t>(run_.instructions.brief.candidate_cap),
                     place_);
  }

  void keep_results() const {
    for (const auto& result : output_.results) {
      write_file(run_.directory / contracts::worker_results_name / (result.worker + ".json"),
                 contracts::worker_result_json(result));
    }
  }

  ReportFacts facts_of(ReportBody body) {
    for (const auto& item : body.items) {
      run_.items.raise(item);
    }
    defer_to_items(body, run_.type, ids_of(run_.items.blocking()), place_);
    return {std::move(body), output_.dropped, run_.items.all(), run_.workers.participants()};
  }

  ReportProse write_prose(const ReportFacts& facts) {
    const auto draft = render(facts, {});
    const auto faults_in = [&](const Value& answer) {
      if (auto faults = prose_faults(answer); !faults.empty()) {
        return faults;
      }
      const auto prose = read_prose(answer, checker_);
      auto faults = report_errors(render(facts, prose));
      if (run_.type == AnalysisType::scan) {
        Strings texts{prose.summary, prose.differences, prose.more_sections};
        append(texts, prose.next_steps);
        append(faults, unknown_candidates(join(texts, "\n"), draft));
      }
      return faults;
    };
    return read_prose(run_.workers.ask({.choice = run_.workers.roles().writer,
                                        .step = AnalysisStep::write,
                                        .context_files = {{"draft.md", draft}},
                                        .faults_in = faults_in}),
                      checker_);
  }

  [[nodiscard]] std::string render(const ReportFacts& facts, const ReportProse& prose) const {
    return analysis_report(run_.instructions, run_.type, facts, prose);
  }

  /// What the commit gate would say.
  [[nodiscard]] Strings report_errors(const std::string& report) const {
    auto diagnostics = contracts::validate_document(
        place_.path, report,
        gate::validation_context(run_.session.workspace, files_on_disk(run_.instructions.top)));
    std::erase_if(diagnostics, [](auto& one) { return one.severity != text::Severity::error; });
    return text::format_diagnostics(diagnostics);
  }

  AnalysisResult publish(const ReportFacts& facts, const ReportProse& prose) {
    const auto report = render(facts, prose);
    if (const auto errors = report_errors(report); !errors.empty()) {
      const auto draft = run_.answers_folder / "rejected-report.md";
      write_file(draft, report);
      throw refusal("the report breaks its contract, so it was not published")
          .with_details(errors)
          .hint("it is in {}", draft.native());
    }
    write_file(run_.directory / prompts::report_name, report);
    return {run_.directory / prompts::report_name, facts.body.verdict, run_.items.blocking()};
  }

  PipelineInput& run_;
  EvidenceChecker checker_;
  AnalysisScope scope_;
  ReportPlace place_;
  AnalysisOutput output_;
  Strings conditions_;
};

}  // namespace

AnalysisResult run_pipeline(PipelineInput run) {
  return Pipeline(run).run();
}

}  // namespace okstra::analysis
