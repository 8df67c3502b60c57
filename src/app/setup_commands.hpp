#pragma once

#include "agents/worker_choice.hpp"
#include "app/context.hpp"
#include "hooks/health.hpp"
#include "sandbox/choice.hpp"

namespace okstra::app {

struct InitRequest {
  std::string project_id;
  std::string ci_service;
  std::string ci_source;  ///< `URL#REF` of okstra's source, for the workflows.
  Strings agents;
};

struct Installed {
  Path hooks;
  Strings created;
  Strings notes;
};

Installed init(Context& context, const InitRequest& request);

struct Uninstalled {
  Strings notes;
};

Uninstalled uninstall(Context& context);

struct Diagnosis {
  std::vector<hooks::HookReport> worktrees;
  agents::WorkerList workers;
  Strings setting_problems;
  std::optional<sandbox::Choice> sandbox;  ///< For an agent. Nothing if the setting is bad.
};

Diagnosis doctor(Context& context);

struct DemoRequest {
  Path folder;  ///< Empty for a temporary one.
  std::string task_type = "implementation";
};

Strings demo_types();

/// Unpacks the demo, and returns the script that starts it.
Path prepare_demo(Context& context, const DemoRequest& request);

}  // namespace okstra::app
