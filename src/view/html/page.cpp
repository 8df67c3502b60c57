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
std::string render_page(const prompts::TemplateEngine& templates, Value data) {
  data.set("made", timestamp());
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

/// Refuses to replace anything but a page that render_page() made.
void write_page(const Path& path, const std::string& page) {
  if (is_present(path) && !is_page(path)) {
    throw refusal("'{}' exists, and is not a page that `view` made", path.native())
        .hint("name another file with -o FILE");
  }
  write_file(path, page, FileKind::derived);
}

}  // namespace

Exit print(Printer& out, const app::PageSubject& result) {
  const auto page = render_page(
      prompts::TemplateEngine(result.okstra_root),
      result.task ? task_page_data(result, out.story()) : report_page_data(result.report));
  if (result.output == "-") {
    return out.answer(page);
  }
  write_page(fs::absolute(result.output), page);
  return out.answer(fs::absolute(result.output).native());
}

}  // namespace okstra::view
