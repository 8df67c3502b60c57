#include "prompts/task_input.hpp"

#include <set>

#include "agents/worker.hpp"
#include "contracts/consensus.hpp"
#include "contracts/contract.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "support/source_tree.hpp"
#include "util/files.hpp"

namespace okstra::agents {
namespace {

/// The contracts' lists and enums. Two words together are a sentence, and not yet a list.
std::set<Strings> contract_enums() {
  std::set<Strings> enums;
  const auto& contracts = contracts::built_in_contracts();
  for (const auto& [name, words] : contracts.lists) {
    // Those are keys, which a template has to name, and no values to choose from.
    enums.insert(name.ends_with("-keys") ? Strings() : words);
  }
  for (const auto& [type, contract] : contracts.by_type) {
    enums.insert(contract.task ? contract.task->verdicts : Strings{});
    for (const auto& rules : contract.rule_sets) {
      for (const auto& section : rules.sections) {
        for (const auto& column : section.table.value_or(contracts::TableRule{}).columns) {
          enums.insert(column.allowed);
        }
      }
    }
  }
  std::erase_if(enums, [](const Strings& words) { return words.size() < 3; });
  return enums;
}

/// Whether all of the list's words stand close together.
bool spells_out(const Strings& words, const Strings& list) {
  const auto reach = 2 * std::ssize(list);
  for (auto first = words.begin(); first != words.end(); ++first) {
    if (!contains(list, *first)) {
      continue;
    }
    const auto last = first + std::min(reach, words.end() - first);
    if (std::ranges::all_of(
            list, [&](const auto& word) { return std::find(first, last, word) != last; })) {
      return true;
    }
  }
  return false;
}

Strings words_of_text(std::string_view text) {
  return split_list(text, " \n\t,.;:|/\"'`()[]{}<>");
}

TEST_CASE("a list is noticed however it is spelled out") {
  const Strings sizes{"S", "M", "L"};
  CHECK(spells_out(words_of_text(R"(names{"L", "S", "M"})"), sizes));
  CHECK(spells_out(words_of_text("one of `S`, `M` or `L`."), sizes));
  CHECK_FALSE(spells_out(words_of_text("S is less than M, which is far less than L"), sizes));
}

/// The demo's scripted answers name who said what. The headers give names to the values of a C++
/// enum that the code branches on. The agents' folders happen to have their names.
bool may_name_values(const std::string& path) {
  return path.starts_with("templates/demo/") || path == "templates/sandbox/credentials.txt" ||
         contains(Strings{"src/contracts/consensus.hpp", "src/analysis/analysis_type.hpp"}, path);
}

TEST_CASE("an enum of the code has the words of its contract") {
  CHECK(contracts::consensus_names.all() ==
        contracts::built_in_contracts().list("consensus-classes"));
  CHECK(agent_names() == contracts::built_in_contracts().list("analysers"));
}

TEST_CASE("no enum of the contracts is spelled out in a prompt, a template or the source") {
  const auto top = source_tree();
  const auto files = files_on_disk(top);
  const auto enums = contract_enums();
  REQUIRE(enums.contains(contracts::built_in_contracts().list("lenses")));
  Strings repeats;
  for (const auto* folder : {"prompts", "templates", "src"}) {
    const auto paths = files.list(folder);
    REQUIRE_FALSE(paths.empty());
    for (const auto& path : paths) {
      const auto text = read_file(top / path);
      for (const auto& list : enums) {
        const bool has_every_word =
            std::ranges::all_of(list, [&](const auto& word) { return mentions(text, word); });
        if (has_every_word && !may_name_values(path) && spells_out(words_of_text(text), list)) {
          repeats.push_back(path + ": " + join(list, ", "));
        }
      }
    }
  }
  CAPTURE(repeats);
  CHECK(repeats.empty());
}

TEST_CASE("a type's lists, caps and tables are there to be quoted") {
  const auto values = prompts::contract_values("error-analysis");
  CHECK(values.at("VERDICTS") == "`root-cause-found`, `inconclusive`, `blocked`");
  CHECK(values.at("GRILLING_QUESTIONS") == "12");
  CHECK(values.at("ROOT_CAUSE_TABLE") == "| Cause | Confidence | Evidence |\n|---|---|---|");
  CHECK(values.at("ROOT_CAUSE_RULES") == "- Confidence: one of `high`, `medium`, `low`");
}

}  // namespace
}  // namespace okstra::agents
