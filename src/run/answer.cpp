#include "run/answer.hpp"

#include <fmt/core.h>

#include <map>

#include "document/words.hpp"
#include "util/unicode.hpp"

namespace okstra {
namespace {

constexpr std::size_t longest_value = 4000;
constexpr std::size_t most_lines = 400;

class Fields {
 public:
  explicit Fields(std::string_view text) {
    for (const auto& line : last_lines(text, most_lines)) {
      read(line);
    }
  }

  [[nodiscard]] Strings all(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? Strings{} : found->second;
  }

  [[nodiscard]] std::string last(const std::string& key) const {
    const auto values = all(key);
    return values.empty() ? "" : values.back();
  }

  [[nodiscard]] Strings listed(const std::string& key) const {
    Strings items;
    for (const auto& value : all(key)) {
      append_new(items, listed_values(value));
    }
    return items;
  }

 private:
  /// Models dress these lines up as `**STATUS:** DONE`, and go on with a list below a key.
  void read(std::string_view line) {
    static const Strings keys{"STATUS", "COMMIT",   "IDENTIFIERS", "NOTES",
                              "FILES",  "CONCERNS", "QUESTION",    "REASON"};
    line = trim(line);
    const auto colon = line.find(':');
    const auto words = split_list(line.substr(0, colon), "*`#- ");
    if (colon != std::string_view::npos && words.size() == 1 && contains(keys, words[0])) {
      open_key_ = words[0];
      auto value = line.substr(colon + 1);
      if (line.starts_with("**") && value.starts_with("**")) {
        value.remove_prefix(2);
      }
      add(value);
    } else if (!open_key_.empty() && (line.starts_with("- ") || line.starts_with("* ")) &&
               open_key_ != "STATUS" && open_key_ != "COMMIT") {
      add(line.substr(2));
    } else if (!line.empty() && !open_key_.empty() && !values_.contains(open_key_)) {
      add(line);
    } else {
      open_key_.clear();
    }
  }

  void add(std::string_view value) {
    if (!means_none(trim(value))) {
      values_[open_key_].push_back(clipped(single_line(value), longest_value));
    }
  }

  std::map<std::string, Strings> values_;
  std::string open_key_;
};

}  // namespace

Attempted read_answer(std::string_view text) {
  const Fields fields(text);
  Attempted attempt{.result = AttemptResult::claimed_done,
                    .message = unwrapped(fields.last("COMMIT")),
                    .identifiers = fields.listed("IDENTIFIERS"),
                    .notes = fields.all("NOTES"),
                    .concerns = fields.all("CONCERNS")};
  const auto words = split_list(ascii_lower(fields.last("STATUS")), "*`.,;:() ");
  const auto status = words.empty() ? "done" : words.front();
  const auto closing_words = join(last_lines(printable(text), 20), "\n");
  if (status == "done" || status == "done_with_concerns") {
    if (status != "done" && attempt.concerns.empty()) {
      attempt.concerns.push_back(clipped(single_line(closing_words), longest_value));
    }
  } else if (status == "needs_context") {
    attempt.files = fields.listed("FILES");
    attempt.result =
        attempt.files.empty() ? AttemptResult::has_question : AttemptResult::needs_files;
    attempt.detail = join(fields.all("QUESTION"), " ");
  } else if (status == "blocked") {
    attempt.result = AttemptResult::blocked;
    attempt.detail = join(fields.all("REASON"), " ");
  } else {
    attempt.result = AttemptResult::failed;
    attempt.detail = fmt::format("'{}' is not a status", fields.last("STATUS"));
  }
  if (attempt.detail.empty() && attempt.result != AttemptResult::claimed_done) {
    attempt.detail = closing_words;
  }
  return attempt;
}

}  // namespace okstra
