#include "ledger/readiness.hpp"
#include "util/unicode.hpp"
#include "view/results.hpp"
#include "view/status.hpp"

namespace okstra::view {
namespace {

struct FrameLine {
  std::string text;
  std::optional<ledger::Readiness> stage;  ///< Nothing unless the line is that of a stage.
};

std::string text_among(const app::TaskStatus& status, std::size_t tasks) {
  auto text = status_as_text(status);
  const bool is_history = tasks > 1 && status.verified && !status.next;
  return is_history ? first_line(text) : text;
}

std::vector<FrameLine> frame_lines(const std::vector<app::TaskStatus>& statuses) {
  if (statuses.empty()) {
    return mapped(split(statuses_as_text(statuses), '\n'),
                  [](const auto& text) { return FrameLine{text}; });
  }
  std::vector<FrameLine> lines;
  for (const auto& status : statuses) {
    // A task's first line is followed by one for each stage.
    const auto& stages = status.state.plan.stages;
    const ledger::ReadinessCheck readiness_check(status.state);
    for (std::size_t i = 0; auto& text : split(text_among(status, statuses.size()), '\n')) {
      const bool is_stage = i > 0 && i <= stages.size();
      lines.push_back(
          {std::move(text),
           is_stage ? std::optional(readiness_check.readiness(stages[i - 1])) : std::nullopt});
      ++i;
    }
    lines.emplace_back();
  }
  lines.pop_back();
  return lines;
}

/// Drops lines of this kind, from the last up, until no more than `room` are left.
void drop_lines(std::vector<FrameLine>& lines, ledger::Readiness kind, std::size_t room) {
  const auto excess = lines.size() - std::min(lines.size(), room);
  const auto count = static_cast<std::size_t>(
      std::ranges::count_if(lines, [&](const FrameLine& line) { return line.stage == kind; }));
  std::size_t seen = 0;
  std::erase_if(
      lines, [&](const FrameLine& line) { return line.stage == kind && ++seen + excess > count; });
}

}  // namespace

std::string statuses_as_text(const std::vector<app::TaskStatus>& statuses) {
  const auto texts =
      mapped(statuses, [&](const auto& status) { return text_among(status, statuses.size()); });
  return texts.empty() ? "no tasks\nnext: git okstra approve FILE, or git okstra do \"REQUEST\""
                       : join(texts, "\n\n");
}

Strings status_frame(const std::vector<app::TaskStatus>& statuses, FrameSize size) {
  auto lines = frame_lines(statuses);
  if (const auto all = lines.size(); all > size.rows) {
    const auto room = std::max<std::size_t>(size.rows, 1) - 1;
    for (const auto kind : {ledger::Readiness::dropped, ledger::Readiness::done,
                            ledger::Readiness::waiting, ledger::Readiness::ready}) {
      drop_lines(lines, kind, room);
    }
    lines.resize(room);
    lines.push_back({fmt::format("({} left out for want of room)", counted(all - room, "line"))});
  }
  return mapped(lines,
                [&](const auto& line) { return clipped(printable(line.text), size.columns); });
}

Exit print(Printer& out, const std::vector<app::TaskStatus>& result) {
  if (out.is_json()) {
    Value::Map answer;  // Braces would copy the whole list.
    answer.emplace_back("tasks", Value::list(result, status_as_json));
    return out.answer_json(std::move(answer));
  }
  return out.answer(statuses_as_text(result));
}

Exit print(Printer& out, const app::Synced& result) {
  if (out.is_json()) {
    return out.answer_json({{"ok", result.exit == Exit::done},
                            {"remote", result.remote},
                            {"tasks", Value::list(result.tasks, status_as_json)}},
                           result.exit);
  }
  for (const auto& status : result.tasks) {
    out.answer(first_line(status_as_text(status)));
    out.tell_next(status.next.action == app::Action::sync ? app::NextStep{} : status.next);
  }
  if (result.tasks.empty() && result.exit == Exit::done) {
    out.answer(fmt::format("no task has a plan, here or on '{}'", result.remote));
  }
  return result.exit;
}

}  // namespace okstra::view
