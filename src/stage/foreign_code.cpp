#include "stage/foreign_code.hpp"

#include "document/project.hpp"
#include "plan/proposal.hpp"

namespace okstra {
namespace {

/// A place where programs will look for code.
struct Lead {
  std::string variable;
  Path folder;
};

/// The folders that an editable install names, by themselves or in quotes, in these files.
void add_editable_installs(const Path& site_packages, std::vector<Lead>& leads) {
  for (const auto& file : list_directory(site_packages)) {
    const bool is_link = file.extension() == ".pth" || file.extension() == ".egg-link" ||
                         file.filename().native().starts_with("__editable__");
    if (is_link && fs::is_regular_file(file)) {
      for (const auto& word : split_list(read_file(file), "\n'\"")) {
        leads.push_back({"VIRTUAL_ENV", word});
      }
    }
  }
}

std::vector<Lead> leads_in_environment() {
  std::vector<Lead> leads;
  if (const Path virtualenv = environment_value("VIRTUAL_ENV"); !virtualenv.empty()) {
    leads.push_back({"VIRTUAL_ENV", virtualenv});
    for (const auto& python : list_directory(virtualenv / "lib")) {
      add_editable_installs(python / "site-packages", leads);
    }
  }
  for (const char* variable : {"PYTHONPATH", "NODE_PATH", "PATH"}) {
    for (const auto& folder : split_list(environment_value(variable), ":")) {
      leads.push_back({variable, folder});
    }
  }
  // A relative one follows the commands into the worktree.
  std::erase_if(leads, [](const Lead& lead) { return lead.folder.is_relative(); });
  return leads;
}

bool is_in_a_checkout(Workspace& workspace, const Path& folder) {
  const auto holds_it = [&](const Worktree& other) { return is_within(folder, other.path); };
  // Few folders are in any repository at all, and a large plan has many worktrees to list.
  for (auto above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (std::error_code unreadable; fs::is_regular_file(above / ".git", unreadable) ||
                                    fs::exists(above / ".git/HEAD", unreadable)) {
      return std::ranges::any_of(workspace.repository().worktrees(), holds_it);
    }
  }
  return false;
}

std::string setup_for(const Lead& lead, const Path& worktree) {
  if (const auto setup = propose_environment(files_on_disk(worktree)).setup; !setup.empty()) {
    return shell_quote(setup);
  }
  const bool is_python = lead.variable == "VIRTUAL_ENV" || lead.variable == "PYTHONPATH";
  return is_python ? "'python3 -m venv .venv && .venv/bin/pip install -e .'" : "CMD";
}

}  // namespace

std::optional<std::string> foreign_code_warning(Workspace& workspace, const Path& worktree) {
  for (const auto& lead : leads_in_environment()) {
    std::error_code unreadable;
    const auto folder = fs::weakly_canonical(lead.folder, unreadable);
    if (!unreadable && !is_within(folder, worktree) && is_in_a_checkout(workspace, folder)) {
      return fmt::format(
          "{} leads to '{}', in another checkout of this repository, so the tests may run that "
          "checkout's code\nhint: give each worktree its own, and test with that: git okstra "
          "approve FILE --setup {}",
          lead.variable, folder.native(), setup_for(lead, worktree));
    }
  }
  return std::nullopt;
}

}  // namespace okstra
