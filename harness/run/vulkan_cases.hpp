#pragma once

#include <span>

#include "harness/run/run_suite.hpp"

namespace glparity::run {

/// For a run with the default backends: adds `vulkan` for the cases that have a kernel in Vulkan GLSL or SPIR-V, or
/// that name it in `on`, if there are any.
void add_vulkan_where_due(RunOptions& options, std::span<const read::CaseRef> cases,
                          const std::function<model::Case(const read::CaseRef&)>& load);

}  // namespace glparity::run
