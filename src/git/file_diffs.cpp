#include "git/file_diffs.hpp"

namespace okstra::git {
namespace {

std::string take_raw_field(std::string_view& output) {
  const auto field = output.substr(0, output.find('\0'));
  output.remove_prefix(std::min(field.size() + 1, output.size()));
  return std::string(field);
}

/// Takes ":<old mode> <new mode> <old name> <new name> <status>" and its path, or its two paths.
FileDiff take_raw_entry(std::string_view& output) {
  const auto words = split(take_raw_field(output).substr(1), ' ');
  const auto mode = [&](std::size_t at) { return words.at(at) == "000000" ? "" : words.at(at); };
  FileDiff file{.old_mode = mode(0), .new_mode = mode(1)};
  if (words.at(4).starts_with('R')) {
    file.old_path = take_raw_field(output);
  }
  file.path = take_raw_field(output);
  return file;
}

/// Takes one file's patch. A file that changed its type has two, under the same first line.
void take_file_patch(std::string_view& output, FileDiff& file) {
  const auto heading = take_line(output);
  bool is_in_hunks = false;
  for (auto rest = output; !rest.empty(); output = rest) {
    const auto line = take_line(rest);
    if (line.starts_with("diff --git ") && line != heading) {
      return;
    }
    is_in_hunks = line != heading && (is_in_hunks || line.starts_with("@@ "));
    if (is_in_hunks) {
      file.added += line.starts_with('+') ? 1U : 0U;
      file.removed += line.starts_with('-') ? 1U : 0U;
      file.hunks.append(line) += '\n';
    } else if (line.starts_with("Binary files ")) {
      file.is_binary = true;
    }
  }
}

}  // namespace

std::vector<FileDiff> file_diffs(const Git& git, const Oid& from, const Oid& to) {
  if (from == to) {
    return {};
  }
  // The names come from the raw entries, where no quoting has to be undone.
  const auto output = git.output({"diff-tree", "-r", "-z", "-M", "--raw", "-p", "--no-color",
                                  "--ignore-submodules=none", from, to, "--"});
  std::string_view rest = output;
  std::vector<FileDiff> files;
  while (rest.starts_with(':')) {
    files.push_back(take_raw_entry(rest));
  }
  take_raw_field(rest);
  for (auto& file : files) {
    take_file_patch(rest, file);
  }
  return files;
}

}  // namespace okstra::git
