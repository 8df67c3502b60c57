#pragma once

#include "app/do_flags.hpp"

namespace okstra::app {

/// What `do` is asked for, wherever that came from.
struct RequestText {
  TaskKey key;
  contracts::Brief brief;  ///< Its source material is the request, word for word.

  [[nodiscard]] const std::string& text() const { return brief.source_material; }
};

/// From the words, the file and the issue; with none of them, from the named task's brief or from
/// the user. It writes nothing.
RequestText read_request_text(Context& context, const DoRequest& request);

/// The first heading or else the first line, short enough for a stage's title.
std::string title_of_request(std::string_view text);

}  // namespace okstra::app
