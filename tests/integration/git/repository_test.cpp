#include "git/history.hpp"
#include "git/index.hpp"
#include "git/merge.hpp"
#include "git/patch.hpp"
#include "git/prepared_index.hpp"
#include "git/refs.hpp"
#include "git/sample.hpp"
#include "git/workspace.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace okstra::git {
namespace {

/// Both implementations, also where libgit2 is forced on a repository that it cannot open.
struct Backend {
  std::string name;
  std::string init_options;
};

Backend each_backend() {
  auto backend = GENERATE(Backend{"libgit2", ""}, Backend{"git", ""},
                          Backend{"libgit2", "--object-format=sha256"});
  UNSCOPED_INFO(backend.name << ' ' << backend.init_options);
  return backend;
}

Strings ids_of(const std::vector<Commit>& commits) {
  Strings ids;
  for (const auto& commit : commits) {
    ids.push_back(commit.id);
  }
  return ids;
}

TEST_CASE("commits and history read the same through each backend") {
  const auto backend = each_backend();
  const Sample sample(backend.init_options);
  const auto repository = sample.open(backend.name);
  CHECK(!repository->find_commit("HEAD"));
  const auto first = sample.commit("echo 1 >a");
  const auto second = sample.commit("git tag -a -m Tag v1; echo 2 >a");

  const auto head = repository->find_commit("refs/heads/main").value();
  CHECK(head.id == second);
  CHECK(head.tree == sample.sh("git rev-parse HEAD^{tree}"));
  CHECK(head.parents == Strings{first});
  CHECK(head.message == "Change\n");
  for (const auto& name : Strings{"v1", "HEAD~1", sample.sh("git rev-parse v1")}) {
    CHECK(repository->find_commit(name).value().id == first);
  }
  for (const auto& name :
       Strings{"", "--all", "^HEAD", "refs/heads/no", head.tree, std::string(first.size(), '1')}) {
    CHECK(!repository->find_commit(name));
  }
  CHECK(ids_of(repository->history({first, second}, {})) == Strings{second, first});
  CHECK(ids_of(repository->history({second}, {first})) == Strings{second});
  CHECK(repository->history({first}, {second}).empty());
  CHECK(repository->is_ancestor(first, second));
  CHECK(repository->is_ancestor(first, first));
  CHECK(!repository->is_ancestor(second, first));
  const auto silent = sample.sh("git commit-tree HEAD^{tree} -p HEAD </dev/null");
  CHECK(repository->find_commit(silent).value().message.empty());
}

TEST_CASE("trees read the same through each backend, whatever the names") {
  const auto backend = each_backend();
  const Sample sample(backend.init_options);
  const auto repository = sample.open(backend.name);
  const auto first = sample.commit(
      "mkdir -p d/e; printf 'x\\0y' >'d/e/한 \n*'; echo 1 >d.txt; echo 2 >./-f; echo 3 >g");
  const auto second = sample.commit(
      "git config diff.ignoreSubmodules all; chmod +x d.txt; rm g; mkdir g; mv ./-f g/h\n"
      "git clone -q . sub; git -C sub commit -q --allow-empty -m Sub");

  CHECK(repository->read_file(first, "./d/e/한 \n*") == std::string("x\0y", 3));
  for (const char* path : {"", "d", "d/", "no", "d.txt/x", "d*", "../d.txt", "/d.txt", "sub"}) {
    CHECK(!repository->read_file(second, path));
  }
  CHECK(repository->list_files(second, "") == Strings{"d.txt", "d/e/한 \n*", "g/h"});
  CHECK(repository->list_files(first, "d/") == Strings{"d/e/한 \n*"});
  CHECK(repository->list_files(first, "g").empty());
  CHECK(repository->changed_paths(first, second) == Strings{"-f", "d.txt", "g", "g/h", "sub"});
  CHECK(repository->changed_paths(sample.git.run({"hash-object", "-t", "tree", "--stdin"}), first)
            .size() == 4);

  sample.sh("rm -f .git/objects/$(git rev-parse HEAD:d/e | sed 's|..|&/|')");
  CHECK(!failure_of([&] { sample.open(backend.name)->read_file(first, "d/e/x"); }).empty());
}

TEST_CASE("a ref moves only from where it is expected") {
  const auto backend = each_backend();
  const Sample sample(backend.init_options);
  const auto repository = sample.open(backend.name);
  const auto first = sample.commit("");
  const auto second = sample.commit("");
  const std::string name = "refs/okstra/heads/a";

  repository->set_ref(name, first, "");
  CHECK(!failure_of([&] { repository->set_ref(name, second, ""); }).empty());
  CHECK(!failure_of([&] { repository->set_ref(name, second, second); }).empty());
  CHECK(repository->find_commit(name).value().id == first);
  repository->set_ref(name, second, first);
  CHECK(repository->find_commit(name).value().id == second);
  CHECK(repository->refs("refs/okstra/").at(0).target == second);
  CHECK(!failure_of([&] { repository->delete_ref(name, first); }).empty());
  repository->delete_ref(name, second);
  CHECK(repository->refs("refs/okstra/").empty());
}

TEST_CASE("the local refs are the branches, the tags and the stash, packed or loose") {
  const auto backend = each_backend();
  const Sample sample(backend.init_options);
  const auto head = sample.commit("echo 1 >a");
  sample.sh(
      "git branch -M main; git branch x/packed; git tag -a -m Note v1; git pack-refs --all\n"
      "git symbolic-ref refs/heads/alias refs/heads/main; git update-ref refs/okstra/other HEAD\n"
      "echo 2 >a; git stash -q");
  CHECK(sample.open(backend.name)->local_refs() ==
        std::map<std::string, Oid>{{"refs/heads/alias", head},
                                   {"refs/heads/main", head},
                                   {"refs/heads/x/packed", head},
                                   {"refs/stash", sample.sh("git rev-parse stash")},
                                   {"refs/tags/v1", sample.sh("git rev-parse v1")}});
}

TEST_CASE("worktrees are added, filled, listed and forgotten") {
  const auto backend = each_backend();
  const Sample sample(backend.init_options);
  const auto repository = sample.open(backend.name);
  const auto head = sample.commit("echo 1 >a; echo 2 >b");
  repository->set_ref("refs/heads/okstra/s", head, "");
  const auto path = sample.scratch.path() / "x/stage-1";
  const auto added = repository->add_worktree(path, "okstra/s", head);
  const auto add_again_and_fill = [&] {
    CHECK(repository->add_worktree(path, "okstra/s", head).git_dir == added.git_dir);
    check_out(Git::at(test_host(), path));
    CHECK(read_file(path / "a") == "1\n");
    CHECK(uncommitted_paths(Git::at(test_host(), path)).empty());
    CHECK(list_directory(added.git_dir.parent_path()).size() == 1);
  };
  CHECK(Git::at(test_host(), path).location().git_dir == added.git_dir);
  CHECK(!fs::exists(path / "a"));

  SECTION("after a crash that left any one file unwritten") {
    for (const auto& file : {added.git_dir / "HEAD", added.git_dir / "gitdir",
                             added.git_dir / "commondir", path / ".git"}) {
      write_file(file, "", FileKind::derived);
      repository->add_worktree(path, "okstra/s", head);
      CHECK(current_branch(Git::at(test_host(), path)) == "okstra/s");
    }
    add_again_and_fill();
  }
  SECTION("after a crash while filling, and after the folder was deleted") {
    write_file(path / "a", "");
    write_file(added.git_dir / "index.lock", "");
    add_again_and_fill();
    fs::remove_all(path);
    sample.sh("git worktree prune");
    CHECK(repository->worktrees().size() == 2);
    add_again_and_fill();
  }
  SECTION("without harm to anyone's files") {
    check_out(Git::at(test_host(), path));
    write_file(path / "a", "edited");
    check_out(Git::at(test_host(), path));
    CHECK(mentions(failure_of([&] { repository->add_worktree(path, "", head); }), "is there"));
    CHECK(mentions(failure_of([&] { repository->add_worktree(path / "y", "main", head); }),
                   "is checked out"));
    repository->forget_worktree(added);
    CHECK(read_file(path / "a") == "edited");
    CHECK(repository->worktrees().size() == 1);
  }
  SECTION("beside a detached one of the same name, seen from there") {
    const auto other = repository->add_worktree(sample.scratch.path() / "y/stage-1", "", head);
    const auto git = Git::at(test_host(), other.path);
    const auto all = open_repository(git, Config(git))->worktrees();
    REQUIRE(all.size() == 3);
    CHECK(all[0].path == sample.top);
    CHECK(all[0].branch == "main");
    CHECK(all[1].branch + all[2].branch == "okstra/s");
    CHECK(!current_branch(git));
  }
}

TEST_CASE("shallow, sparse and bare repositories are handled") {
  const Sample sample;
  sample.commit("mkdir in out; echo 1 >in/a; echo 2 >out/b");
  const auto head = sample.commit("");
  sample.sh(
      "git clone -q --depth 1 \"file://$PWD\" ../clone; git clone -q --bare . ../bare\n"
      "cd ../clone; git sparse-checkout set --sparse-index in; git branch s");
  const auto git = Git::at(test_host(), sample.scratch.path() / "clone");
  const auto repository = open_repository(git, Config(git));
  CHECK(ids_of(repository->history({head}, {})) == Strings{head});
  const auto stage =
      Git::at(test_host(), repository->add_worktree(sample.scratch.path() / "s", "s", head).path);
  check_out(stage);
  CHECK(fs::exists(stage.location().top / "in/a"));
  CHECK(fs::exists(stage.location().top / "out"));
  CHECK(content_tree(stage, {}) == repository->find_commit(head).value().tree);
  CHECK(Staged(stage).files().read("out/b") == "2\n");

  const auto bare = Git::at(test_host(), sample.scratch.path() / "bare");
  CHECK(bare.location().top.empty());
  const auto linked =
      Git::at(test_host(), open_repository(bare, Config(bare))
                               ->add_worktree(sample.scratch.path() / "l", "main", head)
                               .path);
  CHECK(open_repository(linked, Config(linked))->worktrees().size() == 1);
}

TEST_CASE("worktrees work in partial clones, and in layouts that only a newer git has") {
  // A git that does not know a setting makes an ordinary clone.
  const std::string clone = GENERATE(
      "git clone --filter=blob:none", "GIT_DEFAULT_REF_FORMAT=reftable git clone",
      "git clone -c worktree.useRelativePaths=true", "git clone -c feature.manyFiles=true");
  INFO(clone);
  const Sample sample;
  const auto old = sample.commit("git config uploadpack.allowFilter true; echo 1 >a");
  sample.commit("echo 2 >a");
  sample.sh(clone + " -q \"file://$PWD\" ../clone");
  const auto git = Git::at(test_host(), sample.scratch.path() / "clone");
  const auto repository = open_repository(git, Config(git));
  CHECK(repository->read_file(old, "a") == "1\n");
  repository->set_ref("refs/heads/s", old, "");
  const auto added = repository->add_worktree(sample.scratch.path() / "w/s", "s", old);
  check_out(Git::at(test_host(), added.path));
  CHECK(read_file(added.path / "a") == "1\n");
  CHECK(repository->worktrees().at(1).path == added.path);
  CHECK(repository->worktrees().at(1).branch == "s");
}

TEST_CASE("merges name their conflicts and obey merge drivers") {
  const Sample sample;
  const auto base = sample.commit("echo 0 >a");
  const auto ours = sample.commit("echo 1 >a");
  const auto theirs = sample.commit("git checkout -q -b side HEAD~1; echo 2 >a");
  CHECK(merge_trees(sample.git, ours, theirs).conflicts == Strings{"a"});
  sample.sh("echo 'a merge=union' >.git/info/attributes");
  const auto merged = merge_trees(sample.git, ours, theirs);
  CHECK(merged.conflicts.empty());
  CHECK(sample.open()->read_file(merged.tree, "a") == "1\n2\n");
  for (const char* backend : {"libgit2", "git"}) {
    const auto repository = sample.open(backend);
    CHECK(repository->independent_commits({theirs, base, ours, theirs}) == Strings{theirs, ours});
    CHECK(repository->independent_commits({base, ours, theirs}) == Strings{ours, theirs});
  }

  sample.sh("git merge -q --no-edit main");
  CHECK(commits_made_on(sample.git, "side") == Strings{sample.sh("git rev-parse HEAD"), theirs});
  CHECK(commits_made_on(sample.git, "none").empty());

  sample.sh("git config commit.gpgSign true; git config gpg.program false");
  CHECK(!commit_tree(sample.git, merged.tree, {ours}, "M", Authorship::scratch).empty());
  CHECK(mentions(failure_of([&] {
                   commit_tree(sample.git, merged.tree, {}, "M",
                               users_authorship(Config(sample.git)));
                 }),
                 "gpg"));
}

TEST_CASE("work counts as merged however it got there") {
  const auto [script, merged] = GENERATE(table<std::string, bool>({
      {"", false},
      {"git cherry-pick side~1", false},
      {"git merge --no-edit side", true},
      {"git merge --squash side", true},
      {"git merge --squash side; git commit -m Squash; echo later >a", true},
      {"git cherry-pick side~1 side; echo later >a", true},
      {"git merge --squash side; echo 1 >d; git add d; git commit -m Squash; echo later >a", true},
      {"git merge --squash side; git commit -m Squash; git rm -q b; echo later >a", true},
      {"git mv a moved; git commit -m Move; git merge --squash side; git commit -m Squash;"
       "echo later >moved",
       true},
      {"git cherry-pick side~1; echo later >a; git commit -am Edit; git cherry-pick side", true},
      {"git checkout side -- a; git commit -m Part; echo other >b", false},
      {"git cherry-pick side~1; echo ' 1' >b", false},
  }));
  const Sample sample;
  sample.commit("seq 30 >a");
  sample.commit("git checkout -q -b side; echo 1 >>a");
  const auto tip = sample.commit("echo 1 >b");
  sample.commit("git checkout -q main; echo 1 >c");
  const auto target = sample.commit("{ :\n" + script + "\n} >/dev/null");
  INFO(script);
  CHECK(is_merged(sample.git, *sample.open(), tip, target) == merged);
  CHECK(is_merged(sample.git, *sample.open("git"), tip, target) == merged);
}

TEST_CASE("files that only happen to be alike are no squash") {
  const Sample sample;
  sample.commit("seq 30 >a");
  sample.commit("git branch old; seq 31 >a");
  sample.commit("git checkout -q old; echo 1 >b");
  const std::string work = GENERATE("seq 30 >a", "chmod +x a", "git rm -q a");
  const auto tip = sample.commit("git checkout -q -b work main; " + work);
  const auto target =
      sample.commit("git checkout -q main; git merge -q --no-edit old >/dev/null; git mv a moved");
  INFO(work);
  CHECK(!sample.open()->find_exact_squash(tip, target));
}

TEST_CASE("a branch that is absent is no commit, whatever lies at or above its name") {
  const auto backend = each_backend();
  const Sample sample(backend.init_options);
  const auto repository = sample.open(backend.name);
  const auto head = sample.commit("");
  sample.sh("git branch a/b");
  for (const char* script : {"true", "git pack-refs --all"}) {
    sample.sh(script);
    CHECK(repository->find_commit("refs/heads/a/b").value().id == head);
    for (const char* absent : {"refs/heads/a", "refs/heads/a/b/c", "refs/heads/c"}) {
      CHECK(!repository->find_commit(absent));
    }
  }
}

TEST_CASE("git takes a new worktree for one of its own") {
  const auto backend = each_backend();
  const Sample sample(backend.init_options);
  const auto head = sample.commit("echo 1 >a");
  sample.sh("git branch s");
  const std::string branch = GENERATE("s", "");
  const auto added =
      sample.open(backend.name)->add_worktree(sample.scratch.path() / "w", branch, head);
  check_out(Git::at(test_host(), added.path));
  CHECK(mentions(sample.sh("git worktree prune; git worktree list --porcelain"),
                 fmt::format("worktree {}\nHEAD {}\n{}\nlocked", added.path.native(), head,
                             branch.empty() ? "detached" : "branch refs/heads/s")));
  CHECK(sample.sh("git worktree repair 2>&1; git fsck --no-progress 2>&1").empty());
  sample.sh("git -C ../w commit -q --allow-empty -m More; git worktree unlock ../w");
  sample.sh("git worktree move ../w ../moved; git worktree remove ../moved");
  CHECK(sample.open()->worktrees().size() == 1);
}

TEST_CASE("patches that are made together are those that git makes one by one") {
  const auto backend = each_backend();
  const Sample sample(backend.init_options);
  const auto first = sample.commit("seq 20 >a; printf 'x\\r\\n' >b");
  const auto second = sample.commit(R"(git mv a 'c d'; printf 'y\r\nz' >b; printf '\0' >e)");
  // A line of a file that looks like the heading of an answer.
  const auto third = sample.commit("git rev-parse HEAD~1^{tree} HEAD^{tree} | xargs >f");
  const std::vector<Change> changes{{first, second, {}}, {second, third, {"f"}},
                                    {third, third, {}},  {first, third, {"b"}},
                                    {first, second, {}}, {third, first, {}}};
  Strings wanted;
  for (const auto& [from, to, paths] : changes) {
    Strings arguments{"diff-tree", "-p", "-M", from, to, "--"};
    append(arguments, paths);
    wanted.push_back(sample.git.output(arguments));
  }
  CHECK(mentions(wanted[0], "rename to c d"));
  CHECK(patches_of(sample.git, *sample.open(backend.name), changes) == wanted);
}

}  // namespace
}  // namespace okstra::git
