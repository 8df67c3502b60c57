#include "agents/acp/fault.hpp"

#include <fmt/format.h>

#include "agents/failure.hpp"
#include "util/regex.hpp"

namespace okstra::agents::acp {
namespace {

constexpr int authentication_required = -32000;

/// The SDKs say "Internal error", and put the cause in `data`.
std::string words_of(const text::rpc::Fault& fault) {
  Strings parts{fault.message};
  for (const auto* part : {&fault.data, &fault.data["details"], &fault.data["message"]}) {
    if (part->is_text() && fault.message.find(part->text()) == std::string::npos) {
      parts.push_back(part->text());
    }
  }
  return join(parts, ": ");
}

std::optional<std::int64_t> http_status(const text::rpc::Fault& fault, std::string_view words) {
  static const Regex status(R"((?i)(?:^|error:? |\bhttp |\bstatus(?: code)?:? )([45]\d\d)\b)");
  if (fault.code >= 400 && fault.code < 600) {
    return fault.code;
  }
  const auto found = status.find(words);
  return found ? parse_integer(found->back()) : std::nullopt;
}

/// The wordings of the many providers that such an agent may use. The first match counts.
std::optional<Outcome> outcome_of_provider(std::string_view words) {
  static const std::vector<std::pair<Regex, Outcome>> known{
      {Regex("(?i)insufficient.(credit|balance|funds|quota)|payment required|plan and billing"),
       Outcome::no_credit},
      {Regex("(?i)too many requests|rate.?limit"), Outcome::rate_limited},
      {Regex("(?i)(incorrect|invalid|missing|no) (x-)?api.?key|api.?key is (missing|invalid)"
             "|unauthorized|authentication (required|fail)"),
       Outcome::no_login},
      {Regex("(?i)model .*(not found|does not exist)"), Outcome::model_unavailable},
      {Regex("(?i)cannot connect"), Outcome::no_service}};
  const auto found =
      std::ranges::find_if(known, [&](auto& each) { return each.first.occurs_in(words); });
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Reply fault_reply(const text::rpc::Fault& fault, bool model_spoke) {
  const auto words = words_of(fault);
  return failure_reply({.http_status = http_status(fault, words),
                        .message = words,
                        .model_spoke = model_spoke,
                        .kind = fault.code == authentication_required
                                    ? Outcome::no_login
                                    : outcome_of_provider(words)});
}

}  // namespace okstra::agents::acp
