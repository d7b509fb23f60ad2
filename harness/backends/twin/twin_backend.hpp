#pragma once

#include <memory>
#include <string_view>

#include "harness/runtime/executor.hpp"

namespace glparity::twin {

inline constexpr std::string_view twin_backend_name = "twin";

/// Runs the twin of each launch that has one, and the other steps on `cpu`. A job without a twin is Unsupported.
std::unique_ptr<runtime::Executor> make_twin_backend();

}  // namespace glparity::twin
