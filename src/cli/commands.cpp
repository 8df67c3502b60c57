#include "cli/commands.hpp"

namespace okstra::cli {

std::vector<Command> all_commands() {
  // clang-format off
  return {
      init_command(),
      uninstall_command(),
      doctor_command(),
      demo_command(),
      validate_command(),
      plan_command(),
      approve_command(),
      stage_command(),
      stage_start_command(),
      stage_test_command(),
      stage_done_command(),
      stage_release_command(),
      stage_widen_command(),
      stage_fix_command(),
      stage_path_command(),
      integrate_command(),
      verify_command(),
      clean_command(),
      brief_command(),
      run_command(),
      render_bundle_command(),
      do_command(),
      review_command(),
      review_save_command(),
      review_audit_command(),
      handoff_command(),
      status_command(),
      log_command(),
      check_command(),
      sync_command(),
      hook_command(),
  };
  // clang-format on
}

}  // namespace okstra::cli
