#include "ledger/receipt.hpp"

#include "util/fields.hpp"
#include "util/hash.hpp"

namespace okstra {

void fields(auto& field, Receipt& receipt) {
  field.required("tree", receipt.tree);
  field("stage", receipt.stage);
  field("at", receipt.at);
  field.required("validation", receipt.validation);
}

namespace {

Path receipt_path(const Task& task, const Oid& tree, const Strings& commands) {
  return task.state_dir() / "receipts" /
         fmt::format("{}-{}.json", tree, sha256(to_json(commands)).substr(0, 16));
}

Strings commands_of(const Receipt& receipt) {
  Strings commands;
  for (const auto& run : receipt.validation) {
    commands.push_back(run.command);
  }
  return commands;
}

}  // namespace

std::optional<Receipt> find_receipt(const Task& task, const Oid& tree, const Strings& commands) {
  const auto path = receipt_path(task, tree, commands);
  const auto text = read_if_present(path);
  if (!text) {
    return std::nullopt;
  }
  auto receipt = from_stored<Receipt>(*text, path.native());
  if (receipt.tree != tree || commands_of(receipt) != commands) {
    return std::nullopt;
  }
  return receipt;
}

void write_receipt(const Task& task, const Receipt& receipt) {
  write_file(receipt_path(task, receipt.tree, commands_of(receipt)), to_stored(receipt));
}

}  // namespace okstra
