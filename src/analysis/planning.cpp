#include "analysis/planning.hpp"

#include "analysis/drafted_plan.hpp"
#include "contracts/table_rows.hpp"
#include "git/settings.hpp"
#include "text/markdown_write.hpp"

namespace okstra::analysis {
namespace {

std::string stage_ballot(std::string_view stage) {
  return fmt::format("stage:{}", stage);
}

Value group_for_the_lead(const FindingGroup& group) {
  return contracts::finding_json(group.merged)
      .set("consensus", contracts::consensus_names[group.support.consensus])
      .set("objections", group.objections);
}

/// Nobody may abstain: silence would pass a stage.
Strings plan_vote_faults(const Value& answer, const Ballots& ballots) {
  auto faults = vote_faults(answer, ballots);
  if (faults.empty() && answer["votes"].items().size() != ballots.size()) {
    faults.emplace_back("votes: there has to be one on every stage");
  }
  return faults;
}

void vote_on_stages(WorkerGroup& workers, const Strings& stages, const std::string& plan,
                    EvidenceChecker& checker, AnalysisOutput& output) {
  Ballots ballots;
  for (const auto& stage : stages) {
    ballots[stage] = stage_ballot(stage);
  }
  std::vector<Assignment> assignments;
  for (const auto& choice : workers.roles().analysers) {
    assignments.push_back(
        {.choice = choice,
         .step = AnalysisStep::check_plan,
         .material = {{"stages", stages}},
         .context_files = {{"plan.md", plan}},
         .faults_in = [&](const Value& answer) { return plan_vote_faults(answer, ballots); }});
  }
  const auto answers = workers.ask_all(assignments);
  const VotingRound round{contracts::built_in_contracts().cap("voting-rounds") + 1, false};
  for (std::size_t i = 0; i < answers.size(); ++i) {
    cast_votes(output, assignments[i].choice.worker, answers[i], ballots, round, checker);
  }
}

void weigh_stage_votes(const Strings& stages, const std::vector<contracts::WorkerResult>& results,
                       ReportBody& body) {
  std::map<std::string, Strings> against;
  for (const auto& result : results) {
    for (const auto& vote : result.votes) {
      if (vote.stance == contracts::Stance::disagree) {
        against[vote.on].push_back(vote_line(result.worker, vote));
      }
    }
  }
  for (const auto& stage : stages) {
    const auto& objections = against[stage_ballot(stage)];
    for (const auto& objection : objections) {
      body.objections.push_back(fmt::format("On stage {}, {}", stage, objection));
    }
    if (objections.size() * 2 > results.size()) {
      body.items.push_back(
          {"plan-verification",
           fmt::format("Most analysers are against stage {}. {}", stage, join(objections, " ")),
           "Say how the stage should change, or why it should stand"});
    }
  }
}

}  // namespace

void check_option_was_offered(const std::string& option,
                              const std::optional<LatestReport>& previous) {
  if (option.empty() || !previous) {
    return;
  }
  const auto offered = mapped(contracts::records_under(previous->document, "Options"),
                              [](const auto& record) { return record.value("Option"); });
  if (!offered.empty() &&
      std::ranges::find(offered, text::title_key(option), text::title_key) == offered.end()) {
    auto error = misuse("'{}' is not an option of the previous plan, which has {}", option,
                        quoted_list(offered));
    if (const auto meant = nearest(option, offered); !meant.empty()) {
      error.hints.push_back(fmt::format("did you mean '{}'?", meant));
    }
    throw std::move(error).hint("to ask for another approach, describe it with --directive");
  }
}

ReportBody planning_body(WorkerGroup& workers, const AnalysisOptions& options,
                         EvidenceChecker& checker, AnalysisOutput& output,
                         const ReportPlace& place) {
  const auto& option = options.implementation_option;
  const auto groups = ranked(output.groups);
  const auto plan = workers.ask({.choice = workers.roles().lead,
                                 .step = AnalysisStep::plan,
                                 .material = {{"groups", Value::list(groups, group_for_the_lead)},
                                              {"option", option.empty() ? Value() : Value(option)}},
                                 .faults_in = [&](const Value& given) {
                                   return drafted_plan_faults(given, option, checker);
                                 }});
  auto body = blocked_body(AnalysisType::planning, raised_items(plan, checker));
  body.reported = groups;
  const auto stages = mapped(plan["stages"].items(), [](auto& one) { return one["id"].text(); });
  if (stages.empty()) {
    return body;
  }
  body.verdict.token = "ready-for-approval";
  body.verdict.next_step = "Read the plan, and approve it";
  body.section = drafted_plan_text(plan, checker);
  body.front_matter = drafted_plan_settings(plan, checker);
  const auto level = git::setting_text(workers.config(), Setting::proof);
  body.front_matter.emplace_back("proof", level.empty() ? "guard" : level);
  body.next_steps = {
      "Approve the plan: " + text::code_span("git okstra approve " + shell_quote(place.path)),
      "Or have another option planned: " +
          text::code_span(place.run_command(analysis_type_names[AnalysisType::planning]) +
                          " --implementation-option NAME")};
  if (options.plan_verification && !options.lead_alone) {
    const auto text = front_matter_text(body.front_matter) + "\n## Options\n\n" + body.section;
    vote_on_stages(workers, stages, text, checker, output);
    weigh_stage_votes(stages, output.results, body);
  } else {
    body.next_steps.emplace_back("No analyser has checked this plan, so read it closely");
  }
  return body;
}

}  // namespace okstra::analysis
