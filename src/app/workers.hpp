#pragma once

#include <functional>
#include <optional>

#include "app/context.hpp"
#include "run/options.hpp"

namespace okstra::app {

/// The options with what the task remembers, and else the workers that it last had. Nothing if
/// there is no implementer, so that work done by hand never starts an agent unasked.
std::optional<run::RunOptions> with_implementer(Session& session, run::RunOptions options);

/// Any failure while workers are being driven.
struct RunFailure : Error {
  RunFailure(Error error, Strings lines) : Error(std::move(error)), hard_gate(std::move(lines)) {}
  Strings hard_gate;
};

/// Does the work between the events RunStarted and RunEnded, and throws its errors as RunFailure.
void drive(Context& context, const std::function<void()>& work);

}  // namespace okstra::app
