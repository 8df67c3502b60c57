#include "git/committing.hpp"

#include <ranges>

#include "git/history.hpp"
#include "git/index_file.hpp"
#include "git/libgit2.hpp"
#include "util/regex.hpp"

namespace okstra::git {

namespace {

/// git's exit code does not say which step failed, and its trace does.
CommitResult attempt_traced(const Git& git, const Strings& arguments, const std::string& input) {
  static const Regex session(R"("sid":"[^"]*")");
  static const Regex started(R"re("event":"child_start".*"hook_name":"([^"]*)")re");
  static const Regex ended(R"("event":"child_exit".*"code":(-?\d+))");
  static const Regex reading(
      R"("event":"cmd_name".*"name":"(?:diff|show"|cat-file|grep|ls-files|status|checkout-index))");
  const TemporaryDirectory scratch;
  const auto file = fs::absolute(scratch.path()) / "trace";
  CommitResult result{git.with({{"GIT_TRACE2_EVENT", file}}).attempt(arguments, input)};
  const auto trace = result.ok() ? "" : read_if_present(file).value_or("");
  const auto own = session.find(trace);
  std::string running;
  for (const auto& line : split(trace, '\n')) {
    if (session.find(line) != own) {
      result.read_changes |= reading.occurs_in(line);
    } else if (const auto hook = started.find(line)) {
      running = hook->at(1);
    } else if (const auto end = ended.find(line)) {
      // git does not heed the exit code of a hook that runs after the event.
      if (end->at(1) != "0" && !running.empty() && !running.starts_with("post-")) {
        result.hook = running;
        result.hook_exit = std::stoi(end->at(1));
      }
      running.clear();
    }
  }
  return result;
}

void restore_stashes(const Git& git, const std::vector<ReflogEntry>& earlier) {
  if (earlier.empty()) {
    return;
  }
  const auto left = mapped(reflog(git, "refs/stash"), &ReflogEntry::commit);
  for (const auto& [commit, subject] : std::views::reverse(earlier)) {
    if (!contains(left, commit)) {
      git.run({"stash", "store", "--quiet", "--message=" + subject, commit});
    }
  }
}

CommitResult commit_with(const Git& git, Strings settings, const std::string& message) {
  append(settings,
         {"-c", "maintenance.auto=false", "commit", "--quiet", "--cleanup=whitespace", "--file=-"});
  return attempt_traced(git, settings, message);
}

}  // namespace

CommitResult commit_staged(const Git& git, const std::string& message) {
  return commit_with(git, {}, message);
}

CommitResult commit_without_refresh(const Git& git, const std::string& message) try {
  const TemporaryDirectory scratch;
  const auto marked = git.with_index(scratch.path() / "index");
  write_file(marked.index_file(), IndexFile(git.index_file()).with_all_assumed_unchanged(),
             FileKind::derived);
  // Preloading looks at marked files too.
  return commit_with(marked, {"-c", "core.preloadIndex=false"}, message);
} catch (const libgit2::Unable&) {
  return commit_staged(git, message);
}

CommitResult run_hook(const Git& git, const std::string& name, const Strings& arguments,
                      const Path& folder) {
  Strings all{"-C", folder, "hook", "run", "--ignore-missing", name, "--"};
  append(all, arguments);
  const auto stashes = reflog(git, "refs/stash");
  auto result = attempt_traced(git, all, "");
  restore_stashes(git, stashes);
  return result;
}

ProcessResult merge_into_work_tree(const Git& git, const Oid& commit, MergeEnd end,
                                   const std::string& message) {
  const bool commits = end == MergeEnd::committed;
  return git.attempt({"-c", "maintenance.auto=false", "merge", "--no-edit", "--no-autostash",
                      "--no-squash", commits ? "--ff" : "--no-ff",
                      commits ? "--commit" : "--no-commit", "--message=" + message, commit});
}

bool has_words(const Git& git, const std::string& message) {
  const auto above_diff = message.substr(0, message.find("------------------------ >8"));
  return !git.run({"stripspace", "--strip-comments"}, above_diff).empty();
}

std::string with_signoff(const Git& git, const std::string& message) {
  const auto ident = git.run({"var", "GIT_COMMITTER_IDENT"});
  return git.output(
      {"interpret-trailers", "--no-divider", "--if-exists=addIfDifferent", "--if-missing=add",
       "--trailer=Signed-off-by: " + ident.substr(0, ident.rfind('>') + 1)},
      std::string(trim(message)) + '\n');
}

std::string add_missing_trailers(const Git& git, const std::string& message,
                                 const Strings& trailers) {
  Strings arguments{"interpret-trailers", "--no-divider", "--if-exists=doNothing",
                    "--if-missing=add"};
  for (const auto& trailer : trailers) {
    arguments.push_back("--trailer=" + trailer);
  }
  return git.output(arguments, message);
}

}  // namespace okstra::git
