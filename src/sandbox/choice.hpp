#pragma once

#include "git/git.hpp"
#include "sandbox/level.hpp"
#include "util/user.hpp"

namespace okstra::sandbox {

/// What the settings want, and whether this machine can give it.
struct Choice {
  Level wanted = Level::off;
  bool is_asked_for = false;  ///< By `okstra.sandbox`, and so for every author.
  std::optional<Error> problem;
};

/// The back end is tried once in a process for each level.
Choice examine_choice(const Config& config, Author author);

/// The level that applies. Where the default cannot be had, that is `off`; a level that was asked
/// for is refused.
Level choose_level(const Config& config, Author author);

/// Refuses likewise, or else warns of a default that cannot be had, once in a process.
void announce_level(const Config& config, Author author, EventSink& user);

}  // namespace okstra::sandbox
