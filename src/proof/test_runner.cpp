#include "proof/test_runner.hpp"

#include <set>

#include "checks/mentions.hpp"
#include "git/index.hpp"
#include "git/refs.hpp"
#include "util/job.hpp"
#include "util/unicode.hpp"

namespace okstra::proof {
namespace {

constexpr std::size_t most_output = 32 * mebibyte;

/// Installed packages, and the folder of a build tool that follows every input. What `make` left
/// is not among them: it would not see that a flag or an unlisted header has changed.
bool outlives_a_run(const Path& path, bool is_same_harness) {
  const auto has = [&](std::string_view name) {
    std::error_code no_folder;
    return fs::exists(path / name, no_folder);
  };
  return path.filename() == "node_modules" || has("pyvenv.cfg") || path.filename() == ".okstra" ||
         (has("CACHEDIR.TAG") && path.filename() != ".pytest_cache") ||
         (has("CMakeCache.txt") && is_same_harness);
}

void remove_with_empty_folders(const Path& top, const std::string& path) {
  fs::remove_all(top / path);
  // Python takes a source for unchanged if its size and its second are the same.
  if (std::error_code absent; path.ends_with(".py")) {
    fs::remove_all((top / path).replace_filename("__pycache__"), absent);
  }
  std::error_code not_empty;
  for (auto folder = Path(path).parent_path();
       !folder.empty() && fs::remove(top / folder, not_empty);) {
    folder = folder.parent_path();
  }
}

void write_copy(const Path& file, const git::FileCopy& copy) {
  if (copy.mode == git::FileMode::link) {
    make_directories(file.parent_path());
    fs::create_symlink(copy.bytes, file);
    return;
  }
  write_file(file, copy.bytes, FileKind::derived);
  if (copy.mode == git::FileMode::executable) {
    fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
  }
  // The kernel's own stamp is coarse, and might equal that of the last build.
  fs::last_write_time(file, fs::file_time_type::clock::now());
}

void collect_xml_files(const Path& path, std::vector<Path>& found) {
  std::error_code unreadable;
  const auto status = fs::symlink_status(path, unreadable);
  if (fs::is_directory(status) && path.filename() != "node_modules") {
    for (const auto& entry : fs::directory_iterator(path, unreadable)) {
      collect_xml_files(entry, found);
    }
  } else if (fs::is_regular_file(status) && path.extension() == ".xml") {
    found.push_back(path);
  }
}

}  // namespace

bool TestRun::passed() const {
  return std::ranges::all_of(results, &CommandResult::passed);
}

const CommandResult* TestRun::stopped() const {
  const auto found = std::ranges::find_if(
      results, [](const auto& result) { return result.process.ending != Ending::exited; });
  return found == results.end() ? nullptr : &*found;
}

TestReport TestRun::report() const {
  TestReport whole;
  for (const auto& result : results) {
    whole.add(result.report);
  }
  return whole;
}

std::string TestRun::output() const {
  return join(mapped(results, [](const auto& result) { return result.process.out; }), "\n");
}

std::chrono::milliseconds TestRun::duration() const {
  std::chrono::milliseconds sum{};
  for (const auto& result : results) {
    sum += result.process.duration;
  }
  return sum;
}

TestRunner::TestRunner(const Git& checkout, checks::CommandEnv env, const Change& change)
    : checkout_(checkout),
      env_(std::move(env)),
      change_(change),
      head_(git::head_commit(checkout)) {
  for (const auto& path : git::tracked_paths(checkout)) {
    if (!is_changed(path)) {
      other_files_.push_back(env_.directory / path);
    }
  }
  times_ = times_of_other_files();
  // Python's compiled files have to be where they can be removed.
  env_.variables["PYTHONPYCACHEPREFIX"] = std::nullopt;
}

ProcessResult TestRunner::set_up(const std::string& command, const Variant& variant) {
  ProcessResult result;
  put(variant);
  if (!command.empty()) {
    result = execute(command, env_.time_limit, sandbox::Purpose::setup);
  }
  made_by_setup_ = find_new_files();
  return result;
}

TestRun TestRunner::run(const Variant& variant, const Strings& commands,
                        std::optional<std::chrono::milliseconds> limit) {
  ++runs_;
  put(variant);
  TestRun run;
  for (const auto& command : commands) {
    const auto started = fs::file_time_type::clock::now();
    CommandResult result{command,
                         execute(command, std::min<std::chrono::milliseconds>(
                                              limit.value_or(env_.time_limit), env_.time_limit))};
    made_by_run_ = filtered(find_new_files(), [&](const auto& path) {
      return !std::ranges::binary_search(made_by_setup_, path);
    });
    if (result.process.ending != Ending::exited) {
      run.results.push_back(std::move(result));
      break;
    }
    result.report = read_runner_output(result.process.out);
    if (auto junit = junit_reports(result, started)) {
      junit->has_failure |= result.report.has_failure;
      result.report = std::move(*junit);
    }
    run.results.push_back(std::move(result));
  }
  return run;
}

ProcessResult TestRunner::execute(const std::string& command, std::chrono::milliseconds limit,
                                  sandbox::Purpose purpose) {
  has_run_ = true;
  auto arguments = checks::shell_prefix(env_.shell);
  arguments.push_back(command);
  auto result = env_.sandbox.run(env_.host, purpose,
                                 {.arguments = std::move(arguments),
                                  .directory = env_.directory,
                                  .variables = env_.variables,
                                  .time_limit = limit,
                                  .output_limit = most_output,
                                  .log = env_.log,
                                  .merge_output = true,
                                  .job = env_.job()});
  // A server that stayed would answer the next run with this one's code.
  end_job(env_.job());
  if (result.ending == Ending::flooded) {
    return result;
  }
  result.out = replace_all(printable(result.out), (env_.directory / "").native(), "");
  return result;
}

bool TestRunner::is_changed(const std::string& path) const {
  return std::ranges::binary_search(change_, path, {}, &ChangedFile::path);
}

Strings TestRunner::find_new_files() const {
  return filtered(git::other_paths(checkout_), [&](const auto& path) { return !is_changed(path); });
}

/// git would read every file that is as young as the index, which in a new checkout is all of them.
std::vector<fs::file_time_type> TestRunner::times_of_other_files() const {
  return mapped(other_files_, [](const Path& file) {
    std::error_code gone;
    return fs::last_write_time(file, gone);
  });
}

std::optional<TestReport> TestRunner::junit_reports(const CommandResult& result,
                                                    fs::file_time_type started) const {
  const auto& out = result.process.out;
  if (const auto first = out.find("<testsuite"), last = out.rfind("</testsuite");
      first < last && last != std::string::npos) {
    return read_junit(out.substr(first, out.find('>', last) + 1 - first));
  }
  std::vector<Path> files;
  auto places = filtered(checks::path_words(env_.host, result.command),
                         [](const auto& word) { return word.ends_with(".xml"); });
  append(places, result.report.is_known ? Strings() : made_by_run_);
  for (const auto& place : places) {
    collect_xml_files((env_.directory / place).lexically_normal(), files);
  }
  std::optional<TestReport> whole;
  for (const auto& file : std::set(files.begin(), files.end())) {
    const bool is_new = fs::last_write_time(file) > started - std::chrono::milliseconds(10) &&
                        fs::file_size(file) <= most_output;
    if (const auto report = is_new ? read_junit(read_file(file)) : std::nullopt) {
      (whole ? *whole : whole.emplace()).add(*report);
    }
  }
  return whole;
}

void TestRunner::put(const Variant& variant) {
  const auto& top = env_.directory;
  if (std::exchange(has_run_, false) && times_of_other_files() != times_) {
    git::reset_tracked_files(checkout_, head_);
    times_ = times_of_other_files();
  }
  const auto wanted = [&](const ChangedFile& file) -> auto& {
    return variant.contains(file.path) ? variant.at(file.path) : file.after;
  };
  const auto is_right = [&](const ChangedFile& file) {
    return git::copy_of(top / file.path) == wanted(file);
  };
  const bool is_same_harness = std::ranges::all_of(
      change_, [&](const auto& file) { return file.kind != PathKind::harness || is_right(file); });
  for (const auto& path : std::exchange(made_by_run_, {})) {
    if (!outlives_a_run(top / path, is_same_harness)) {
      fs::remove_all(top / path);
    }
  }
  // A file may take the place of a folder, so all go before any comes.
  for (const auto& file : change_) {
    if (!is_right(file)) {
      remove_with_empty_folders(top, file.path);
    }
  }
  for (const auto& file : change_) {
    if (wanted(file) && !is_right(file)) {
      write_copy(top / file.path, *wanted(file));
    }
  }
}

}  // namespace okstra::proof
