#pragma once

#include "util/host.hpp"
#include "util/user.hpp"

namespace okstra::mcp {

/// Serves the tools on standard input and output, for the repository around the current folder.
/// When the input ends it stops the calls that still run, and returns once they are gone. What
/// they print on standard error goes to `log`.
void serve(const Host& host, const std::string& version, EventSink& log);

}  // namespace okstra::mcp
