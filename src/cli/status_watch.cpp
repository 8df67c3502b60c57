#include "cli/commands.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "text/json.hpp"
#include "util/clock.hpp"
#include "util/signals.hpp"
#include "view/status.hpp"

namespace okstra::cli {
namespace {

constexpr std::chrono::milliseconds glance_interval(500);

/// Reads the statuses again when a log has changed, which is cheap to see. Edited plans, reports
/// and branches are not, so it also reads them now and then, for at most a hundredth of the time,
/// or a tenth while a run is live.
class StatusReader {
 public:
  StatusReader(app::Context& context, app::StatusRequest request)
      : context_(&context), request_(std::move(request)) {}

  /// Whether it has read them again.
  bool refresh() {
    auto marks = log_marks();
    if (marks == marks_ && since_read_.elapsed() < rest_) {
      return false;
    }
    const Stopwatch reading;
    marks_ = std::move(marks);
    statuses_ = app::show_status(*context_, request_);
    request_.is_repeat = true;
    const bool is_running =
        std::ranges::any_of(statuses_, [](const auto& status) { return status.live.is_running; });
    rest_ =
        is_running
            ? std::max<std::chrono::milliseconds>(glance_interval, reading.elapsed() * 10)
            : std::max<std::chrono::milliseconds>(std::chrono::seconds(5), reading.elapsed() * 100);
    since_read_ = {};
    return true;
  }

  [[nodiscard]] const std::vector<app::TaskStatus>& statuses() const { return statuses_; }

 private:
  using LogMarks = std::vector<std::pair<std::uintmax_t, fs::file_time_type>>;

  [[nodiscard]] LogMarks log_marks() const {
    LogMarks marks;
    for (const auto& task : ledger::all_tasks(context_->git().location().common_dir)) {
      std::error_code gone;
      marks.emplace_back(fs::file_size(task.log_path(), gone),
                         fs::last_write_time(task.log_path(), gone));
      marks.emplace_back(0, fs::last_write_time(run::live_folder(task), gone));
    }
    return marks;
  }

  app::Context* context_;
  app::StatusRequest request_;
  std::vector<app::TaskStatus> statuses_;
  LogMarks marks_;
  Stopwatch since_read_;
  std::chrono::milliseconds rest_{0};
};

/// Less the last row, where the cursor rests.
view::FrameSize room_on_terminal() {
  winsize size{};
  ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return {size.ws_row > 1 ? size.ws_row - 1U : 23, size.ws_col > 0 ? size.ws_col : 80U};
}

/// It leaves the terminal in no special mode, so nothing needs undoing after Ctrl-C or Ctrl-Z.
void redraw_statuses(StatusReader& reader) {
  Screen terminal;
  Strings drawn;
  view::FrameSize room;
  do {
    const auto size = room_on_terminal();
    const bool is_resized = std::exchange(room, size) != size;
    if (!reader.refresh() && !is_resized) {
      continue;
    }
    auto frame = view::status_frame(reader.statuses(), size);
    if (drawn.empty()) {
      // What the terminal shows is scrolled away, and so is kept.
      terminal.put(stdout, std::string(size.rows, '\n'));
    }
    if (frame != drawn || is_resized) {
      drawn = std::move(frame);
      terminal.put(stdout, fmt::format("\x1b[H\x1b[2K{}\n\x1b[J", join(drawn, "\n\x1b[2K")));
    }
  } while (is_still_read(glance_interval));
}

/// All that they say, but for the times, which change by themselves.
std::string gist_of(std::vector<app::TaskStatus> statuses) {
  for (auto& status : statuses) {
    if (status.last_sync) {
      status.last_sync->age = {};
    }
    for (auto& worker : status.live.workers) {
      worker.elapsed = {};
      worker.idle.reset();
    }
  }
  return text::to_json(Value::list(statuses, view::status_as_json));
}

void reprint_statuses(StatusReader& reader, view::Printer& out) {
  std::string printed;
  do {
    if (!reader.refresh()) {
      continue;
    }
    if (auto gist = gist_of(reader.statuses()); gist != printed) {
      out.answer(!out.is_json() && !printed.empty() ? "\n" : "");
      view::print(out, reader.statuses());
      printed = std::move(gist);
    }
  } while (is_still_read(glance_interval));
}

}  // namespace

bool is_still_read(std::chrono::milliseconds pause) {
  const int output = ::isatty(STDOUT_FILENO) != 0 ? -1 : STDOUT_FILENO;
  std::array<pollfd, 2> events{
      {{.fd = output}, {.fd = interruption_descriptor(), .events = POLLIN}}};
  ::poll(events.data(), events.size(), static_cast<int>(pause.count()));
  throw_if_interrupted();
  return (events[0].revents & (POLLERR | POLLHUP)) == 0;
}

void watch_statuses(const Call& call, const app::StatusRequest& request) {
  StatusReader reader(call.context, request);
  try {
    if (!call.out.is_json() && ::isatty(STDOUT_FILENO) != 0 &&
        call.context.host().variable("TERM") != "dumb") {
      redraw_statuses(reader);
    } else {
      reprint_statuses(reader, call.out);
    }
  } catch (const Interrupted&) {
    // That is how a watch is meant to end.
    return;
  }
}

}  // namespace okstra::cli
