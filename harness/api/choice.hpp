#pragma once

#include <functional>
#include <string>
#include <vector>

#include "glparity/backend.hpp"

namespace glparity::api {

/// A result for each backend. One that is unavailable, or skips, is a failure if `choice` requires it.
std::vector<RunResult> on_each_backend(const BackendChoice& choice, const std::vector<std::string>& names,
                                       const std::function<RunResult(Backend&)>& run);

}  // namespace glparity::api
