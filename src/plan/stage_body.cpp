#include <fmt/format.h>

#include <set>

#include "plan/draft.hpp"
#include "plan/phrases.hpp"
#include "plan/read.hpp"
#include "plan/stage_parts.hpp"
#include "plan/stray_settings.hpp"
#include "plan/test_changes.hpp"
#include "util/regex.hpp"
#include "util/unicode.hpp"

namespace okstra::plan {
namespace {

constexpr std::size_t most_steps = 6;

using text::Statement;

std::optional<StageKey> check_kind(const Labelled& label) {
  const auto key = stage_key(label.key);
  return key == StageKey::pre || key == StageKey::post ? key : std::nullopt;
}

/// Whether a row of a table of files says that its path is only read.
bool is_read_only(const text::Row& row) {
  static const Regex reading("reads?|read ?only|reference|unchanged|no change|do not .*");
  return std::ranges::any_of(row.cells, [](const auto& cell) {
    return !contains(cell, '`') && reading.matches_whole(text::title_key(cell));
  });
}

class StageBodyReader {
 public:
  StageBodyReader(const Document& document, Stage& stage, const CommandBytes& command_bytes,
                  const Reporter& reporter)
      : document_(&document),
        stage_(&stage),
        command_bytes_(&command_bytes),
        reporter_(&reporter) {}

  void read(text::LineRange body) {
    stage_->text = document_->source(body);
    outline_ = outline_stage(*document_, body, *stage_, *reporter_);
    read_fields();
    for (const auto& part : outline_.parts) {
      for (const auto& value : part.on_label) {
        read_entry(part.key, value);
      }
    }
    for (const auto& statement : statements_in(*document_, body)) {
      read_statement(statement);
    }
    for (const auto& table : document_->tables_in(body)) {
      read_table(table);
    }
    for (const auto& fence : document_->fences_in(body)) {
      read_fence(fence);
    }
    finish();
  }

 private:
  void read_fields() {
    for (const auto& field : outline_.fields) {
      const auto* part = outline_.part_at(field.line);
      const bool is_in_prose = part != nullptr && is_prose_part(part->key);
      read_stage_field(*document_, field, is_in_prose, *stage_, *reporter_);
      field_lines_.insert(field.line);
      for (const auto& value : field.values) {
        field_lines_.insert(value.depth > 1 ? value.line : field.line);
      }
    }
  }

  void read_statement(const Statement& statement) {
    const auto* part = outline_.part_at(statement.line);
    if ((part != nullptr && part->line == statement.line) ||
        field_lines_.contains(statement.line)) {
      return;
    }
    const auto label = split_label(statement.raw);
    // "Refactor: the parser" is a step, or a list of files.
    if (const auto flag = label.key == "refactor" ? text::parse_flag(text::unwrapped(label.rest))
                                                  : std::nullopt) {
      stage_->refactor = *flag;
      return;
    }
    if (part != nullptr && !is_prose_part(part->key)) {
      read_entry(part->key, statement);
      return;
    }
    const bool is_on_top = part == nullptr && statement.line < outline_.top_end;
    if (!check_kind(label)) {
      if (is_on_top) {
        check_unknown_label(statement, label);
      }
    } else if (is_on_top && (label.rest.starts_with('`') || statement.is_item)) {
      read_check(statement);
    } else if (label.rest.starts_with('`') && (label.key.size() <= 4 || part == nullptr)) {
      reporter_->error(statement.line, "stage-validation",
                       "this check would never run; move it under the heading 'Stage Validation'");
    }
  }

  /// Above a stage's first subheading, "- timeout: 60" is meant for okstra and "Goal: speed" is
  /// not.
  void check_unknown_label(const Statement& statement, const Labelled& label) const {
    const auto words = label.key.empty() ? text::title_key(statement.raw) : label.key;
    const auto key = resembled_stage_key(words);
    const bool is_value = label.key.empty()
                              ? key == StageKey::irreversible
                              : label.rest.starts_with('`') || !contains(label.rest, ' ') ||
                                    has_digit(label.rest.substr(0, 4));
    const bool looks_like_key =
        statement.is_item && statement.raw.front() >= 'a' && !label.rest.starts_with("//");
    if (!is_value || !(key || looks_like_key) || is_descriptive(words) ||
        words == "commit message" || find_plan_setting(words) != nullptr ||
        (!label.key.empty() && stage_key(words))) {
      return;
    }
    const Strings names{"irreversible", "refactor", "ac", "commit-message", "pre", "post"};
    const auto meant = key ? std::string(stage_key_names[*key]) : nearest(words, names);
    reporter_->warning(statement.line, "stage-key",
                       fmt::format("'{}' is read as prose; {}", statement.shown(),
                                   meant.empty() ? "a stage's items are " + join(names, ", ")
                                                 : fmt::format("did you mean '{}:'?", meant)));
  }

