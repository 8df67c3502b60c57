#include "prompts/overrides.hpp"

#include <algorithm>

#include "contracts/keys.hpp"
#include "text/encoding.hpp"
#include "util/assets.hpp"

namespace okstra::prompts {
namespace {

constexpr std::string_view role_values = "TASK WORKTREE CONTEXT TEST_COMMAND DIRECTIVE SETBACK ";

struct RunTemplate {
  std::string_view name;
  std::string more_values;  ///< What it is given, if the built-in one may not use it all.
};

std::vector<RunTemplate> run_templates() {
  const std::string role(role_values);
  const auto reviewer = role + "INPUT LANGUAGE BLOCKS PASSING BUDGET LAST SPEC_REPORTS";
  return {{"prompts/launch-implementation.md", role},
          {"prompts/parts/stage-background.md"},
          {"prompts/roles/code-reviewer.md", reviewer},
          {"prompts/roles/combined-reviewer.md", reviewer},
          {"prompts/roles/debugger.md", role},
          {"prompts/roles/implementer.md", role},
          {"prompts/roles/spec-reviewer.md", reviewer},
          {"templates/context/review-stage.md"},
          {"templates/context/review.md"},
          {"templates/context/specops-stage.md"},
          {"templates/context/stage.md"},
          {"templates/context/test.sh.in"},
          {"templates/record/auto-state.md"},
          {"templates/record/implementing.md"},
          {"templates/reports/implementation-result.md"},
          {"templates/stage-pull-request.md"}};
}

/// The built-in file of the same name, else the nearest.
std::string nearest_asset(const std::string& name) {
  const auto all = mapped(all_assets(), [](const Asset& one) { return std::string(one.name); });
  const auto namesakes =
      filtered(all, [&](const auto& one) { return Path(one).filename() == Path(name).filename(); });
  return namesakes.size() == 1 ? namesakes.front() : nearest(name, all);
}

}  // namespace

void check_run_templates(const TemplateEngine& templates) {
  for (const auto& [name, more_values] : run_templates()) {
    templates.check(name, split_list(more_values, " "));
  }
}

Diagnostics unused_overrides(const Path& top, const contracts::Project& project) {
  const auto files = files_on_disk(top);
  auto paths = files.list(project.root + "/prompts");
  append(paths, files.list(project.root + "/templates"));
  const auto texts = mapped(paths, [&](const auto& path) {
    return text::as_utf8(text::read_document_bytes(top / path));
  });
  Diagnostics warnings;
  for (const auto& path : paths) {
    const auto name = path.substr(project.root.size() + 1);
    const auto own_name = Path(path).filename().native();
    const auto includes_it = [&](const std::string& text) {
      return text.find(own_name) != std::string::npos;
    };
    if (!find_asset(name) && !own_name.starts_with('.') && own_name != "README.md" &&
        !project.pr_template_path.ends_with(name) && std::ranges::none_of(texts, includes_it)) {
      const auto meant = nearest_asset(name);
      Reporter(path, warnings)
          .warning(1, "override",
                   "this replaces no built-in file, so it is not used" +
                       contracts::suggestion(meant.empty() ? "" : project.root + '/' + meant));
    }
  }
  return warnings;
}

}  // namespace okstra::prompts
