#pragma once

#include "ledger/state.hpp"

namespace okstra::review {

/// A sentence of Markdown on the sandbox in which workers had those stages and their fixes. Empty
/// if no row says.
std::string sandbox_sentence(const TaskState& state, const Strings& stages);

}  // namespace okstra::review
