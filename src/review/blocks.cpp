#include "review/blocks.hpp"

#include <map>
#include <set>

#include "ledger/verdicts.hpp"
#include "text/decode.hpp"
#include "text/words.hpp"
#include "util/error.hpp"
#include "util/unicode.hpp"

namespace okstra::review {
namespace {

constexpr std::string_view opening = "<<<REVIEW";
constexpr std::string_view opening_end = ">>>";
constexpr std::string_view closing = "<<<END>>>";
constexpr std::size_t most_faults_shown = 20;

/// A block as it was written.
struct RawBlock {
  int line = 0;
  std::string header;
  std::string body;
};

using Fields = std::map<std::string, std::string>;

std::string text_of_answer(std::string_view answer) {
  Diagnostics diagnostics;
  const auto text = text::decode_text(answer, Reporter("answer", diagnostics));
  if (!text) {
    throw refusal("the review cannot be read: {}",
                  join(text::format_diagnostics(diagnostics), "; "));
  }
  return printable(*text);
}

/// The words of what may be a marker that was quoted, escaped, put in bold or in another case.
std::string marker_words(std::string_view line) {
  constexpr std::size_t longest_start = 48;
  const auto start =
      replace_all(replace_all(line.substr(0, longest_start), "&lt;", "<"), "&gt;", ">");
  return text::title_key(replace_all(replace_all(start, "«", "<"), "»", ">"));
}

/// All that stands outside the blocks is passed over, a code fence around them included.
std::vector<RawBlock> cut_blocks(std::string_view answer, Strings& faults) {
  std::vector<RawBlock> blocks;
  bool is_open = false;
  int number = 0;
  int marred_opening = 0;
  while (!answer.empty() && faults.size() < most_faults_shown) {
    const auto line = take_line(answer);
    ++number;
    const auto text = trim(line);
    if (text.starts_with(opening)) {
      if (is_open) {
        faults.push_back(
            fmt::format("line {}: a block is nested in that of line {}, which has no {}", number,
                        blocks.back().line, closing));
      }
      blocks.push_back({number, std::string(text), ""});
      is_open = true;
      marred_opening = 0;
    } else if (!is_open && !text.empty() && marker_words(text).starts_with("review fid ")) {
      marred_opening = number;
    } else if (marred_opening != 0 && marker_words(text) == "end") {
      faults.push_back(fmt::format(
          "line {}: a block must start with exactly '{}', with no markup or quoting around it",
          std::exchange(marred_opening, 0), opening));
    } else if (text == closing) {
      if (!std::exchange(is_open, false)) {
        faults.push_back(fmt::format("line {}: {} closes no block", number, closing));
      }
    } else if (is_open && !(text.empty() && blocks.back().body.empty())) {
      blocks.back().body.append(line) += '\n';
    }
  }
  if (is_open) {
    faults.push_back(fmt::format("line {}: the block is not closed by {} on a line of its own",
                                 blocks.back().line, closing));
  }
  return blocks;
}

Strings words_of(std::string_view header) {
  header.remove_prefix(opening.size());
  return split_list(header.substr(0, header.find(opening_end)), " \t");
}

Fields fields_of(std::string_view header) {
  if (header.find(opening_end) != header.size() - opening_end.size()) {
    throw refusal("the block's first line does not end with '{}'", opening_end);
  }
  const Strings keys{"fid", "tid", "phase", "verdict"};
  Fields fields;
  for (const auto& word : words_of(header)) {
    const auto equals = word.find('=');
    const auto key = word.substr(0, equals);
    if (equals == std::string::npos || !contains(keys, key)) {
      throw refusal("the block has the unknown field '{}'", word);
    }
    if (!fields.emplace(key, word.substr(equals + 1)).second) {
      throw refusal("the block gives '{}' twice", key);
    }
  }
  for (const auto& key : keys) {
    if (!fields.contains(key)) {
      throw refusal("the block has no '{}='", key);
    }
  }
  return fields;
}

/// Holds blocks against what was asked for, one by one.
class BlockReader {
 public:
  explicit BlockReader(const ExpectedBlocks& expected) : expected_(&expected) {
    for (const auto& stage : expected.stages) {
      tids_.push_back(ledger::review_id(stage));
      if (const auto [other, is_new] = stages_.emplace(tids_.back(), stage); !is_new) {
        throw misuse("stages '{}' and '{}' are both '{}' in a review", other->second, stage,
                     tids_.back())
            .hint("rename one of them in the plan");
      }
    }
  }

