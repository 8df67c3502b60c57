#include "prompts/role_prompts.hpp"

#include "git/patch.hpp"
#include "ledger/verdicts.hpp"
#include "prompts/project_home.hpp"
#include "prompts/stage_context.hpp"
#include "prompts/task_folder.hpp"
#include "proof/task_proofs.hpp"
#include "stage/stage_proof.hpp"
#include "text/markdown_write.hpp"
#include "util/unicode.hpp"

namespace okstra::prompts {
namespace {

using ReviewKinds = std::vector<ledger::ReviewKind>;

/// The whole path of the file that now holds the text; empty for no text.
std::string filed(const Path& directory, std::string_view name, const std::string& text) {
  return text.empty() ? "" : (directory / put_in_context(directory, name, text)).native();
}

Placeholders common_values(const Task& task, const Path& directory,
                           const ExtraInstructions& extra) {
  return {{"TASK", task.key().text()},
          {"WORKTREE", directory},
          {"CONTEXT", directory / checks::context_file},
          {"TEST_COMMAND", std::string(test_command)},
          {"DIRECTIVE", filed(directory, "directive.md", extra.directive)},
          {"SETBACK", filed(directory, "last-attempt.md", extra.last_failure)}};
}

std::string copy_of(const Task& task, const Path& directory, const std::string& stored) {
  return filed(directory, "feedback/" + Path(stored).filename().native(),
               read_file(task.state_dir() / stored));
}

std::string copies_of(const Task& task, const Path& directory, const Strings& stored) {
  return text::bullets(mapped(stored, [&](auto& name) { return copy_of(task, directory, name); }));
}

std::string block_form(const Task& task, const std::string& stage, ledger::ReviewKind kind) {
  return fmt::format("<<<REVIEW fid={} tid={} phase={} verdict=VERDICT>>>\nyour report\n<<<END>>>",
                     task.key().id(), ledger::review_id(stage), ledger::review_kind_names[kind]);
}

/// Lays out what there is to read of some done stages.
class ReviewFiles {
 public:
  ReviewFiles(Session& session, const TaskState& state, const ReviewSubject& reviewed)
      : session_(session), state_(state), reviewed_(reviewed), verdicts_(state) {}

  void write(const ReviewKinds& kinds) {
    read_work();
    Strings sections;
    Strings commands;
    for (const auto& id : reviewed_.stages) {
      sections.push_back(section(state_.stage(id), kinds));
      append_new(commands, state_.stage(id).post);
    }
    write_test_script(templates_, reviewed_.directory, state_.plan.shell, commands);
    put(Path(checks::context_file).filename().native(),
        templates_.render(
            "templates/context/review.md",
            {{"TASK", session_.task.key().text()},
             {"COMMIT", git::abbreviated(reviewed_.commit)},
             {"WHOLE_DIFF", put("whole.diff", whole_patch_)},
             {"TEST_COMMAND", std::string(test_command)},
             {"OWN_EDITS", own_edits()},
             {"PROOF", proof::proofs_markdown(session_.task, state_, reviewed_.stages,
                                              session_.workspace.commit(reviewed_.commit).tree)},
             {"STAGES", join(sections, "\n")}}));
  }

  /// What the implementers had besides the plan, for the prompt to name; empty where they had none.
  [[nodiscard]] Placeholders background() const {
    const auto folder = session_.task.task_dir(state_);
    const auto manifest = read_manifest(folder);
    const auto language = manifest["language"].text();
    const bool has_input =
        manifest["taskType"].text() == implementation_type &&
        (!manifest["brief"].text().empty() || !manifest["relatedTasks"].texts().empty());
    const auto input =
        has_input ? read_if_present(folder / "instruction-set/input.md") : std::nullopt;
    return {{"INPUT", filed(reviewed_.directory, "input.md", input.value_or(""))},
            {"LANGUAGE", language == default_language ? "" : single_line(language)}};
  }

  [[nodiscard]] const TemplateEngine& templates() const { return templates_; }
  [[nodiscard]] const Strings& spec_reports() const { return spec_reports_; }

 private:
  struct Work {
    ledger::Carry carry;
    std::string patch;
  };

