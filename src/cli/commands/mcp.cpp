#include "cli/commands.hpp"
#include "mcp/call_process.hpp"
#include "mcp/server.hpp"

namespace okstra::cli {
namespace {

Exit serve_tools(const Call& call) {
  const auto& host = call.context.host();
  if (!call.context.project_root().empty()) {
    const auto& location = call.context.git().location();
    fs::current_path(location.top.empty() ? location.git_dir : location.top);
  }
  if (call.given.contains("--call")) {
    mcp::answer_one_call(host);
    return Exit::done;
  }
  if (call.terminal.can_answer()) {
    call.out.tell("waiting for a client of the Model Context Protocol; Ctrl-D ends this");
  }
  mcp::serve(host, OKSTRA_VERSION, call.terminal);
  return Exit::done;
}

}  // namespace

Command mcp_command() {
  return {.summary = "Serve status, prove, diff and stage as tools to an agent",
          .example = "git okstra mcp",
          .parameters = {project_root_option(),
                         {"--call", "Answer one call; the server uses this itself"}},
          .run = serve_tools};
}

}  // namespace okstra::cli