  ReviewBlock read(const RawBlock& raw) {
    const auto fields = fields_of(raw.header);
    const auto& tid = fields.at("tid");
    const auto stage = stages_.find(tid);
    if (stage == stages_.end()) {
      throw refusal("the tid '{}' is unknown: it must be one of {}", tid, quoted_list(tids_));
    }
    answered_.insert(tid);
    if (fields.at("fid") != expected_->fid) {
      throw refusal("block {} has the fid '{}', not '{}'", tid, fields.at("fid"), expected_->fid);
    }
    const auto kind = ledger::review_kind_names.parse(fields.at("phase"));
    if (!kind || *kind != expected_->kind.value_or(*kind)) {
      throw refusal("block {} has the phase '{}', not {}", tid, fields.at("phase"),
                    expected_->kind ? ledger::review_kind_names[*expected_->kind] : "B or C");
    }
    const auto judgement = ledger::judgement_names.parse(fields.at("verdict"));
    if (!judgement) {
      throw refusal("block {} has the verdict '{}', which is none of {}", tid, fields.at("verdict"),
                    quoted_list(ledger::judgement_names.all()));
    }
    if (!seen_.emplace(tid, *kind).second) {
      throw refusal("block {} of phase {} is repeated", tid, ledger::review_kind_names[*kind]);
    }
    if (raw.body.empty()) {
      throw refusal("block {} is empty: it needs a report", tid);
    }
    const auto report = raw.body.substr(0, raw.body.find_last_not_of(" \t\n") + 1);
    return {stage->second, *kind, *judgement, report + '\n'};
  }

  [[nodiscard]] Strings unanswered() const {
    return filtered(tids_, [&](const auto& tid) { return !answered_.contains(tid); });
  }

 private:
  const ExpectedBlocks* expected_;
  Strings tids_;
  std::map<std::string, std::string> stages_;
  std::set<std::string> answered_;
  std::set<std::pair<std::string, ledger::ReviewKind>> seen_;
};

Error refusal_of(Strings faults, const ExpectedBlocks& expected) {
  faults.resize(std::min(faults.size(), most_faults_shown));
  return refusal("no verdict was saved: {}", join(faults, "; "))
      .hint(
          "put each report between a line '{} fid={} tid={} phase={} verdict=PASS{}' and a "
          "line '{}'",
          opening, expected.fid,
          expected.stages.empty() ? "T1" : ledger::review_id(expected.stages.front()),
          ledger::review_kind_names[expected.kind.value_or(ledger::ReviewKind::spec)], opening_end,
          closing);
}

}  // namespace

std::vector<ReviewBlock> parse_review_blocks(std::string_view answer,
                                             const ExpectedBlocks& expected) {
  Strings faults;
  BlockReader reader(expected);
  std::vector<ReviewBlock> blocks;
  for (const auto& raw : cut_blocks(text_of_answer(answer), faults)) {
    if (faults.size() >= most_faults_shown) {
      break;
    }
    try {
      blocks.push_back(reader.read(raw));
    } catch (const Error& error) {
      faults.push_back(fmt::format("line {}: {}", raw.line, error.message));
    }
  }
  if (const auto missing = reader.unanswered(); expected.needs_every_stage && !missing.empty()) {
    faults.push_back("a block is missing for " + quoted_list(missing, missing.size()));
  } else if (blocks.empty() && faults.empty()) {
    faults.emplace_back("there is no review block");
  }
  if (!faults.empty()) {
    throw refusal_of(std::move(faults), expected);
  }
  return blocks;
}

std::optional<std::string> first_review_fid(std::string_view answer) {
  Strings faults;
  const auto blocks = cut_blocks(text_of_answer(answer), faults);
  if (blocks.empty()) {
    return faults.empty() ? std::nullopt : std::optional<std::string>("");
  }
  constexpr std::string_view key = "fid=";
  for (const auto& word : words_of(blocks.front().header)) {
    if (word.starts_with(key)) {
      return word.substr(key.size());
    }
  }
  return "";
}

}  // namespace okstra::review