  void read_work() {
    std::vector<ledger::Carry> carries;
    std::vector<git::Change> changes;
    for (const auto& stage : reviewed_.stages) {
      for (const auto& id : state_.reviewed_parts(stage)) {
        const auto& carry =
            carries.emplace_back(ledger::read_carry(session_.task, state_.progress(id).done));
        changes.push_back({carry.files.empty() ? carry.head : carry.base, carry.head, carry.files});
      }
    }
    changes.push_back({state_.approved().base, reviewed_.commit, {}});
    auto patches =
        git::patches_of(session_.workspace.git(), session_.workspace.repository(), changes);
    for (std::size_t i = 0; i < carries.size(); ++i) {
      work_[carries[i].stage] = {carries[i], std::move(patches[i])};
    }
    whole_patch_ = std::move(patches.back());
  }

  /// The whole change to the files that a person has edited outside any stage; empty for none.
  std::string own_edits() const {
    git::Change change{state_.approved().base};
    for (const auto* edited : state_.all<ledger::EditedByHand>(state_.abandoned_at)) {
      if (std::ranges::find_first_of(edited->stages, reviewed_.stages) != edited->stages.end() &&
          session_.workspace.repository().find_commit(edited->result)) {
        change.to = edited->result;
        append_new(change.paths, edited->paths);
      }
    }
    std::ranges::sort(change.paths);
    return change.to.empty()
               ? ""
               : put("by-hand.diff", git::patches_of(session_.workspace.git(),
                                                     session_.workspace.repository(), {change})
                                         .front());
  }

  std::string put(std::string_view name, std::string_view bytes) const {
    return put_in_context(reviewed_.directory, name, bytes);
  }

  std::string latest_report(const std::string& stage, ledger::ReviewKind kind) const {
    const auto& history = verdicts_.history(stage, kind);
    return history.empty()
               ? ""
               : copy_of(session_.task, reviewed_.directory, history.back().verdict->report);
  }

  std::string section(const Stage& stage, const ReviewKinds& kinds) {
    std::string diff;
    Strings notes;
    Strings requests;
    for (const auto& id : state_.reviewed_parts(stage.id)) {
      if (id != stage.id && state_.progress(id).is_task_fix()) {
        requests.push_back(put(id + "-request.md", state_.stage(id).text));
      }
      const auto& [carry, patch] = work_.at(id);
      diff +=
          fmt::format("# stage {}\n{}", id, carry.files.empty() ? "# changed nothing\n" : patch);
      append(notes, mapped(carry.notes, single_line));
    }
    std::string spec_report;
    if (kinds == ReviewKinds{ledger::ReviewKind::code} &&
        verdicts_.standing(stage.id, ledger::ReviewKind::spec) == ledger::ReviewState::passed) {
      spec_report = spec_reports_.emplace_back(latest_report(stage.id, ledger::ReviewKind::spec));
    }
    auto earlier = mapped(kinds, [&](auto kind) { return latest_report(stage.id, kind); });
    std::erase(earlier, "");
    const auto tid = ledger::review_id(stage.id);
    return templates_.render(
        "templates/context/review-stage.md",
        {{"TID", tid},
         {"TITLE", single_line(stage.title)},
         {"CONTEXT", put(tid + "-context.md",
                         stage_context(session_.task, state_, stage, reviewed_.directory))},
         {"DIFF", put(tid + ".diff", diff)},
         {"FOLDED_INTO", state_.progress(stage.id).folded_into},
         {"REQUESTS", join(text::as_code(requests), ", ")},
         {"SPEC_REPORT", spec_report},
         {"EARLIER_REPORT", join(earlier, "`, `")},
         {"NOTES", text::bullets(notes)}});
  }

