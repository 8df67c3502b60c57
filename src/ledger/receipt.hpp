#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ledger/task.hpp"

namespace okstra {

struct CommandRun {
  std::string command;
  int exit_code = 0;
  std::int64_t duration_ms = 0;
};

void fields(auto& field, CommandRun& run) {
  field.required("command", run.command);
  field.required("exit_code", run.exit_code);
  field("duration_ms", run.duration_ms);
}

/// okstra ran these commands on exactly this tree, and all of them passed.
struct Receipt {
  Oid tree;
  std::string stage;
  std::string at;
  std::vector<CommandRun> validation;
};

Strings commands_of(const std::vector<CommandRun>& runs);

/// Its path in the state directory.
std::string receipt_name(const Oid& tree, const Strings& commands);

Receipt parse_receipt(std::string_view text, std::string_view source);

std::optional<Receipt> find_receipt(const Task& task, const Oid& tree, const Strings& commands);
void write_receipt(const Task& task, const Receipt& receipt);

}  // namespace okstra
