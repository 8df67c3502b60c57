#pragma once

#include <cstdint>
#include <string>

#include "util/host.hpp"

namespace okstra::handoff {

struct Issue {
  std::string url;
  std::string title;
  std::string body;
  bool is_open = true;
};

/// The 12 of "12", "#12" or an issue's URL. An error for anything else.
std::int64_t issue_number(const std::string& name);

/// Asks `gh`, which finds the repository from the folder unless the name is a URL.
Issue read_issue(const Host& host, const Path& directory, const std::string& name);

}  // namespace okstra::handoff
