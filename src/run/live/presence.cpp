#include "run/live/presence.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>
#include <map>
#include <mutex>
#include <random>

#include "run/live/stopping.hpp"
#include "util/folder_watch.hpp"

namespace okstra::run {
namespace {

std::atomic<bool> has_stop_come;

bool is_there(const Path& file) {
  std::error_code unknown;
  return fs::exists(file, unknown);
}

bool may_hold_stop_request(const Path& folder) try {
  return std::ranges::any_of(list_directory(folder),
                             [](const Path& file) { return file.extension() == stop_extension; });
} catch (const fs::filesystem_error&) {
  return true;
}

void remove_quietly(const Path& file) {
  std::error_code ignored;
  fs::remove(file, ignored);
}

/// It gets its name only once it is locked, so that nobody takes it for a dead run's.
Lock make_locked(const Path& file) {
  const auto draft = Path(file).replace_extension(".new");
  auto lock = Lock::acquire(draft);
  fs::rename(draft, file);
  return lock;
}

Path new_run_file(const Task& task) {
  std::random_device random;
  return live_folder(task) / fmt::format("{:08x}{:08x}{}", random(), random(), run_extension);
}

/// This process as a run of one task.
class Presence {
 public:
  explicit Presence(const Task& task) : file_(new_run_file(task)), lock_(make_locked(file_)) {}
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;

  ~Presence() {
    ending_.writer.close();
    listener_.wait();
    remove_quietly(stop_request(file_));
    remove_quietly(file_);
  }

  Path new_work_file() {
    return Path(file_).replace_extension(fmt::format(".{}{}", ++pieces_, work_extension));
  }

 private:
  void listen() const {
    const FolderWatch watch(file_.parent_path());
    do {
      if (is_there(stop_request(file_))) {
        has_stop_come = true;
        ::kill(::getpid(), SIGTERM);
        return;
      }
      if (may_hold_stop_request(file_.parent_path())) {
        CancelScope::wake_all();
      }
    } while (watch.wait(ending_.reader));
  }

  Path file_;
  Lock lock_;
  std::atomic<int> pieces_;
  Pipe ending_ = Pipe::open();
  std::future<void> listener_ = std::async(std::launch::async, &Presence::listen, this);
};

Presence& presence_in(Session& session) {
  static std::mutex mutex;
  static std::map<Path, Presence> presences;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = presences.try_emplace(session.task.state_dir(), session.task);
  if (is_new) {
    clear_lost_work(session);
  }
  return entry->second;
}

}  // namespace

void announce_run(Session& session) {
  presence_in(session);
}

bool was_asked_to_stop() {
  return has_stop_come;
}

LiveWork::LiveWork(Session& session, Strings stages)
    : file_(presence_in(session).new_work_file()),
      record_{.stages = std::move(stages)},
      cancellation_([request = stop_request(file_)] { return is_there(request); }) {}

LiveWork::~LiveWork() {
  remove_quietly(file_);
}

void LiveWork::begin(std::string step, std::optional<ledger::Dispatched> dispatch) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  record_.step = std::move(step);
  record_.started_ms = std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
  record_.dispatch = std::move(dispatch);
  write_live_record(file_, record_);
}

void LiveWork::update(ledger::Dispatched dispatch) {
  record_.dispatch = std::move(dispatch);
  write_live_record(file_, record_);
}

std::optional<std::string> LiveWork::accept_stop() {
  auto directive = read_if_present(stop_request(file_));
  if (directive && directive->empty()) {
    remove_quietly(file_);  // Once `stop` has returned, `status` must not show it.
  }
  remove_quietly(stop_request(file_));
  return directive;
}

Error stopped_on_request(std::string_view subject) {
  return decision("{} was stopped with 'git okstra stop'", subject)
      .hint("no edit is lost and no attempt was used; go on with: git okstra run");
}

}  // namespace okstra::run
