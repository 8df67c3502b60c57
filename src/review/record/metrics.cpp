#include "review/record/metrics.hpp"

#include "ledger/verdicts.hpp"
#include "review/record/log_entries.hpp"
#include "text/encoding.hpp"
#include "text/json.hpp"
#include "util/error.hpp"
#include "util/unicode.hpp"

namespace okstra::review {
namespace {

Value identifiers(const std::string& fid, const ledger::LogRow& row,
                  const ledger::Dispatched& dispatch) {
  return text::versioned({{"at", row.at},
                          {"fid", fid},
                          {"task", join(mapped(dispatch.stages, ledger::review_id), " ")},
                          {"phase", dispatch.role},
                          {"worker", dispatch.worker},
                          {"model", dispatch.model},
                          {"fallback", !dispatch.fallback_from.empty()}});
}

Value with_usage(Value metric, const ledger::Dispatched& dispatch) {
  metric.set("attempt", dispatch.attempt)
      .set("outcome", dispatch.outcome)
      .set("input_tokens", dispatch.input_tokens)
      .set("cached_tokens", dispatch.cached_tokens)
      .set("output_tokens", dispatch.output_tokens)
      .set("cost_usd", dispatch.cost_usd)
      .set("duration_ms", dispatch.duration_ms);
  // A line that differs from the one an earlier release wrote would be added a second time.
  if (!dispatch.sandbox.empty()) {
    metric.set("sandbox", dispatch.sandbox);
  }
  return metric;
}

bool is_degradation(const std::string& line) {
  try {
    return text::parse_json(line, record_name::metrics)["phase"].text() == degradation_metric;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Strings metric_lines(const std::string& fid, const TaskState& state) {
  Strings lines;
  for (const auto& row : state.rows) {
    if (const auto* dispatch = std::get_if<ledger::Dispatched>(&row.event)) {
      auto metric = identifiers(fid, row, *dispatch);
      lines.push_back(text::to_json(with_usage(metric, *dispatch)));
      if (is_degraded(*dispatch)) {
        metric.set("phase", degradation_metric)
            .set("role", dispatch->role)
            .set("fallback_from", dispatch->fallback_from);
        lines.push_back(text::to_json(metric));
      }
    }
  }
  return lines;
}

bool has_degradation_metric(std::string_view metrics) {
  return std::ranges::any_of(split_list(text::normalised(printable(text::as_utf8(metrics))), "\n"),
                             is_degradation);
}

}  // namespace okstra::review
