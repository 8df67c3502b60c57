#include "git/work_tree_scan.hpp"

#include "git/full_status.hpp"
#include "git/index.hpp"
#include "git/prepared_index.hpp"
#include "git/sample.hpp"
#include "support/catch.hpp"

namespace okstra::git {
namespace {

/// The pause leaves the files older than the index, which then vouches for them.
constexpr auto project =
    "mkdir -p d/e d.x; echo 1 >a; echo 1 >d/b; echo 1 >d/e/c; echo 1 >d.x/f; : >empty\n"
    "ln -s a link; printf '*.o\\nbuild/\\n' >.gitignore; sleep 0.02";

Strings lines_of_status(const Git& git) {
  return mapped(read_full_status(git).entries, [](const StatusEntry& entry) {
    return fmt::format("{} {} {} {}", entry.path, static_cast<int>(entry.kind), entry.staged,
                       entry.is_modified);
  });
}

TEST_CASE("asking git about the scanned paths alone gives the answers of a whole search") {
  const std::string script = GENERATE(
      "true", "echo 22 >d/e/c; touch a", "chmod +x a", "git update-index --chmod=+x a", ": >a",
      "rm -r d", "rm d/b; ln -s ../a d/b", "ln -sf empty link", "rm a; mkdir a; echo 1 >a/b",
      "mv d moved; ln -s moved d", "rm -r d; echo 1 >d", "git rm -q --cached d/b",
      "git rm -q a; echo 22 >d/b; git add d/b", "git mv d/e d/g",
      "mkdir -p n/build n/m vacant d/build; touch n/build/x n/m/y n/z.o d/w.o d/build/v",
      "touch ./-n ':(glob)*' 'd/a b\n' d/.hidden", "git clone -q . inner; git init -q d/e",
      "mkdir -p .o/c; echo '*' >.o/c/.gitignore; touch .o/c/x; printf '!x\\n!c\\n' >>.gitignore",
      "mkdir -p .o/c; echo '*' >.o/c/.gitignore; touch .o/seen",
      "mkdir o; printf '*\\n!x\\n' >o/.gitignore; touch o/x",
      "git clone -q . o; echo '*' >o/.gitignore", "echo d/ >>.gitignore; touch d/new d/e/new",
      "git init -q s; git -C s commit -q --allow-empty -m 1; git add s; git commit -qm s; : >s/x",
      "for n in $(seq 120); do : >d/$n; done");
  INFO(script);
  const Sample sample;
  sample.commit(project);
  sample.sh(script);
  const auto whole = sample.git.with({{"GIT_ADVICE", "0"}});  // Any such variable rules out a scan.
  REQUIRE(!scan_work_tree(whole));

  const auto unstaged = find_unstaged(sample.git);
  CHECK(unstaged.untracked == untracked_paths(whole));
  CHECK(content_tree(sample.git, unstaged) == content_tree(whole, find_unstaged(whole)));
  CHECK(uncommitted_paths(sample.git) == uncommitted_paths(whole));
  CHECK(lines_of_status(sample.git) == lines_of_status(whole));
  const auto ignored = ignored_beside(sample.git, unstaged);
  for (const auto& file : ignored_files(whole)) {
    CHECK(std::ranges::any_of(ignored, [&](const auto& path) { return is_within(file, path); }));
  }
  for (const auto& file : unstaged.untracked) {
    CHECK(std::ranges::none_of(ignored, [&](const auto& path) { return is_within(file, path); }));
  }
}

TEST_CASE("a scan names only what was touched, even where its size and time were kept") {
  const Sample sample;
  sample.commit(project);
  CHECK(scan_work_tree(sample.git).value().touched.empty());
  sample.sh("cp -p d/b ../old; echo 2 >d/b; touch -r ../old d/b; mkdir -p d/new/deep");
  const auto scan = scan_work_tree(sample.git).value();
  CHECK(scan.touched == Strings{"d/b"});
  CHECK(scan.others == Strings{"d/new"});
}

TEST_CASE("a scan on several threads misses no folder") {
  const Sample sample;
  sample.commit("for n in $(seq 50); do mkdir $n; (cd $n; touch $(seq 90)); done; sleep 0.02");
  sample.sh("for n in $(seq 50); do echo 1 >$n/7; done");
  CHECK(scan_work_tree(sample.git).value().touched.size() == 50);
}

TEST_CASE("the digest of what is unstaged differs whenever its tree does") {
  const std::string script = GENERATE("echo 3 >new", "chmod +x new", "mv new other", "echo 33 >a",
                                      "echo 33 >d/b; git add d/b", "rm d/b");
  INFO(script);
  const Sample sample;
  sample.commit(project);
  sample.sh("echo 2 >new; echo 22 >a");
  const auto digest = [&] { return content_digest(sample.git, find_unstaged(sample.git)); };
  const auto before = digest();
  sample.sh("touch new built.o");
  REQUIRE((!before.empty() && digest() == before));
  sample.sh(script);
  CHECK(digest() != before);
}

}  // namespace
}  // namespace okstra::git