  Session& session_;
  const TaskState& state_;
  const ReviewSubject& reviewed_;
  ledger::Verdicts verdicts_;
  TemplateEngine templates_ = task_templates(session_.task, state_);
  std::map<std::string, Work> work_;  ///< By stage.
  std::string whole_patch_;
  Strings spec_reports_;
};

}  // namespace

std::string implementer_prompt(const Task& task, const TaskState& state, const Stage& stage,
                               const ExtraInstructions& extra) {
  const auto& progress = state.progress(stage.id);
  const Path worktree = progress.start.worktree;
  const auto fix = progress.fix.value_or(ledger::FixOpened{});
  auto values = common_values(task, worktree, extra);
  values["STAGE"] = stage.id;
  values["TASK_FIX"] = progress.is_task_fix() ? "yes" : "";
  values["GUARDED"] = state.approved().proof >= plan::ProofLevel::guard ? "yes" : "";
  values["MAY_BREAK"] =
      filed(worktree, "changes-tests.md",
            text::bullets(mapped(stage::tests_it_may_break(state, stage.id), [](const auto& test) {
              return fmt::format("{}: {}", text::code_span(test.subject), single_line(test.reason));
            })));
  values["CONFLICTS"] = fix.merge ? "yes" : "";
  values["FEEDBACK"] = fix.feedback.empty() && !fix.merge && !fix.reason.empty()
                           ? text::bullets({filed(worktree, "feedback/reason.md", fix.reason)})
                           : copies_of(task, worktree, fix.feedback);
  return task_templates(task, state).render("prompts/roles/implementer.md", values);
}

std::string launch_prompt(const Task& task, const TaskState& state, const Stage& stage,
                          const ExtraInstructions& extra) {
  auto commands = stage.pre;
  if (!state.plan.setup.empty()) {
    commands.insert(commands.begin(), state.plan.setup);
  }
  auto values = common_values(task, state.progress(stage.id).start.worktree, extra);
  values["STAGE"] = stage.id;
  values["PREPARATION"] = commands.empty() ? "" : text::code_block(join(commands, "\n"), "sh");
  return task_templates(task, state).render("prompts/launch-implementation.md", values);
}

std::string reviewer_prompt(Session& session, const TaskState& state, const ReviewSubject& reviewed,
                            std::optional<ledger::ReviewKind> kind, bool is_last,
                            const ExtraInstructions& extra) {
  const auto kinds =
      kind ? ReviewKinds{*kind} : ReviewKinds{ledger::ReviewKind::spec, ledger::ReviewKind::code};
  ReviewFiles review_files(session, state, reviewed);
  review_files.write(kinds);
  Strings blocks;
  for (const auto& id : reviewed.stages) {
    append(blocks, mapped(kinds, [&](auto one) { return block_form(session.task, id, one); }));
  }
  const bool is_spec = kind != ledger::ReviewKind::code;
  auto values = common_values(session.task, reviewed.directory, extra);
  values.merge(review_files.background());
  values["BLOCKS"] = join(blocks, "\n\n");
  values["PASSING"] = ledger::judgement_names[is_spec ? ledger::Judgement::pass
                                                      : ledger::Judgement::ready_to_merge];
  values["BUDGET"] = state.plan.risk == plan::Risk::strict ? "" : "yes";
  values["LAST"] = is_last ? "yes" : "";
  values["SPEC_REPORTS"] = text::bullets(review_files.spec_reports());
  const auto* role = is_spec ? "spec" : "code";
  return review_files.templates().render(
      fmt::format("prompts/roles/{}-reviewer.md", kind ? role : "combined"), values);
}

std::string test_ruling_prompt(Session& session, const TaskState& state,
                               const ReviewSubject& reviewed, const std::string& request) {
  const auto& stage = state.stage(reviewed.stages.front());
  session.documents.context(session.task, state, stage, reviewed.directory);
  auto values = common_values(session.task, reviewed.directory, {});
  values["STAGE"] = stage.id;
  values["REQUEST"] = filed(reviewed.directory, "request.md", request);
  values["BLOCK"] = block_form(session.task, stage.id, ledger::ReviewKind::spec);
  return task_templates(session.task, state).render("prompts/roles/test-ruling.md", values);
}

std::string debugger_prompt(Session& session, const TaskState& state, const ReviewSubject& reviewed,
                            const Strings& feedback, const ExtraInstructions& extra) {
  ReviewFiles review_files(session, state, reviewed);
  review_files.write({});
  auto values = common_values(session.task, reviewed.directory, extra);
  values["FEEDBACK"] = copies_of(session.task, reviewed.directory, feedback);
  return review_files.templates().render("prompts/roles/debugger.md", values);
}

}  // namespace okstra::prompts
