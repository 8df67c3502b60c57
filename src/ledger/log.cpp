#include "ledger/log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "ledger/row_fields.hpp"
#include "text/json.hpp"
#include "text/stored_fields.hpp"
#include "util/hash.hpp"

namespace okstra::ledger {
namespace {

bool ends_in_newline(const Descriptor& file, off_t size) {
  char last = 0;
  return ::pread(file.number(), &last, 1, size - 1) == 1 && last == '\n';
}

constexpr std::string_view stage_kind = "stage";

template <typename Kind>
Event decode_as(const Value& value) {
  Kind event;
  text::decode(value, event);
  return event;
}

struct RowKind {
  std::string_view kind;
  std::string_view status;  ///< Only stage rows have one.
  Event (*decode)(const Value&);
};

/// In the order of Event's alternatives.
constexpr std::array<RowKind, std::variant_size_v<Event>> row_kinds{{
    {"task", "", decode_as<TaskCreated>},
    {"approval", "", decode_as<Approved>},
    {stage_kind, "started", decode_as<Started>},
    {"prepared", "", decode_as<Prepared>},
    {stage_kind, "done", decode_as<Done>},
    {stage_kind, "released", decode_as<Released>},
    {"scope", "", decode_as<Widened>},
    {"fix", "", decode_as<FixOpened>},
    {"fold", "", decode_as<Folded>},
    {"by-products", "", decode_as<ByProductsSeen>},
    {"dispatch", "", decode_as<Dispatched>},
    {"attempt", "", decode_as<Attempted>},
    {"review", "", decode_as<Reviewed>},
    {"review-skipped", "", decode_as<LastReviewSkipped>},
    {"retry", "", decode_as<RetryGranted>},
    {"verify", "", decode_as<Verified>},
    {"duty", "", decode_as<ClaimMoved>},
    {"paused", "", decode_as<Paused>},
    {"task-fix", "", decode_as<TaskFixOpened>},
    {"base", "", decode_as<BaseMoved>},
    {"rewrite", "", decode_as<Rewritten>},
    {"drop", "", decode_as<Dropped>},
    {"verify-part", "", decode_as<PartVerified>},
    {"handoff", "", decode_as<HandoffChosen>},
    {"handoff-branch", "", decode_as<HandoffBranch>},
    {"abandon", "", decode_as<Abandoned>},
    {"tests", "", decode_as<TestsAccepted>},
    {"edit", "", decode_as<EditedByHand>},
    {"flake", "", decode_as<Flaked>},
}};

}  // namespace

std::string_view whole_lines(std::string_view bytes) {
  return bytes.substr(0, bytes.rfind('\n') + 1);
}

void for_each_line(std::string_view bytes, const Path& source,
                   const std::function<void(Value)>& visit) {
  bytes = whole_lines(bytes);
  for (int number = 1; !bytes.empty(); ++number) {
    const auto line = take_line(bytes);
    try {
      if (!trim(line).empty()) {
        visit(text::parse_versioned(line, "the row"));
      }
    } catch (Error& error) {
      error.message = fmt::format("{}:{}: {}", source.native(), number, error.message);
      if (error.hints.empty()) {
        error.hints.emplace_back("the log is damaged; restore or repair that line");
      }
      throw;
    }
  }
}

std::vector<LogRow> parse_rows(std::string_view bytes, const Path& source) {
  constexpr std::size_t usual_row_bytes = 200;
  std::vector<LogRow> rows;
  rows.reserve(bytes.size() / usual_row_bytes);
  for_each_line(bytes, source, [&](const Value& value) {
    if (auto row = decode_row(value)) {
      rows.push_back(std::move(*row));
    }
  });
  return rows;
}

std::string log_fingerprint(const Path& log) {
  if (!fs::exists(log)) {
    return "none\n";
  }
  constexpr off_t hashed_bytes = 1024;
  const auto file = Descriptor::open(log, O_RDONLY);
  struct stat status{};
  if (::fstat(file.number(), &status) != 0) {
    throw system_failure("read", log.native());
  }
  // Unlike the time of the last write, that of the last change cannot be set back.
#ifdef __APPLE__
  const auto changed = status.st_ctimespec;
#else
  const auto changed = status.st_ctim;
#endif
  ::lseek(file.number(), std::max<off_t>(status.st_size - hashed_bytes, 0), SEEK_SET);
  return fmt::format("{} {}.{:09} {}\n", status.st_size, changed.tv_sec, changed.tv_nsec,
                     sha256(file.read_all(SIZE_MAX)));
}

void append_row(const Path& log, const LogRow& row) {
  const auto line = text::to_json(encode_row(row)) + '\n';
  const auto file = Descriptor::open(log, O_RDWR | O_CREAT | O_APPEND);
  const auto size = ::lseek(file.number(), 0, SEEK_END);
  if (size == 0 || !ends_in_newline(file, size)) {
    // Not truncated in place: a reader must never see the torn line's head with the row's tail.
    write_file(log, std::string(whole_lines(read_file(log))) + line);
    return;
  }
  file.write_all(line);
  file.sync();
}

Value encode_row(const LogRow& row) {
  const auto& kind = row_kinds.at(row.event.index());
  Value::Map members{{"kind", kind.kind}};
  if (!kind.status.empty()) {
    members.emplace_back("status", kind.status);
  }
  append(members,
         std::visit([](const auto& event) { return text::encode(event); }, row.event).members());
  append(members, {{"at", row.at}, {"by", row.by}});
  if (!row.clone.empty()) {
    members.emplace_back("clone", row.clone);
  }
  return text::versioned(std::move(members));
}

std::optional<LogRow> decode_row(const Value& value) {
  const auto kind = value.has("kind") ? value["kind"].text() : std::string(stage_kind);
  const auto status = kind == stage_kind ? value["status"].text() : "";
  for (const auto& known : row_kinds) {
    if (known.kind == kind && known.status == status) {
      return LogRow{known.decode(value), value["at"].text(), value["by"].text(),
                    value["clone"].text()};
    }
  }
  return std::nullopt;
}

}  // namespace okstra::ledger
