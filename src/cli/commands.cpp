#include "cli/commands.hpp"

namespace okstra::cli {

std::vector<Listing> all_commands() {
  using enum Section;
  // clang-format off
  return {
      {"do", do_command},
      {"status", status_command},
      {"logs", logs_command},
      {"stop", stop_command},
      {"diff", diff_command},
      {"view", view_command},
      {"fix", fix_command},
      {"prove", prove_command},
      {"handoff", handoff_command},

      {"brief", brief_command, plans},
      {"plan", plan_command, plans},
      {"import", import_command, plans},
      {"approve", approve_command, plans},
      {"run", run_command, plans},
      {"stage", stage_command, plans},
      {"stage start", stage_start_command},
      {"stage test", stage_test_command},
      {"stage done", stage_done_command},
      {"stage release", stage_release_command},
      {"stage widen", stage_widen_command},
      {"stage fix", stage_fix_command},
      {"stage path", stage_path_command},
      {"stage drop", stage_drop_command},
      {"stage redo", stage_redo_command},

      {"review", review_command, results},
      {"review save", review_save_command},
      {"review audit", review_audit_command},
      {"integrate", integrate_command, results},
      {"verify", verify_command, results},
      {"update", update_command, results},
      {"abandon", abandon_command, results},
      {"clean", clean_command, results},
      {"log", log_command, results},
      {"sync", sync_command, results},

      {"init", init_command, setting_up},
      {"demo", demo_command, setting_up},
      {"doctor", doctor_command, setting_up},
      {"uninstall", uninstall_command, setting_up},

      {"check", check_command, plumbing},
      {"validate", validate_command, plumbing},
      {"render-bundle", render_bundle_command, plumbing},
      {"mcp", mcp_command, plumbing},
      {"hook", hook_command, plumbing},
      {"complete", complete_command, plumbing},
  };
  // clang-format on
}

}  // namespace okstra::cli
