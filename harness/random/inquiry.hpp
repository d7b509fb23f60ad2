#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "harness/random/driver.hpp"
#include "harness/random/known_bugs.hpp"
#include "harness/random/specimen.hpp"

namespace glparity::random {

/// A kernel that went wrong, and what is known of why.
struct Incident {
  Failure failure;  ///< of `kernel`
  /// The known bugs that cause it. If there are none it is unexplained, and `kernel` has been made small.
  std::vector<std::string_view> causes;
  TreeKernel kernel;
};

/// Tries the kernel, and looks into a failure. Its cause is a known bug only if the driver fails that bug's case, and
/// passes this kernel once that bug's construct is rewritten. Any other failure is shrunk with those rewrites in
/// place, so that it cannot turn into a known one; `seconds` are for that. Throws Unsupported.
std::optional<Incident> inquire(Specimen& specimen, Driver& driver, const shader::Target& target,
                                std::span<const KnownBug> bugs, double seconds);

}  // namespace glparity::random
