#pragma once

#include <string>

#include "harness/model/result.hpp"

namespace glparity::report {

/// "  never ran: blur.comp:12-15, 20, part of 31", on a line for each file that has such code.
std::string unreached_lines(const model::Result& result);

}  // namespace glparity::report
