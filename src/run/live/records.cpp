#include "run/live/records.hpp"

#include "ledger/row_fields.hpp"
#include "text/stored_fields.hpp"

namespace okstra::run {

// Found by the type of its argument, which an unnamed namespace would prevent.
static void fields(auto& field, LiveRecord& record) {  // NOLINT(misc-use-anonymous-namespace)
  field("stages", record.stages);
  field("step", record.step);
  field("started_ms", record.started_ms);
  field("dispatch", record.dispatch);
}

namespace {

/// These files are not synced, so a power cut may leave one empty. Its run is dead then, and the
/// worker with it.
LiveRecord read_live_record(const Path& file) try {
  return text::from_stored<LiveRecord>(read_file(file, mebibyte), file.native());
} catch (const Error&) {
  return {};
}

Path run_of(const Path& work) {
  return work.parent_path() / work.stem().replace_extension(run_extension);
}

}  // namespace

Path live_folder(const Task& task) {
  return task.state_dir() / "live";
}

Path stop_request(const Path& file) {
  return file.native() + std::string(stop_extension);
}

LiveState read_live(const Task& task) {
  LiveState live;
  for (const auto& file : list_directory(live_folder(task))) {
    if (!fs::is_regular_file(file)) {
      continue;
    }
    if (file.extension() == run_extension) {
      (Lock::is_held(file) ? live.runs : live.dead_runs).push_back(file);
    } else if (file.extension() == work_extension) {
      const FoundWork work{read_live_record(file), file};
      const bool is_alive = Lock::is_held(run_of(file));
      // A run that ends by itself removes its records before it gives up its lock.
      if (fs::exists(file)) {
        (is_alive ? live.work : live.lost).push_back(work);
      }
    }
  }
  std::ranges::stable_sort(live.work, {}, &FoundWork::started_ms);
  return live;
}

void write_live_record(const Path& file, const LiveRecord& record) {
  write_file(file, text::to_stored(record), FileKind::derived);
}

std::optional<Path> output_of(const Task& task, const ledger::Dispatched& dispatch) {
  return is_safe_relative(dispatch.log) ? std::optional(task.state_dir() / dispatch.log)
                                        : std::nullopt;
}

std::optional<WallTime> last_output(const Path& output) {
  std::error_code missing;
  const auto written = fs::last_write_time(output, missing);
  if (missing || fs::is_empty(output, missing)) {
    return std::nullopt;
  }
  return std::chrono::time_point_cast<WallTime::duration>(std::chrono::file_clock::to_sys(written));
}

}  // namespace okstra::run
