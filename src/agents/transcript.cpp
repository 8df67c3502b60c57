#include "agents/transcript.hpp"

#include <utility>

#include "agents/acp/entries.hpp"
#include "agents/worker.hpp"
#include "util/unicode.hpp"

namespace okstra::agents {

Transcript::Transcript(std::string_view program) {
  if (const auto* agent = find_adapter(program)) {
    entries_of_ = [agent](const Value& event) { return agent->entries(event); };
  } else if (program == acp::program) {
    entries_of_ = acp::entries;
  }
}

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
  if (!reads_events()) {
    add(EntryKind::says, line);
  } else if (const auto event = parse_event(line)) {
    for (const auto& entry : entries_of_(*event)) {
      take(entry);
    }
  } else {
    add(EntryKind::notice, clipped(printable(line), widest_notice));
  }
}

void Transcript::take(const Entry& entry) {
  if (entry.form == Entry::Form::fragment) {
    if (entry.kind != speech_kind_) {
      end_speech();
    }
    speech_kind_ = entry.kind;
    speech_ += entry.text;
    if (const auto end = speech_.rfind('\n'); end != std::string::npos) {
      add(speech_kind_, std::string_view(speech_).substr(0, end));
      speech_.erase(0, end + 1);
    }
    return;
  }
  end_speech();
  if (entry.kind == EntryKind::sees) {
    open_calls_.erase(entry.call_id);
  } else if (!entry.call_id.empty() && !open_calls_.insert(entry.call_id).second) {
    return;
  }
  if (entry.form != Entry::Form::recap || entry.text != last_said_) {
    add(entry.kind, entry.text);
  }
}

void Transcript::end_speech() {
  add(speech_kind_, std::exchange(speech_, {}));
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
