#pragma once

#include "text/json_edit.hpp"

namespace okstra::agents {

/// Something that okstra adds to the text of an agent's settings. Blank settings count as having
/// no keys. Settings that it cannot read are refused by the name `source`.
struct SettingsEntry {
  std::string_view noun;
  /// Whether it is there already, in okstra's words or in the user's own.
  bool (*is_in)(std::string_view settings, std::string_view source);
  text::Insertion (*insertion)(std::string_view settings, std::string_view source);
  /// The settings less the entry, and less whatever held nothing else. Nothing if it is not there
  /// as okstra wrote it.
  std::optional<std::string> (*without)(std::string_view settings, std::string_view source);
};

}  // namespace okstra::agents
