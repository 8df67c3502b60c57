#include "git/make_commit.hpp"

#include "util/unicode.hpp"

namespace okstra {
namespace {

std::string data_command(std::string_view bytes) {
  return fmt::format("data {}\n{}\n", bytes.size(), bytes);
}

std::string c_quoted(std::string_view path) {
  const auto escaped = replace_all(replace_all(path, "\\", "\\\\"), "\"", "\\\"");
  return '"' + replace_all(escaped, "\n", "\\n") + '"';
}

}  // namespace

Oid make_commit(const Git& git, const CommitDraft& draft) {
  // fast-import wants a ref to commit to, and writes none that has been reset to nothing.
  constexpr std::string_view ref = "refs/okstra/draft";
  auto author = single_line(draft.author);
  std::erase_if(author, [](char letter) { return letter == '<' || letter == '>'; });
  auto stream = fmt::format("commit {}\nmark :1\ncommitter {} <> now\n{}", ref, author,
                            data_command(draft.message));
  if (!draft.base.empty()) {
    stream += fmt::format("from {}\n", draft.base);
  }
  for (const auto& parent : draft.merged) {
    stream += fmt::format("merge {}\n", parent);
  }
  for (const auto& [path, bytes] : draft.files) {
    stream += fmt::format("M 100644 inline {}\n{}", c_quoted(path), data_command(bytes));
  }
  stream += fmt::format("\nget-mark :1\nreset {}\n\ndone\n", ref);
  return git.run({"fast-import", "--quiet", "--done", "--date-format=now"}, std::move(stream));
}

}  // namespace okstra
