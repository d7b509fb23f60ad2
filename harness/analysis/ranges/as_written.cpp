#include "harness/analysis/ranges/as_written.hpp"

#include <cmath>
#include <cstdlib>

namespace glparity::ranges {

std::optional<references::Range> literal_as_written(numeric::Number literal) {
  if (literal.type != numeric::Scalar::f32 || !std::isnormal(literal.as<float>())) return std::nullopt;
  // The digits are gone. A float that its own shortest decimal misses was hardly written out in full.
  const auto value = literal.as<float>();
  int exponent = 0;
  if (std::strtod(literal.decimal().c_str(), nullptr) == value || std::fabs(std::frexp(value, &exponent)) == 0.5F) {
    return std::nullopt;
  }
  return references::fresh(std::nextafter(value, -INFINITY), std::nextafter(value, INFINITY));
}

std::optional<references::Range> double_literal_as_read(numeric::Number literal) {
  if (literal.type != numeric::Scalar::f64) return std::nullopt;
  const auto value = literal.as<double>();
  if (!std::isnormal(value) || value == std::trunc(value) || value == static_cast<float>(value)) return std::nullopt;
  return references::fresh(std::nextafter(value, -HUGE_VAL), std::nextafter(value, HUGE_VAL));
}

}  // namespace glparity::ranges
