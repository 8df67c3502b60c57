#pragma once

#include <string>
#include <string_view>

#include "agents/adapter.hpp"

namespace okstra::agents {

/// Turns what a worker prints into entries, however it is cut into pieces. They are whole, not
/// blank, and free of control codes. A line that is no event of the agent's is kept as a notice.
class Transcript {
 public:
  /// Without an agent, each line is something that the worker says.
  explicit Transcript(const Adapter* agent) : agent_(agent) {}

  /// The entries that this piece completes.
  Entries feed(std::string_view piece);

  /// What was held back for want of a newline.
  Entries finish();

 private:
  void end_line();
  void take(const Entry& entry);
  void end_speech();
  void add(EntryKind kind, std::string_view text);

  const Adapter* agent_;
  std::string line_;
  std::string speech_;  ///< The fragments since their last newline.
  std::string last_said_;
  Entries entries_;
};

}  // namespace okstra::agents