  void read_entry(StageKey part, const Statement& statement) {
    if (part == StageKey::validation) {
      read_check(statement);
    } else if (part == StageKey::changes_tests) {
      read_test_change(statement);
    } else if (!is_prose_part(part) && !trim(statement.raw).empty()) {
      read_paths(part, statement);
    }
  }

  void read_test_change(const Statement& statement) {
    const auto changes = parse_test_changes(single_line(statement.raw));
    if (!changes.empty() && changes.front().reason.empty()) {
      reporter_->error(
          statement.line, "stage-tests",
          fmt::format("'{}' needs a reason; write: - `TEST OR PATH` - why it has to change",
                      statement.shown()));
    }
    append(stage_->changes_tests, changes);
  }

  void read_table(const text::Table& table) {
    const auto* part = outline_.part_at(table.line);
    if (part == nullptr || is_prose_part(part->key) || part->body.first == 0) {
      return;
    }
    static const Regex of_paths("(?:file|path)(?:s| path| name)?");
    const auto found = std::ranges::find_if(
        table.columns, [](const auto& name) { return of_paths.matches_whole(heading_key(name)); });
    const bool lists_paths = part->key == StageKey::files || part->key == StageKey::reads;
    if (!lists_paths || found == table.columns.end()) {
      refuse_form(*part, table.line, lists_paths ? "a table with no column 'Path'" : "a table");
      return;
    }
    for (const auto& row : table.rows) {
      read_entry(is_read_only(row) ? StageKey::reads : part->key,
                 {row.line, row.cell(static_cast<std::size_t>(found - table.columns.begin()))});
    }
  }

  void read_fence(const text::Fence& fence) {
    const auto* part = outline_.part_at(fence.line);
    // Below a label's list, a fence is the stage's own text again.
    if (part == nullptr || is_prose_part(part->key) ||
        (!part->is_heading &&
         (!part->on_label.empty() || !document_->items_in({part->line + 1, fence.line}).empty()))) {
      return;
    }
    if (part->key == StageKey::validation) {
      refuse_form(*part, fence.line, "a code block");
      return;
    }
    int line = fence.line;
    for (std::string_view rest = fence.content; !rest.empty();) {
      const auto text = take_line(rest);
      // An indented name is part of a drawn tree, and no path from the top.
      if (text.starts_with(' ') && !trim(text).empty()) {
        refuse_form(*part, fence.line, "an indented code block");
        return;
      }
      read_entry(part->key, {++line, text});
    }
  }

  void refuse_form(const StagePart& part, int line, std::string_view form) {
    reporter_->error(line, part.key == StageKey::validation ? "stage-validation" : "stage-files",
                     fmt::format("'{}' cannot be read from {}; write a list, with one item each",
                                 stage_key_names[part.key], form));
    lists_files_ = lists_files_ || part.key == StageKey::files;
  }

  void read_paths(StageKey part, const Statement& statement) {
    lists_files_ = lists_files_ || part == StageKey::files;
    static const Regex forbidding(
        R"((?i)\s(?:\(|[-—–]+ )(?:read[- ]?only|(?:do not|don't) (?:change|edit|modify|touch))\)?\.?$)");
    if (part == StageKey::files && contains(statement.raw, ' ') &&
        forbidding.occurs_in(statement.raw)) {
      reporter_->warning(statement.line, "stage-files",
                         "the stage may change this, whatever the remark says; move it to 'Reads'");
    }
    if (const auto paths = parse_paths(statement.raw)) {
      check_nesting(statement, *paths);
      add_patterns(part == StageKey::files ? files_ : stage_->reads, *paths, statement.line,
                   *reporter_);
      return;
    }
    const auto meant = resembled_stage_key(split_label(statement.raw).key);
    reporter_->error(
        statement.line, "stage-files",
        fmt::format("cannot read '{}' as a path; {}", statement.shown(),
                    meant ? fmt::format("did you mean '{}:'?", stage_key_names[*meant])
                          : "put the path in backticks, and any remark after it in brackets"));
  }

  /// A list that is nested below a folder looks like that folder's content.
  void check_nesting(const Statement& statement, const Strings& paths) {
    if (paths.empty()) {
      return;
    }
    if (folder_.empty() || statement.depth <= folder_depth_) {
      const bool is_folder = statement.is_item && paths.size() == 1 && paths[0].ends_with('/');
      folder_ = is_folder ? paths[0] : "";
      folder_depth_ = statement.depth;
    } else if (!paths[0].starts_with(folder_)) {
      reporter_->warning(statement.line, "stage-files",
                         fmt::format("'{0}' starts at the top of the repository, and all of '{1}' "
                                     "is listed too; did you mean '{1}{0}' alone?",
                                     paths[0], folder_));
    }
  }

