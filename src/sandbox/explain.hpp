#pragma once

#include "sandbox/sandbox.hpp"

namespace okstra::sandbox {

// The system tells only the process what it has refused, so these go by that process's output.

/// The path that the last complaint of a read-only file system names, which is empty if it names
/// none. Nothing if there is no such complaint.
std::optional<std::string> refused_path(std::string_view output);

/// That the sandbox refused this write, and then how to allow it.
Strings explain_write(const Sandbox& sandbox, const std::string& path);

/// Hints for a command that has failed, if the sandbox seems to be why.
Strings explain_failure(const Sandbox& sandbox, Purpose purpose, std::string_view output);

}  // namespace okstra::sandbox
