#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "agents/entry.hpp"

namespace okstra::agents {

/// Turns what a worker prints into entries, however it is cut into pieces. They are whole, not
/// blank, and free of control codes. A line that is no event of the agent's is kept as a notice.
class Transcript {
 public:
  /// For the `program` of a Reply. Each line of a command worker is something that it says.
  explicit Transcript(std::string_view program);

  /// Whether the lines are JSON, of which a part means nothing.
  [[nodiscard]] bool reads_events() const { return entries_of_ != nullptr; }

  /// The entries that this piece completes.
  Entries feed(std::string_view piece);

  /// What was held back for want of a newline.
  Entries finish();

 private:
  void end_line();
  void take(const Entry& entry);
  void end_speech();
  void add(EntryKind kind, std::string_view text);

  std::function<Entries(const Value&)> entries_of_;
  std::string line_;
  std::string speech_;  ///< The fragments since their last newline.
  EntryKind speech_kind_ = EntryKind::says;
  std::string last_said_;
  std::set<std::string> open_calls_;  ///< Those that were shown, and have yet to report.
  Entries entries_;
};

}  // namespace okstra::agents
