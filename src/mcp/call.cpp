#include "mcp/call.hpp"

#include <mutex>

#include "text/json.hpp"
#include "util/unicode.hpp"
#include "view/events.hpp"

namespace okstra::mcp {
namespace {

/// An agent, who hears everything and may answer nothing.
class Caller : public User {
 public:
  explicit Caller(Listener listener) : listener_(std::move(listener)) {}

  void emit(const events::Event& event) override {
    constexpr std::size_t longest_line = 2000;
    const auto lines = mapped(split(view::event_text(event), '\n'), [](const std::string& line) {
      return line.size() > longest_line ? clipped(line, longest_line) : line;
    });
    if (!lines.empty()) {
      const std::scoped_lock lock(mutex_);
      listener_(messages_.emplace_back(join(lines, "\n")));
    }
  }

  [[nodiscard]] bool can_answer() const override { return false; }
  std::optional<std::string> ask(std::string_view /*question*/,
                                 std::string_view /*recommended*/) override {
    return std::nullopt;
  }

  [[nodiscard]] const Strings& messages() const { return messages_; }

 private:
  Listener listener_;
  std::mutex mutex_;
  Strings messages_;
};

/// Another repository's settings could name any command as its tests.
void enter_worktree(const Host& host, const Path& named) {
  const auto home = Git::here(host).location();
  if (named.empty()) {
    fs::current_path(home.top.empty() ? fs::current_path() : home.top);
    return;
  }
  const auto folder = home.top / named;
  std::error_code missing;
  const auto git =
      fs::is_directory(folder, missing) ? git::work_tree_around(host, folder) : std::nullopt;
  if (!git || !fs::equivalent(git->location().common_dir, home.common_dir)) {
    throw misuse("'{}' is not a worktree of this repository", named.native())
        .hint("give 'worktree' a path that 'git worktree list' shows, or name the stage instead");
  }
  fs::current_path(git->location().top);
}

Value result_of(const std::function<Exit(Caller&, view::Printer&)>& work,
                const Listener& listener) {
  Caller caller(listener);
  std::string printed;
  view::Printer out(caller, [&](std::string_view text) { printed += text; }, true);
  auto exit = Exit::done;
  bool has_failed = false;
  try {
    exit = work(caller, out);
  } catch (const Error& error) {
    exit = out.fail(error);
    has_failed = true;
  }
  auto answer = text::parse_json(printed, "the answer");
  answer.set("messages", caller.messages());
  const auto words = has_failed ? join(caller.messages(), "\n") : text::to_json(answer);
  return Value::object(
      {{"content", Value::List{Value::object({{"type", "text"}, {"text", words}})}},
       {"structuredContent", answer},
       {"isError", exit != Exit::done}});
}

}  // namespace

Value call_tool(const Host& host, const Tool& tool, const Value& given, const Listener& listener) {
  const auto work = [&](Caller& caller, view::Printer& out) {
    check_arguments(tool.arguments, given);
    enter_worktree(host, given["worktree"].text());
    app::Context context(host, caller);
    return tool.run(context, given, out);
  };
  return result_of(work, listener);
}

Value failed_call(const Error& error) {
  return result_of([&](Caller& /*caller*/, view::Printer& /*out*/) -> Exit { throw error; },
                   [](const std::string& /*message*/) {});
}

}  // namespace okstra::mcp
