#include "git/prepared_index.hpp"

#include "git/committing.hpp"
#include "git/sample.hpp"
#include "support/catch.hpp"

namespace okstra::git {
namespace {

constexpr auto two_folders = "mkdir -p d/e d.x; echo 1 >a; echo 1 >d/e/c; echo 1 >d.x/f";

TEST_CASE("a prepared index is what git would stage, and its tree is stored whole") {
  const std::string script =
      GENERATE("echo 22 >d/e/c; chmod +x a; ln -s a link", "rm -r d; echo 1 >d",
               "mkdir -p n/m; echo 1 >'n/m/a\tb\n'; echo 1 >'n/\"q\"'", "rm -r a d d.x",
               "echo '* text' >.gitattributes; printf 'x\\r\\n' >a",
               "git init -q s; git -C s commit -q --allow-empty -m 1",
               "git update-index --index-version 4; echo 22 >d.x/f");
  INFO(script);
  const Sample sample;
  sample.commit(two_folders);
  sample.sh(script);
  const auto before = read_file(sample.git.index_file());
  const PreparedIndex prepared(sample.git, find_unstaged(sample.git));
  CHECK(read_file(sample.git.index_file()) == before);
  sample.sh("git ls-tree -r " + prepared.tree());

  REQUIRE(prepared.install(sample.git));
  CHECK(sample.sh("git write-tree") == prepared.tree());
  CHECK(sample.sh("git add -A; git write-tree") == prepared.tree());
}

TEST_CASE("a prepared index replaces none that is locked or has been written since") {
  const std::string script = GENERATE(": >.git/index.lock", "sleep 0.02; git rm -q --cached a");
  const Sample sample;
  sample.commit(two_folders);
  sample.sh("echo 2 >new");
  const PreparedIndex prepared(sample.git, find_unstaged(sample.git));
  sample.sh(script);
  const auto before = sample.sh("git ls-files; ls .git");
  CHECK(!prepared.install(sample.git));
  CHECK(sample.sh("git ls-files; ls .git") == before);
}

TEST_CASE("a commit without a refresh has what is staged, and hides no edit afterwards") {
  const std::string version = GENERATE("2", "4");
  const Sample sample;
  sample.commit(two_folders);
  const auto tree = sample.sh("git update-index --index-version " + version +
                              "; echo 22 >d/e/c; git add d; echo 33 >a; git write-tree");
  REQUIRE(commit_without_refresh(sample.git, "Work").ok());
  CHECK(sample.sh("git log -1 --format='%T %s'") == tree + " Work");
  CHECK(sample.sh("git status --porcelain") == "M a");
}

}  // namespace
}  // namespace okstra::git
