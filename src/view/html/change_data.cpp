#include "view/html/page.hpp"

#include "proof/description.hpp"
#include "util/escape.hpp"
#include "util/files.hpp"

namespace okstra::view {
namespace {

// A browser has to hold all of the page at once.
constexpr std::size_t room_for_one_diff = 2 * mebibyte;
constexpr std::size_t room_for_all_diffs = 16 * mebibyte;

/// Printable text from which the page gets back every byte.
std::string escaped_bytes(std::string_view bytes) {
  return with_visible_controls(replace_all(bytes, "\\", "\\\\"));
}

Value file_diff_data(const git::FileDiff& file, std::size_t& room) {
  const bool fits = file.hunks.size() <= std::min(room, room_for_one_diff);
  room -= fits ? file.hunks.size() : 0;
  return Value::object({{"path", escaped_bytes(file.path)},
                        {"old_path", escaped_bytes(file.old_path)},
                        {"old_mode", file.old_mode},
                        {"new_mode", file.new_mode},
                        {"binary", file.is_binary},
                        {"added", file.added},
                        {"removed", file.removed},
                        {"hunks", fits ? Value(escaped_bytes(file.hunks)) : Value()}});
}

}  // namespace

Value changes_data(const Task& task, const std::vector<app::PageChange>& changes) {
  auto room = room_for_all_diffs;
  return Value::list(changes, [&](const app::PageChange& change) {
    auto data = Value::object(
        {{"stage", change.stage},
         {"proof", change.proof ? Value::object(proof::as_json(*change.proof)) : Value()},
         {"fault", replace_all(change.fault, task.state_dir().native() + '/', "")}});
    data.set("files", Value::list(change.files,
                                  [&](const auto& file) { return file_diff_data(file, room); }));
    return data;
  });
}

}  // namespace okstra::view
