#include "agents/transcript.hpp"

#include <utility>

#include "util/unicode.hpp"

namespace okstra::agents {

Entries Transcript::feed(std::string_view piece) {
  while (contains(piece, '\n')) {
    line_ += take_line(piece);
    end_line();
  }
  line_ += piece;
  return std::exchange(entries_, {});
}

Entries Transcript::finish() {
  end_line();
  end_speech();
  return std::exchange(entries_, {});
}

void Transcript::end_line() {
  constexpr std::size_t widest_notice = 400;
  const auto line = std::exchange(line_, {});
  if (agent_ == nullptr) {
    add(EntryKind::says, line);
  } else if (const auto event = parse_event(line)) {
    for (const auto& entry : agent_->entries(*event)) {
      take(entry);
    }
  } else {
    add(EntryKind::notice, clipped(printable(line), widest_notice));
  }
}

void Transcript::take(const Entry& entry) {
  if (entry.form == Entry::Form::fragment) {
    speech_ += entry.text;
    if (const auto end = speech_.rfind('\n'); end != std::string::npos) {
      add(EntryKind::says, std::string_view(speech_).substr(0, end));
      speech_.erase(0, end + 1);
    }
    return;
  }
  end_speech();
  if (entry.form != Entry::Form::recap || entry.text != last_said_) {
    add(entry.kind, entry.text);
  }
}

void Transcript::end_speech() {
  add(EntryKind::says, std::exchange(speech_, {}));
}

void Transcript::add(EntryKind kind, std::string_view text) {
  auto words = printable(text);
  if (trim(words).empty()) {
    return;
  }
  if (kind == EntryKind::says) {
    last_said_ = text;
  }
  words.erase(words.find_last_not_of(" \t\n") + 1);
  entries_.push_back({kind, std::move(words)});
}

}  // namespace okstra::agents
