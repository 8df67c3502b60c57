#include "support/catch.hpp"
#include "util/files.hpp"
#include "util/folder_removal.hpp"
#include "util/link_resolver.hpp"

namespace okstra {

TEST_CASE("removing a large folder follows no link") {
  const TemporaryDirectory scratch;
  const auto doomed = scratch.path() / "doomed";
  const auto kept = scratch.path() / "kept";
  write_file(kept / "inner/file", "mine", FileKind::derived);
  for (int number = 0; number < 100; ++number) {
    const auto folder = doomed / std::to_string(number);
    make_directories(folder);
    fs::create_directory_symlink(kept, folder / "link");
  }
  fs::create_directory_symlink(kept, doomed / "link");
  fs::create_directory_symlink(kept, scratch.path() / "link");
  remove_large_folder(doomed);
  remove_large_folder(scratch.path() / "link");
  CHECK(list_directory(scratch.path()) == std::vector{kept});
  CHECK(read_file(kept / "inner/file") == "mine");
}

TEST_CASE("a chain of links leads to a real folder, or nowhere") {
  const TemporaryDirectory scratch;
  const auto& top = scratch.path();
  write_file(top / "real/deep/file", "", FileKind::derived);
  fs::create_symlink("real/deep", top / "folder");
  fs::create_symlink(top / "folder/../deep/file", top / "absolute");
  fs::create_symlink("absolute", top / "relative");
  fs::create_symlink("circle", top / "circle");
  fs::create_symlink("missing", top / "dangling");
  LinkResolver links;
  CHECK(links.folder_at(top / "relative") == (top / "real/deep").native());
  CHECK(links.folder_at(top / "folder") == (top / "real/deep").native());
  CHECK(links.folder_at(top / "circle").empty());
  CHECK(links.folder_at(top / "dangling").empty());
}

}  // namespace okstra
