#pragma once

#include "plan/plan.hpp"
#include "plan/scope.hpp"
#include "util/file_source.hpp"

namespace okstra::plan {

/// The files after whose change the plan's setup has to run again: those of `setup_inputs`, or else
/// the manifests and lock files anywhere, and the paths that the command names. A setup that builds
/// the project's own code, itself or through a script among the files, depends on every file.
Scope setup_inputs_of(const Plan& plan, const FileSource& files);

}  // namespace okstra::plan
