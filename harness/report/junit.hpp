#pragma once

#include <string>

#include "harness/report/report.hpp"

namespace glparity::report {

/// One test suite for each backend and device, in the dialect that GitLab and the GitHub actions all read.
std::string to_junit(const Report& report);

}  // namespace glparity::report
