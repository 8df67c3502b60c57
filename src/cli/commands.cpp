#include "cli/commands.hpp"

namespace okstra::cli {

std::vector<Command> all_commands() {
  // clang-format off
  return {
      init_command(),
      uninstall_command(),
      doctor_command(),
      validate_command(),
      plan_command(),
  };
  // clang-format on
}

}  // namespace okstra::cli
