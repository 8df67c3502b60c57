#include "handoff/push.hpp"

#include <algorithm>

#include "gate/push_gate.hpp"
#include "git/refs.hpp"
#include "git/remotes.hpp"
#include "git/settings.hpp"
#include "handoff/repository_name.hpp"

namespace okstra::handoff {
namespace {

/// The remote that a base branch belongs to or follows, and its name there.
Destination upstream_of_base(const Config& config, const std::string& ref) {
  const auto remotes = config.subsections("remote");
  for (const auto& remote : remotes) {
    if (const auto prefix = tracking_ref(remote, ""); ref.starts_with(prefix)) {
      return {remote, ref.substr(prefix.size())};
    }
  }
  const std::string branch(git::branch_name(ref));
  const auto remote = config.get(fmt::format("branch.{}.remote", branch));
  const auto merge = config.get(fmt::format("branch.{}.merge", branch));
  if (remote && merge && contains(remotes, *remote)) {
    return {*remote, std::string(git::branch_name(*merge))};
  }
  return {"", branch};
}

std::string choose_remote(const Config& config, const std::string& asked,
                          const std::string& base_branch, const std::string& upstream) {
  const auto remotes = config.subsections("remote");
  if (auto named = asked.empty() ? git::setting_text(config, Setting::remote) : asked;
      !named.empty()) {
    if (!contains(remotes, named)) {
      throw misuse("there is no remote '{}'", named).hint("see them with: git remote -v");
    }
    return named;
  }
  for (const auto& key : {fmt::format("branch.{}.pushRemote", git::branch_name(base_branch)),
                          std::string("remote.pushDefault")}) {
    if (auto named = config.get(key).value_or(""); contains(remotes, named)) {
      return named;
    }
  }
  if (!upstream.empty() && (upstream != "upstream" || !contains(remotes, "origin"))) {
    return upstream;
  }
  if (remotes.size() == 1) {
    return remotes.front();
  }
  return contains(remotes, "origin") ? "origin" : "";
}

std::string default_branch_of(const Git& git, const std::string& remote) {
  if (remote.empty()) {
    return "";
  }
  const auto prefix = tracking_ref(remote, "");
  const auto head = git::symbolic_target(git, prefix + "HEAD").value_or("");
  return head.starts_with(prefix) ? head.substr(prefix.size()) : "";
}

/// Another remote has the base only where the names say that this one is a fork.
std::string remote_with_base(const Config& config, const std::string& remote,
                             const std::string& of_base_branch) {
  if (is_default_repository(config, remote)) {
    return remote;
  }
  if (contains(config.subsections("remote"), "upstream")) {
    return "upstream";
  }
  const bool is_push_remote = config.get("remote.pushDefault") == remote;
  return is_push_remote && !of_base_branch.empty() ? of_base_branch : remote;
}

/// `source` is the remote, or one of its URLs.
Oid fetch_tip(Workspace& workspace, const std::string& remote, const std::string& source,
              const std::string& branch) {
  const auto ref = git::branch_ref(branch);
  const auto require_ok = [&](const ProcessResult& result) {
    if (!result.ok()) {
      throw refusal("cannot fetch '{}' from '{}': git {}", branch, remote, result.describe())
          .with_details(last_lines(result.err, 20))
          .hint("mend that, and repeat this command");
    }
  };
  const auto listing = git::list_remote_refs(workspace.git(), source, ref);
  require_ok(listing);
  const auto lines = split(listing.out, '\n');
  const auto line =
      std::ranges::find_if(lines, [&](auto& one) { return one.ends_with('\t' + ref); });
  if (line == lines.end()) {
    return "";
  }
  const auto tracking = tracking_ref(remote, branch);
  if (const auto known = workspace.repository().find_commit(tracking);
      !known || !line->starts_with(known->id)) {
    require_ok(git::fetch_branch(workspace.git(), source, ref, tracking));
  }
  return workspace.commit(tracking).id;
}

void warn_of_unpushed_base(Session& session, const TaskState& state,
                           const Destination& destination) {
  auto& repository = session.workspace.repository();
  const auto theirs = repository.find_commit(destination.base_ref());
  if (!theirs) {
    return;
  }
  if (const auto extra = repository.history({state.approved().base}, {theirs->id});
      !extra.empty()) {
    session.user->warn(
        fmt::format("the request also brings {} from before the task, which '{}/{}' lacks",
                    counted(extra.size(), "commit"), destination.base_remote, destination.base));
  }
}

}  // namespace

std::string tracking_ref(std::string_view remote, std::string_view branch) {
  return fmt::format("refs/remotes/{}/{}", remote, branch);
}

Destination choose_destination(Workspace& workspace, const ledger::Approved& approval,
                               const std::string& remote, const std::string& base) {
  const auto& config = workspace.config();
  const auto upstream = upstream_of_base(config, approval.base_branch);
  Destination destination{choose_remote(config, remote, approval.base_branch, upstream.remote),
                          base.empty() ? upstream.base : base};
  destination.base_remote = remote_with_base(config, destination.remote, upstream.remote);
  if (destination.base.empty()) {
    destination.base = default_branch_of(workspace.git(), destination.remote);
  }
  if (!base.empty() && !git::is_valid_branch_name(workspace.git(), base)) {
    throw misuse("'--base {}' is not the name of a branch", base);
  }
  return destination;
}

void check_branch_name(Workspace& workspace, const Destination& destination,
                       const std::string& name) {
  if (!git::is_valid_branch_name(workspace.git(), name) || name.starts_with("refs/") ||
      name == "@") {
    throw misuse("'--branch {}' is not the name of a branch", name);
  }
  if (ledger::is_work_branch(workspace.location().common_dir, name)) {
    throw misuse("'{}' is among okstra's branches for work in progress", name)
        .hint("choose another name with --branch");
  }
  if (name == destination.base || name == default_branch_of(workspace.git(), destination.remote)) {
    throw refusal("'{}' is a base branch, and okstra never pushes to one", name)
        .hint("--branch names the request's own branch, and --base the one to merge it into");
  }
}

void require_remote(const Destination& destination) {
  if (destination.remote.empty()) {
    throw misuse("cannot tell which remote to publish to")
        .hint("name one with --remote, or add one: git remote add origin URL");
  }
}

void require_whole(const Destination& destination) {
  require_remote(destination);
  if (destination.base.empty()) {
    throw misuse("the plan was approved on no branch, so the pull request has no base")
        .hint("name one, as in: --base main");
  }
}

/// GitHub would refuse the request, but only after the work was pushed.
void check_base(Session& session, const Destination& destination) {
  if (fetch_tip(session.workspace, destination.base_remote, destination.base_remote,
                destination.base)
          .empty()) {
    throw refusal("'{}' has no branch '{}' to merge into, so nothing was pushed",
                  destination.base_remote, destination.base)
        .hint("push that branch first, or name another with --base");
  }
  warn_of_unpushed_base(session, session.task.load(), destination);
}

Oid fetch_pushed_tip(Workspace& workspace, const std::string& remote, const std::string& branch) {
  const bool goes_elsewhere =
      workspace.config().get(fmt::format("remote.{}.pushurl", remote)).has_value();
  return fetch_tip(workspace, remote,
                   goes_elsewhere ? git::push_url(workspace.git(), remote) : remote, branch);
}

void apply_push_gate(Workspace& workspace, const PullRequest& request) {
  gate::Ruling ruling;
  gate::judge_outgoing(workspace,
                       {.tip = request.commit,
                        .published = gate::published_tips(workspace),
                        .destination = git::branch_ref(request.branch)},
                       gate::UnknownTasks::pass, ruling);
  Strings objections;
  for (const auto& objection : ruling.objections) {
    append(objections, split(objection.transcript(), '\n'));
  }
  if (!objections.empty()) {
    throw refusal("the push gate refuses '{}', so nothing was pushed", request.branch)
        .with_details(objections);
  }
}

void push_request(Session& session, const Destination& destination, const PullRequest& request,
                  const Oid& replaced) {
  auto& workspace = session.workspace;
  const auto result = git::push_with_lease(workspace.git(), destination.remote, request.commit,
                                           git::branch_ref(request.branch), replaced);
  if (result.ok()) {
    session.user->tell(fmt::format("'{}' on '{}' is at {}", request.branch, destination.remote,
                                   git::abbreviated(request.commit)));
    return;
  }
  if (result.out.find("\t[rejected]") != std::string::npos) {
    throw moved_by_others(session.task, destination, request.branch);
  }
  auto error = refusal("cannot push '{}' to '{}'", request.branch, destination.remote);
  if (result.out.find("to create or update workflow") != std::string::npos) {
    error.hints.emplace_back(
        "a change to .github/workflows/ needs a token with the 'workflow' scope, or ssh");
  }
  throw std::move(error)
      .with_details(split(result.out + result.err, '\n'))
      .hint("mend that, and repeat this command");
}

Error moved_by_others(const Task& task, const Destination& destination, const std::string& branch) {
  return refusal("'{}' on '{}' has commits that the task lacks, so nothing was pushed", branch,
                 destination.remote)
      .hint("take them into the task: git okstra fix --from-pr --task {}", task.key().text())
      .hint("or open a new request from another branch, with --branch");
}

}  // namespace okstra::handoff
