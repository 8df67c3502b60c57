#include "handoff/issue.hpp"

#include "handoff/gh.hpp"
#include "text/json.hpp"
#include "util/regex.hpp"

namespace okstra::handoff {

std::int64_t issue_number(const std::string& name) {
  static const Regex form(
      R"(^(?:#?|https?://[^/\s]+/[^/\s]+/[^/\s]+/issues/)(\d+)/?(?:[#?]\S*)?$)");
  const auto found = form.find(name);
  const auto number = found ? parse_integer(found->at(1)).value_or(0) : 0;
  if (number < 1) {
    throw misuse("'--issue {}' is neither the number nor the URL of an issue", name);
  }
  return number;
}

Issue read_issue(const Host& host, const Path& directory, const std::string& name) {
  const auto number = std::to_string(issue_number(name));
  if (!host.find_program("gh")) {
    throw misuse("'gh' is not on PATH to read issue {}", number)
        .blaming(ErrorKind::environment)
        .hint("install GitHub's gh, or save the issue's text and pass it with --from FILE");
  }
  const auto result = run_gh(host, directory,
                             {"issue", "view", name.starts_with("http") ? name : number, "--json",
                              "title,body,url,state"});
  if (!result.ok()) {
    throw refusal("cannot read issue {}: 'gh issue view' {}", number, result.describe())
        .with_details(split(result.err, '\n'));
  }
  const auto answer = text::parse_json(result.out, "the answer of 'gh issue view'");
  if (answer["title"].text().empty()) {
    throw refusal("the answer of 'gh issue view' has no title for issue {}", number);
  }
  return {answer["url"].text(), answer["title"].text(), answer["body"].text(),
          ascii_lower(answer["state"].text()) != "closed"};
}

}  // namespace okstra::handoff
