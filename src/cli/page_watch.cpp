#include "cli/page_watch.hpp"

#include <set>

#include "util/clock.hpp"
#include "util/signals.hpp"
#include "view/html/page.hpp"

namespace okstra::cli {
namespace {

/// Passes on each warning the first time only.
class NewWarnings : public User {
 public:
  explicit NewWarnings(EventSink& user) : user_(&user) {}

  void emit(const events::Event& event) override {
    const auto* warning = std::get_if<events::Warning>(&event);
    if (warning == nullptr || given_.insert(warning->text).second) {
      user_->emit(event);
    }
  }

  [[nodiscard]] bool can_answer() const override { return false; }
  std::optional<std::string> ask(std::string_view /*question*/,
                                 std::string_view /*recommended*/) override {
    return std::nullopt;
  }

 private:
  EventSink* user_;
  std::set<std::string> given_;
};

/// A worker's edits leave no mark that is cheap to see, so the page is simply made again, for about
/// a tenth of the time. It has to be well before the browser takes the watch for dead.
std::chrono::milliseconds rest_after(const Stopwatch& work) {
  return std::clamp<std::chrono::milliseconds>(work.elapsed() * 10, std::chrono::seconds(2),
                                               std::chrono::seconds(30));
}

}  // namespace

Exit watch_page(const Call& call, app::PageRequest request) {
  if (request.output == "-") {
    throw misuse("'--watch' needs a file to keep current, and '-o -' names none")
        .hint("leave out one of them");
  }
  NewWarnings user(call.out.story());
  const auto gather = [&] {
    // A new context has none of the refs and settings that the last one read.
    app::Context context(call.context.host(), user, call.context.project_root());
    const auto subject = app::choose_page(context, request);
    if (subject.task) {
      request = {.task = subject.task->task.key().text(), .output = subject.output};
    }
    return view::gather_page(subject, user);
  };
  Stopwatch work;
  auto page = gather();
  view::write_page(page, view::Watched::yes);
  call.out.answer(page.file.native());
  call.out.tell("open it in a browser, where it reloads itself; Ctrl-C ends the watch");
  try {
    while (true) {
      sleep_unless_interrupted(rest_after(work));
      work = {};
      try {
        page = gather();
        view::write_page(page, view::Watched::yes);
      } catch (const Error& error) {
        user.warn(fmt::format("the page is not current: {}", error.message));
      }
    }
  } catch (const Interrupted&) {
    view::write_page(page, view::Watched::no);
  }
  return Exit::done;
}

}  // namespace okstra::cli
