// Checking a function of the host on every float.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "glparity/backend.hpp"

namespace glparity::inline v1 {

struct SweepOptions {
  std::optional<std::pair<double, double>> range{};  ///< both ends included; unset: all 2^32 inputs
  Within tolerance{};                                ///< unset: the range that GLSL allows for the expression
  std::uint32_t stride = 1;
};

/// Errors are over normal inputs whose exact result is a normal number.
struct SweepResult {
  bool passed = false;
  std::uint64_t inputs = 0;
  std::uint64_t failures = 0;
  double max_ulp = 0;
  float max_ulp_at = 0;
  double max_abs = 0;
  float max_abs_at = 0;
  double correctly_rounded = 0;  ///< the share
  std::string text;              ///< all figures, as the command line prints them
};

/// Compares `function` with the real value of `against`, a GLSL expression of `x`. It is called from several threads at
/// once. Throws InputError.
///
///     SweepResult result = sweep(my_exp, "exp(x)", {.range = {{-10, 10}}, .tolerance = {.ulp = 4}});
SweepResult sweep(const std::function<float(float)>& function, const std::string& against,
                  const SweepOptions& options = {});

}  // namespace glparity::inline v1
