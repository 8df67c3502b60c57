#pragma once

#include <string>
#include <string_view>

#include "plan/plan.hpp"
#include "text/diagnostic.hpp"

namespace okstra::plan {

struct PlanReading {
  Plan plan;  ///< Not to be used if the diagnostics hold an error.
  Diagnostics diagnostics;
};

/// Reads either format from a file's bytes, and checks its graph and its paths.
PlanReading read_plan(const std::string& file, std::string_view bytes);

/// The words of a stage's exit contract, less white space, bullets and ticks; empty if it has none.
std::string exit_contract_of(const Stage& stage);

/// The lines of a stage's steps, as they were written, less blank ones and the marks of fences.
Strings steps_of(const Stage& stage);

/// The text of a plan or a companion, less what does not count as an edit: the encoding, line
/// endings, ticks in checkboxes and the `approved` key.
std::string canonical_text(std::string_view bytes);

}  // namespace okstra::plan
