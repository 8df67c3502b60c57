#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ledger/receipt.hpp"

namespace okstra {

/// What a done stage hands to those that depend on it. okstra computes all but the last two.
struct Carry {
  std::string task;
  std::string stage;
  std::string title;
  Oid base;
  Oid head;
  Oid tree;
  std::vector<Oid> commits;  ///< Oldest first.
  Strings files;
  std::vector<CommandRun> validation;
  Strings carry_in;  ///< The stages whose carry it received.
  Strings identifiers;
  Strings notes;
};

/// Its path in the state directory.
std::string carry_name(std::string_view stage);

Carry parse_carry(std::string_view text, std::string_view source);

/// Writes the carry of a stage that is not done yet, and returns the row that will make it so.
Done write_carry(const Task& task, const Carry& carry);

/// Refuses a carry that is missing or is not the one that the log recorded.
Carry read_carry(const Task& task, const Done& done);

/// The done stages whose carry a stage receives: its dependencies, each with its fixes.
Strings carry_sources(const TaskState& state, const Stage& stage);
std::vector<Carry> carry_in(const Task& task, const TaskState& state, const Stage& stage);

}  // namespace okstra
