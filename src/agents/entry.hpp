#pragma once

#include <string>
#include <vector>

#include "text/value.hpp"
#include "util/names.hpp"

namespace okstra::agents {

enum class EntryKind {
  says,
  thinks,
  does,    ///< A call of a tool.
  sees,    ///< What a tool has reported.
  notice,  ///< From the CLI, and not from the model: a retry, an error.
};
inline constexpr auto entry_kind_names =
    names_of<EntryKind>("says", "thinks", "does", "sees", "notice");

/// One thing that a worker has said or done, in words for a person.
struct Entry {
  enum class Form {
    whole,
    fragment,  ///< It may end in the middle of a word, and the next fragment goes on from there.
    recap,     ///< It may only repeat what was said last.
  };

  EntryKind kind = EntryKind::says;
  std::string text;
  Form form = Form::whole;
  std::string call_id;  ///< Where an agent may tell of one call of a tool several times.

  bool operator==(const Entry&) const = default;
};

using Entries = std::vector<Entry>;

/// "Bash: make test", from the argument that tells the most.
Entry tool_call(std::string_view tool, const Value& arguments);

/// The last few lines of what a tool has reported.
Entry tool_report(std::string_view output, bool has_failed);

/// The end of a long absolute path, whose start is the same for all of a worktree.
std::string brief_path(const std::string& path);

}  // namespace okstra::agents
