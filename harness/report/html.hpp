#pragma once

#include <string>

#include "harness/report/report.hpp"

namespace glparity::report {

/// One page that needs no other file and no network.
std::string to_html(const Report& report);

}  // namespace glparity::report
