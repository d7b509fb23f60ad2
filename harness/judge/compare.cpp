#include "harness/judge/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/numeric/float_format.hpp"
#include "references/range.hpp"

namespace glparity::judge {

using numeric::Number;
using numeric::Scalar;

namespace {

Number as_type(Scalar type, Number number) {
  return number.type == type ? number : Number::from_double(type, number.to_double());
}

double steps_between(Number a, Number b) {
  const std::uint64_t first = ordinal(a);
  const std::uint64_t second = ordinal(b);
  return static_cast<double>(first > second ? first - second : second - first);
}

}  // namespace

void Deviation::include(const Deviation& other) {
  ulp = std::max(ulp, other.ulp);
  abs = std::max(abs, other.abs);
  rel = std::max(rel, other.rel);
}

std::uint64_t ordinal(Number number) {
  constexpr std::uint64_t middle = std::uint64_t{1} << 63;
  if (number.type == Scalar::i32) return middle + static_cast<std::uint64_t>(std::int64_t{number.as<std::int32_t>()});
  if (number.type == Scalar::i64) return middle + number.bits;
  if (!numeric::is_float(number.type)) return number.bits;
  const bool single = number.type == Scalar::f32;
  const std::uint64_t sign = single ? std::uint64_t{1} << 31 : middle;
  const std::uint64_t magnitude = number.bits & ~sign;
  if (magnitude > (single ? Number::of(INFINITY) : Number::of(references::infinity)).bits) return ~std::uint64_t{0};
  return (number.bits & sign) != 0 ? middle - magnitude : middle + magnitude;
}

Deviation deviation(Number actual, Number expected) {
  const double value = actual.to_double();
  const double target = expected.to_double();
  if (!std::isfinite(value) || !std::isfinite(target)) {
    // An exact value beyond the largest float is met by the infinity that it rounds to.
    const bool same = numeric::is_float(actual.type) && ordinal(actual) == ordinal(as_type(actual.type, expected));
    return same ? Deviation{} : Deviation{references::infinity, references::infinity, references::infinity};
  }
  Deviation result{.abs = std::fabs(value - target)};
  if (actual.type == expected.type) {
    result.ulp = steps_between(actual, expected);
    if (!numeric::is_float(actual.type)) result.abs = result.ulp;  // doubles cannot tell large 64-bit integers apart
  } else {
    result.ulp = numeric::is_float(actual.type) ? result.abs / numeric::format_of(actual.type).ulp(target) : result.abs;
  }
  result.rel = result.abs == 0 ? 0 : result.abs / std::fabs(target);
  return result;
}

bool meets(const model::Tolerance& tolerance, Number actual, Number expected) {
  if (tolerance.exact && is_float(actual.type)) return actual == as_type(actual.type, expected);
  const Deviation error = deviation(actual, expected);
  if (error.abs == 0) return true;
  if (std::isinf(error.ulp)) return false;
  return (tolerance.ulp && error.ulp <= *tolerance.ulp) || (tolerance.abs && error.abs <= *tolerance.abs) ||
         (tolerance.rel && error.rel <= *tolerance.rel);
}

std::string describe(const model::Tolerance& tolerance) {
  std::string text = tolerance.exact ? "exact = true" : "";
  const auto add = [&](std::string_view key, const std::optional<double>& bound) {
    if (bound) text += fmt::format("{}{} = {}", text.empty() ? "" : " or ", key, *bound);
  };
  add("ulp", tolerance.ulp);
  add("abs", tolerance.abs);
  add("rel", tolerance.rel);
  return text;
}

std::string describe_error(Number actual, Number expected) {
  const Deviation error = deviation(actual, expected);
  if (actual == expected) return "";
  if (!numeric::is_float(actual.type)) return fmt::format("off by {}", error.abs);
  if (error.abs == 0) return actual.type == expected.type ? "equal, but for its bits" : "";
  if (std::isinf(error.ulp)) return "not comparable";
  return fmt::format("{:.6g} ULP, {:.3g} absolute", error.ulp, error.abs);
}

}  // namespace glparity::judge
