#pragma once

#include "cli/parser.hpp"

namespace okstra::cli {

// Those that belong together share a file under commands/. `complete` is in completion.cpp.
Command init_command();
Command uninstall_command();
Command doctor_command();
Command demo_command();
Command plan_command();
Command import_command();
Command prove_command();
Command validate_command();
Command approve_command();
Command stage_command();
Command stage_start_command();
Command stage_test_command();
Command stage_done_command();
Command stage_release_command();
Command stage_widen_command();
Command stage_fix_command();
Command stage_path_command();
Command stage_drop_command();
Command stage_redo_command();
Command integrate_command();
Command verify_command();
Command clean_command();
Command brief_command();
Command run_command();
Command render_bundle_command();
Command do_command();
Command review_command();
Command review_save_command();
Command review_audit_command();
Command handoff_command();
Command update_command();
Command fix_command();
Command abandon_command();
Command diff_command();
Command status_command();
Command log_command();
Command logs_command();
Command stop_command();
Command view_command();
Command check_command();
Command sync_command();
Command mcp_command();
Command hook_command();
Command complete_command();

/// Every command, in the order of the help, a group before its subcommands.
std::vector<Listing> all_commands();

/// Waits that long. False if standard output is a pipe that has lost its reader.
bool is_still_read(std::chrono::milliseconds pause);

/// Shows the statuses again whenever they change: text on a terminal in place, and all else by
/// printing it again. It returns at a signal, or once nobody reads its output.
void watch_statuses(const Call& call, const app::StatusRequest& request);

}  // namespace okstra::cli
