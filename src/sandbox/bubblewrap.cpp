#include "sandbox/backend.hpp"

namespace okstra::sandbox {
namespace {

#ifdef __linux__
constexpr bool is_linux = true;
#else
constexpr bool is_linux = false;
#endif

constexpr std::string_view bubblewrap_program = "bwrap";

Strings mount_options(const Rule& rule) {
  const auto& source = rule.source.empty() ? rule.path : rule.source;
  switch (rule.access) {
    case Access::writable:
      return {"--dev-bind", source, rule.path};
    case Access::read_only:
      // Another stage's worktree may go at any moment.
      return {"--ro-bind-try", source, rule.path};
    case Access::hidden:
      break;
  }
  return fs::is_directory(rule.path) ? Strings{"--tmpfs", rule.path}
                                     : Strings{"--dev-bind", "/dev/null", rule.path};
}

class Bubblewrap : public Backend {
 public:
  [[nodiscard]] std::optional<Error> problem(const Host& host, Level level) const override {
    if (!is_linux) {
      return misuse("okstra has a sandbox only on Linux");
    }
    if (!host.find_program(bubblewrap_program)) {
      return misuse("'{}' is not on PATH", bubblewrap_program)
          .hint("install the package 'bubblewrap'");
    }
    const bool is_confined = level == Level::confine;
    auto arguments =
        prefix(host, {.rules = {{"/"}}, .has_network = !is_confined, .is_isolated = is_confined});
    append(arguments, shell_arguments(":"));
    const auto trial = host.run({.arguments = arguments, .directory = "/"});
    if (trial.ok()) {
      return std::nullopt;
    }
    return misuse("bubblewrap cannot run here: {}",
                  trim(trial.err).empty() ? "it " + trial.describe() : first_line(trial.err))
        .hint("it needs user namespaces, which a container or AppArmor may forbid");
  }

  /// --die-with-parent would kill the program as soon as SIGTERM has ended bwrap, before it has
  /// cleaned up. --new-session is not needed, since a job has no terminal.
  [[nodiscard]] Strings prefix(const Host& host, const Policy& policy) const override {
    // With its capabilities, root could undo the mounts.
    Strings words{host.find_program(bubblewrap_program).value_or(bubblewrap_program),
                  "--unshare-user-try", "--cap-drop", "ALL"};
    if (!policy.has_network) {
      words.emplace_back("--unshare-net");
    }
    Strings last;
    for (const auto& rule : policy.rules) {
      const auto options = mount_options(rule);
      append(words, options);
      if (rule.path == "/" && policy.is_isolated) {
        append(words, {"--unshare-pid", "--unshare-ipc", "--proc", "/proc", "--dev", "/dev"});
      } else if (options.front() == "--tmpfs") {
        append(last, {"--remount-ro", rule.path});  // Once the mounts inside it are made.
      }
    }
    append(words, last);
    words.emplace_back("--");
    return words;
  }
};

}  // namespace

const Backend& system_backend() {
  static const Bubblewrap bubblewrap;
  return bubblewrap;
}

}  // namespace okstra::sandbox
