#include "view/html/page.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "prompts/template_engine.hpp"
#include "text/json.hpp"
#include "util/clock.hpp"
#include "util/error.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/path_names.hpp"
#include "util/unicode.hpp"

namespace okstra::view {
namespace {

/// It is no part of the template, which a project may replace.
constexpr std::string_view page_mark = "<!-- Made by git okstra view, which may replace it. -->\n";

/// The SHA-256 in base 64, as a Content-Security-Policy names it.
std::string policy_hash(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  // Three hexadecimal digits make two of base 64, and the last of the 44 is padding.
  const auto hex = sha256(text) + "00";
  std::string encoded;
  for (std::size_t at = 0; at < hex.size(); at += 3) {
    const auto bits = std::stoul(hex.substr(at, 3), nullptr, 16);
    encoded += {digits[bits / 64], digits[bits % 64]};
  }
  encoded.back() = '=';
  return "sha256-" + encoded;
}

bool is_page(const Path& path) {
  if (!fs::is_regular_file(fs::symlink_status(path))) {
    return false;
  }
  std::string start(page_mark.size(), '\0');
  const auto file = Descriptor::open(path, O_RDONLY);
  return ::read(file.number(), start.data(), start.size()) > 0 && start == page_mark;
}

/// One HTML file with its style, its script and this data. Its Content-Security-Policy allows
/// exactly that style and that script, and no request.
std::string render_page(const GatheredPage& page, Watched watched) {
  const prompts::TemplateEngine templates(page.okstra_root);
  auto data = page.data;
  data.set("watched", watched == Watched::yes);
  const auto style = templates.render("templates/view/page.css.in", {});
  const auto script = templates.render("templates/view/page.js.in", {});
  // With no '<' in it, no text can end the element that holds the data.
  const auto json = replace_all(printable(text::to_json(data)), "<", "\\u003c");
  return std::string(page_mark) +
         templates.render("templates/view/page.html", {{"STYLE", style},
                                                       {"STYLE_HASH", policy_hash(style)},
                                                       {"SCRIPT", script},
                                                       {"SCRIPT_HASH", policy_hash(script)},
                                                       {"DATA", json}});
}

}  // namespace

GatheredPage gather_page(const app::PageSubject& subject, EventSink& user) {
  auto data = subject.task ? task_page_data(subject, user) : report_page_data(subject.report);
  data.set("made", timestamp());
  return {std::move(data), subject.okstra_root, fs::absolute(subject.output)};
}

void write_page(const GatheredPage& page, Watched watched) {
  if (is_present(page.file) && !is_page(page.file)) {
    throw refusal("'{}' exists, and is not a page that `view` made", page.file.native())
        .hint("name another file with -o FILE");
  }
  write_file(page.file, render_page(page, watched), FileKind::derived);
}

Exit print(Printer& out, const app::PageSubject& result) {
  const auto page = gather_page(result, out.story());
  if (result.output == "-") {
    return out.answer(render_page(page, Watched::no));
  }
  write_page(page, Watched::no);
  return out.answer(page.file.native());
}

}  // namespace okstra::view
