#pragma once

#include <string>
#include <string_view>

#include "prompts/template_engine.hpp"

namespace okstra::analysis {

// The plans that code writes for `do`, as the Markdown of a Stage Map.

struct QuickPlan {
  std::string title;
  std::string request;
  Strings files;  ///< With none, the stage may change anything.
  Strings post;
  std::string proof;
};

/// One stage, and one review for both phases. An error unless it reads back as it was meant.
std::string quick_plan_text(const prompts::TemplateEngine& templates, const QuickPlan& quick);

/// The earlier plan, with the stages of `addition` numbered on from its own and built on all of
/// those that were not dropped. The first of them quotes the request.
std::string continued_plan_text(std::string_view earlier, const Strings& dropped,
                                std::string_view addition, std::string_view request);

/// Whether one of those functions has written the plan for this request, or added to it.
bool plan_quotes_request(std::string_view plan, std::string_view request);

}  // namespace okstra::analysis
