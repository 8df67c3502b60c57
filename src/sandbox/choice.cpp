#include "sandbox/choice.hpp"

#include <atomic>
#include <map>
#include <mutex>

#include "git/settings.hpp"
#include "sandbox/backend.hpp"

namespace okstra::sandbox {
namespace {

std::optional<Error> remembered_problem(const Host& host, Level level) {
  static std::mutex mutex;
  static std::map<Level, std::optional<Error>> problems;
  const std::scoped_lock lock(mutex);
  if (!problems.contains(level)) {
    problems.emplace(level, system_backend().problem(host, level));
  }
  return problems.at(level);
}

}  // namespace

Choice examine_choice(const Config& config, Author author) {
  const auto asked = level_names.parse(git::setting_text(config, Setting::sandbox));
  const auto wanted = asked.value_or(author == Author::agent ? Level::protect : Level::off);
  return {wanted, asked.has_value(),
          wanted == Level::off ? std::nullopt : remembered_problem(config.host(), wanted)};
}

Level choose_level(const Config& config, Author author) {
  auto [wanted, is_asked_for, problem] = examine_choice(config, author);
  if (problem && is_asked_for) {
    problem->message =
        fmt::format("'okstra.sandbox' is '{}', but {}", level_names[wanted], problem->message);
    throw std::move(*problem)
        .blaming(ErrorKind::environment)
        .hint("or go without: git config okstra.sandbox off");
  }
  return problem ? Level::off : wanted;
}

void announce_level(const Config& config, Author author, EventSink& user) {
  static std::atomic_flag has_warned;
  std::ignore = choose_level(config, author);
  if (const auto problem = examine_choice(config, author).problem;
      problem && !has_warned.test_and_set()) {
    auto lines = problem->hints;
    lines.insert(lines.begin(), "the work runs without a sandbox: " + problem->message);
    lines.emplace_back("to go without, and without this warning: git config okstra.sandbox off");
    user.warn(join(lines, "\nhint: "));
  }
}

}  // namespace okstra::sandbox
