#pragma once

#include "git/git.hpp"
#include "plan/plan.hpp"

namespace okstra::proof {

struct ProofRequest {
  Oid base;
  Strings commands;
  Strings old_commands;  ///< More that run old tests, and need not pass on the head.
  std::string setup;
  bool is_set_up = false;         ///< The checkout has had the setup, on the head.
  bool is_setup_guessed = false;  ///< Its failure then matters only if the tests fail.
  Strings test_globs;
  Strings unjudged;  ///< Changed paths that count as no test and no harness.
  std::vector<plan::TestChange> accepted;
  bool distrusts_unrun_tests = false;  ///< An edited test that no command runs counts as broken.
  /// The time in all, of which what the verdict leaves goes to the map of unnoticed places.
  std::chrono::seconds budget{};
};

}  // namespace okstra::proof
