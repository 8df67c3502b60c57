#include "git/index.hpp"

#include <random>

#include "git/prepared_index.hpp"
#include "git/refs.hpp"
#include "git/sample.hpp"
#include "git/surroundings.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace okstra::git {
namespace {

TEST_CASE("git's relative variables keep their meaning here, and are dropped elsewhere") {
  const Sample sample;
  const Sample other;
  sample.sh("mkdir d; echo 1 >d/a; GIT_INDEX_FILE=.git/next git add d/a");
  const ProcessState hook(sample.top / "d", {{"GIT_DIR", "../.git"},
                                             {"GIT_WORK_TREE", ".."},
                                             {"GIT_INDEX_FILE", ".git/next"},
                                             {"GIT_AUTHOR_NAME", "Inherited"},
                                             {"GIT_CONFIG_PARAMETERS", "'okstra.x=1'"}});
  CHECK(Git::here(test_host()).location().top == sample.top);
  CHECK(staged_paths(Git::here(test_host())) == Strings{"d/a"});
  const auto elsewhere = Git::at(test_host(), other.top);
  CHECK(elsewhere.location().git_dir == other.top / ".git");
  CHECK(Config(elsewhere).get("okstra.x") == "1");
  CHECK(elsewhere.run({"var", "GIT_AUTHOR_IDENT"}).starts_with("Test"));
  for (const auto& name : split(elsewhere.run({"rev-parse", "--local-env-vars"}), '\n')) {
    CHECK(without_repository_variables(test_host()).contains(name));
  }
}

TEST_CASE("a commit keeps the user's author, and its hooks get none of our settings") {
  const Sample sample;
  write_file(sample.top / ".git/hooks/pre-commit", "#!/bin/sh\nenv >seen\n", FileKind::executable);
  const ProcessState user(sample.top, {{"GIT_AUTHOR_NAME", "Chosen"}});
  Git::at(test_host(), sample.top).run({"-c", "a.b=c", "commit", "--allow-empty", "-m", "M"});
  const auto seen = read_file(sample.top / "seen");
  CHECK(mentions(seen, "GIT_AUTHOR_NAME=Chosen"));
  CHECK(!mentions(seen, "PATHSPECS"));
  CHECK(!mentions(seen, "OPTIONAL_LOCKS"));
}

TEST_CASE("a folder outside any repository is refused by name") {
  const TemporaryDirectory folder;
  CHECK(mentions(failure_of([&] { Git::at(test_host(), folder.path()); }),
                 "is not in a git repository"));
}

TEST_CASE("configuration is read as git reads it") {
  const Sample sample;
  sample.sh(
      "printf '[okstra]\\nbare\\njobs = x\\n[Okstra \"worker.A.b\"]\\nCmd = 1\\ncmd = 2\\n' "
      ">>.git/config");
  const Config config(sample.git);
  CHECK(config.all("OKSTRA.worker.A.b.CMD") == Strings{"1", "2"});
  CHECK(!config.get("okstra.worker.a.b.cmd"));
  CHECK(config.subsections("okstra.worker") == Strings{"A.b"});
  CHECK(config.flag("okstra.bare"));
  CHECK(config.positive("okstra.worker.A.b.cmd", 9) == 2);
  CHECK(mentions(failure_of([&] { (void)config.positive("okstra.jobs", 4); }), "okstra.jobs"));
}

TEST_CASE("staged files are the index's, not the work tree's") {
  const Sample sample;
  sample.sh(
      "mkdir d .okstra; echo staged >'d/a\n*'; echo {} >.okstra/project.json; : >empty\n"
      "git add .; echo edited >'d/a\n*'; echo 1 >d/intended; git add -N d/intended");
  const auto files = Staged(sample.git).files();
  CHECK(files.read("d/a\n*") == "staged\n");
  CHECK(files.read(".okstra/project.json") == "{}\n");
  CHECK(files.read("empty") == "");
  for (const char* path :
       {".project-docs/okstra/project.json", "d", "d/intended", "../x", "n\no"}) {
    CHECK(!files.read(path));
  }
  CHECK(files.list("d") == Strings{"d/a\n*"});
  CHECK(files.list("") == staged_paths(sample.git));
  CHECK(staged_tree(sample.git) == sample.sh("git write-tree"));
}

TEST_CASE("the content tree sees every edit, and is what staging gives") {
  const std::string script = GENERATE(
      "echo 2 >a", "git update-index --assume-unchanged a; echo 2 >a",
      "git update-index --skip-worktree a; echo 2 >a", "git update-index --split-index; echo 2 >a",
      "git config status.showUntrackedFiles no; git rm -q --cached a; echo 2 >a",
      "git checkout -q -b s; echo 3 >a; git commit -qam 3; git checkout -q main\n"
      "echo 4 >a; git commit -qam 4; git merge s || echo 2 >a");
  INFO(script);
  const Sample sample;
  sample.commit("echo 1 >a");
  sample.sh(script);
  const auto index = read_file(sample.git.index_file());
  const auto unstaged = find_unstaged(sample.git);

  CHECK(uncommitted_paths(sample.git) == Strings{"a"});
  sample.sh("echo 1 >by-product");
  const auto tree = content_tree(sample.git, unstaged);
  CHECK(read_file(sample.git.index_file()) == index);
  CHECK(sample.open()->read_file(tree, "a") == "2\n");
  CHECK(sample.open()->list_files(tree, "") == Strings{"a"});
  stage_changes(sample.git, unstaged);
  CHECK(staged_tree(sample.git) == tree);
}

TEST_CASE("the content tree is stored, whether it is new or known") {
  const Sample sample;
  sample.commit("mkdir d; echo 1 >d/a");
  for (const std::string text : {"1", "2", "2", "1"}) {
    sample.sh("echo " + text + " >d/a");
    CHECK(sample.sh("git cat-file blob " + content_tree(sample.git, find_unstaged(sample.git)) +
                    ":d/a") == text);
  }
}

TEST_CASE("after any changes, the content tree is the one that `git add --all` gives") {
  const Strings changes{"echo 9 >$f",
                        "echo longer >$f",
                        "printf '1\\r\\n' >$f",
                        "touch $f",
                        "chmod +x $f",
                        "rm -rf $f",
                        "rm -rf $f; mkdir $f; echo 1 >$f/new",
                        "rm -rf $f; echo 1 >$f",
                        "rm -rf $f; ln -s e $f",
                        "mv $f moved; ln -s moved $f",
                        "mv $f moved; ln -s moved $f; echo /$f >.git/info/exclude",
                        "rm -rf $f; git init -q $f; git -C $f commit -q --allow-empty -m Own",
                        "git add $f",
                        "git add -N $f",
                        "git rm -rq --cached $f",
                        "git -C sub commit -q --allow-empty -m More"};
  const Strings files{"a", "d", "d/a", "e/a", "link", "new"};
  const Sample sample;
  sample.commit(
      "mkdir d e; echo 1 >a; echo 2 >d/a; echo 3 >e/a; ln -s a link; echo '* text' "
      ">.gitattributes\n"
      "git init -q sub; git -C sub commit -q --allow-empty -m Sub");
  std::mt19937 random(1);
  // Each change comes first once for each file, and up to two others follow it.
  for (std::size_t round = 0; round < changes.size() * files.size(); ++round) {
    std::string script =
        ": >.git/info/exclude; rm -rf a d e link new; git reset -q --hard; git clean -qffd\n";
    const auto add = [&](std::size_t choice) {
      script += fmt::format("(f={}; {}) || :\n", files[choice % files.size()],
                            changes[choice / files.size() % changes.size()]);
    };
    add(round);
    for (auto left = random() % 3; left > 0; --left) {
      add(random());
    }
    CAPTURE(script);
    sample.sh(script);
    const auto tree = content_tree(sample.git, find_unstaged(sample.git));
    REQUIRE(tree == sample.sh("git add --all; git write-tree"));
  }
}

TEST_CASE("merges and rebases under way are noticed") {
  const Sample sample;
  sample.commit("echo 0 >a");
  const auto main = sample.commit("echo 1 >a");
  sample.commit("git checkout -q -b side HEAD~1; echo 2 >a");
  CHECK(!rebased_branch(sample.git));
  sample.sh("git merge main || :");
  CHECK(merge_heads(sample.git) == Strings{main});
  sample.sh("git merge --abort; git rebase main || :");
  CHECK(rebased_branch(sample.git) == "side");
}

TEST_CASE("a new worktree gets its submodules and the included ignored files") {
  const Sample sample;
  const auto head = sample.commit(
      "git init -q ../sub; git -C ../sub commit -q --allow-empty -m Sub\n"
      "git -c protocol.file.allow=always submodule -q add ../sub\n"
      "printf '.env\\nbulk\\n' >.gitignore; printf '.env\\nloose\\n' >.worktreeinclude");
  sample.sh("touch .env bulk loose");
  const auto path = sample.open()->add_worktree(sample.scratch.path() / "w", "", head).path;
  const ProcessState local(path, {{"GIT_ALLOW_PROTOCOL", "file"}});
  check_out(Git::at(test_host(), path));
  CHECK(copy_included_files(sample.git, path) == Strings{".env"});
  CHECK(copy_included_files(sample.git, path).empty());
  sample.sh(
      "cd ../w; git config submodule.sub.ignore all\n"
      "git -C sub config status.showUntrackedFiles no; touch sub/new");
  CHECK(uncommitted_paths(Git::at(test_host(), path)) == Strings{"sub"});
}

}  // namespace
}  // namespace okstra::git