  void read_check(const Statement& statement) {
    auto label = split_label(statement.raw);
    auto kind = check_kind(label);
    if (kind && label.rest.empty()) {
      close_opening();
      opening_ = Opening{*kind, statement};
      return;
    }
    if (!kind && opening_ && statement.depth > opening_->label.depth &&
        statement.raw.starts_with('`')) {
      kind = opening_->kind;
      label.rest = statement.raw;
      opening_->is_used = true;
    } else {
      close_opening();
    }
    if (text::means_none(kind ? label.rest : statement.raw)) {
      return;
    }
    auto rest = label.rest;
    auto command = text::take_code_span(rest);
    if (!command && rest.find_first_of("`\n") == std::string_view::npos) {
      const auto dash = rest.find(" — ");
      const bool has_remark = dash < rest.find_first_of("'\"") &&
                              rest.find_first_of("&|;", dash) == std::string_view::npos;
      command = rest.substr(0, has_remark ? dash : rest.size());
      rest.remove_prefix(command->size());
    }
    // A remark that runs on to another line may be hiding the next check.
    if (!kind || !command || trim(*command).empty() || !text::is_remark(rest) ||
        (contains(rest, '\n') && contains(rest, '`'))) {
      refuse_check(statement);
      return;
    }
    static const Regex wants_failure(
        R"((?i)^\W*(?:(?:it )?(?:must|should|expected to|expect\w*:?) (?:still )?)fail\w*\W*$)");
    if (!rest.empty() && wants_failure.occurs_in(rest)) {
      reporter_->warning(statement.line, "stage-validation",
                         "this command has to pass, whatever the remark says; put '! ' before it");
    }
    (kind == StageKey::pre ? stage_->pre : stage_->post)
        .push_back(command_bytes_->command(*command, statement.line));
  }

  void close_opening() {
    if (const auto opening = std::exchange(opening_, std::nullopt); opening && !opening->is_used) {
      refuse_check(opening->label);
    }
  }

  void refuse_check(const Statement& statement) const {
    const auto label = split_label(statement.raw);
    std::string advice =
        "write pre: `command` or post: `command`, one to an item, and any remark in brackets";
    if (find_plan_setting(label.key) != nullptr) {
      advice = "it is a setting of the whole plan, and belongs in the front matter";
    } else if (const auto meant = resembled_stage_key(label.key); meant && !check_kind(label)) {
      advice = fmt::format("did you mean '{}:'?", meant == StageKey::pre ? "pre" : "post");
    }
    reporter_->error(statement.line, "stage-validation",
                     fmt::format("cannot read '{}' as a check; {}", statement.shown(), advice));
  }

  void finish() {
    close_opening();
    stage_->reads = distinct(stage_->reads);
    if (const auto* files = outline_.find(StageKey::files)) {
      stage_->files = distinct(files_);
      if (!lists_files_) {
        reporter_->error(files->line, "stage-files",
                         "'Files' has no list; name what the stage may change, or write '(none)'");
      }
    }
    warn_of_missing(StageKey::files, "stage-files", ", so it may change anything and runs alone");
    count_steps();
    warn_of_missing(StageKey::exit_contract, "stage-exit-contract");
    warn_of_missing(StageKey::rollback, "stage-rollback");
  }

  void count_steps() const {
    const auto* steps = outline_.find(StageKey::steps);
    const auto items = document_->items_in(steps == nullptr ? text::LineRange() : steps->body);
    const auto count = static_cast<std::size_t>(std::ranges::count_if(items, [&](const auto& item) {
      return item.depth == 1 && outline_.part_at(item.line) == steps;
    }));
    if (steps != nullptr && count > most_steps) {
      reporter_->warning(steps->line, "stage-steps",
                         fmt::format("stage {} has {} steps, more than {}; consider splitting it",
                                     stage_->id, count, most_steps));
    }
  }

  void warn_of_missing(StageKey part, const char* rule, std::string_view effect = "") const {
    if (outline_.find(part) == nullptr) {
      reporter_->warning(
          stage_->line, rule,
          fmt::format("stage {} has no section '{}'{}", stage_->id, stage_key_names[part], effect));
    }
  }

  /// A "post:" whose commands are the list below it.
  struct Opening {
    StageKey kind = StageKey::post;
    Statement label;
    bool is_used = false;
  };

  const Document* document_;
  Stage* stage_;
  const CommandBytes* command_bytes_;
  const Reporter* reporter_;
  StageOutline outline_;
  std::set<int> field_lines_;
  Strings files_;
  bool lists_files_ = false;
  std::string folder_;  ///< The one that the items being read are nested in.
  int folder_depth_ = 0;
  std::optional<Opening> opening_;
};

}  // namespace

void read_stage_body(const Document& document, text::LineRange body, Stage& stage,
                     const CommandBytes& command_bytes, const Reporter& reporter) {
  StageBodyReader(document, stage, command_bytes, reporter).read(body);
}

bool has_stage_parts(const Document& document, text::LineRange body) {
  return std::ranges::any_of(document.sections_in(body), [](const text::Section& section) {
    return part_of(section).has_value();
  });
}

}  // namespace okstra::plan
