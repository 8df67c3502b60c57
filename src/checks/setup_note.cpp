#include "checks/setup_note.hpp"

#include "text/stored_fields.hpp"

namespace okstra::checks {

void fields(auto& field, SetupNote& note) {
  field("command", note.command);
  field("commits", note.commits);
  field("made", note.made);
}

namespace {

Path setup_note_file(const Git& worktree) {
  return worktree.location().git_dir / "okstra-setup.json";
}

}  // namespace

SetupNote read_setup_note(const Git& worktree) try {
  const auto text = read_if_present(setup_note_file(worktree));
  return text ? text::from_stored<SetupNote>(*text, setup_note_file(worktree).native())
              : SetupNote();
} catch (const Error&) {
  return {};  // That costs one setup.
}

void write_setup_note(const Git& worktree, const SetupNote& note) {
  write_file(setup_note_file(worktree), text::to_stored(note));
}

void distrust_setup(const Git& worktree) {
  if (auto note = read_setup_note(worktree); !note.command.empty()) {
    write_setup_note(worktree, {.made = std::move(note.made)});
  }
}

}  // namespace okstra::checks
