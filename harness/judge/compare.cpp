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

constexpr Deviation incomparable{references::infinity, references::infinity, references::infinity};

Exact exact_value(Number number) {
  if (number.type != Scalar::i64 && number.type != Scalar::u64) return {number.to_double()};
  const long double whole = number.type == Scalar::i64 ? static_cast<long double>(number.as<std::int64_t>())
                                                       : static_cast<long double>(number.bits);
  return {static_cast<double>(whole), static_cast<double>(whole - static_cast<double>(whole))};
}

bool is_within(const model::Tolerance& tolerance, const Deviation& error) {
  if (error.abs == 0) return true;
  if (std::isinf(error.ulp)) return false;
  return (tolerance.ulp && error.ulp <= *tolerance.ulp) || (tolerance.abs && error.abs <= *tolerance.abs) ||
         (tolerance.rel && error.rel <= *tolerance.rel);
}

}  // namespace

void Deviation::include(const Deviation& other) {
  ulp = std::max(ulp, other.ulp);
  abs = std::max(abs, other.abs);
  rel = std::max(rel, other.rel);
}

std::uint64_t ordinal(Number number) {
  constexpr std::uint64_t middle = std::uint64_t{1} << 63;
  if (is_small(number.type) && !is_float(number.type)) return ordinal(number.held());
  if (number.type == Scalar::i32) return middle + static_cast<std::uint64_t>(std::int64_t{number.as<std::int32_t>()});
  if (number.type == Scalar::i64) return middle + number.bits;
  if (!numeric::is_float(number.type)) return number.bits;
  const std::uint64_t sign = (mask_of(number.type) / 2) + 1;
  const std::uint64_t magnitude = number.bits & ~sign;
  if (std::isnan(number.to_double())) return ~std::uint64_t{0};
  return (number.bits & sign) != 0 ? middle - magnitude : middle + magnitude;
}

Deviation deviation(Number actual, Exact exact, const numeric::FloatFormat& format) {
  const Exact value = exact_value(actual);
  if (!std::isfinite(value.value) || !std::isfinite(exact.value)) {
    // An exact value beyond the largest float is met by the infinity that it rounds to.
    const bool overflows = std::fabs(exact.value) > format.max() && value.value == exact.value * references::infinity;
    return overflows || (std::isnan(value.value) && std::isnan(exact.value)) ? Deviation{} : incomparable;
  }
  const double abs = std::fabs((value.value - exact.value) + (value.rest - exact.rest));
  return {numeric::is_float(actual.type) ? abs / exact.ulp(format) : abs, abs,
          abs == 0 ? 0 : abs / std::fabs(exact.value)};
}

Deviation deviation(Number actual, Number expected) {
  Deviation result = deviation(actual, exact_value(expected), numeric::format_of(actual.type));
  const bool are_finite = std::isfinite(actual.to_double()) && std::isfinite(expected.to_double());
  if (actual.type == expected.type && are_finite) result.ulp = steps_between(actual, expected);
  return result;
}

bool meets(const model::Tolerance& tolerance, Number actual, Exact exact, const Leeway& leeway) {
  const numeric::FloatFormat& format = leeway.format != nullptr ? *leeway.format : numeric::format_of(actual.type);
  Deviation error = deviation(actual, exact, format);
  if (!numeric::is_float(actual.type) || error.abs == 0) return is_within(tolerance, error);
  if (leeway.flushes && actual.to_double() == 0 && std::fabs(exact.value) < format.min_normal()) return true;
  if (leeway.ulp != 0 && std::isfinite(error.ulp) && error.ulp > 0) {
    const double factor = std::max(1 + (leeway.ulp / error.ulp), 0.0);
    error = {error.ulp + leeway.ulp, error.abs * factor, error.rel * factor};
  }
  return (tolerance.exact && error.ulp <= 0.5) || is_within(tolerance, error);
}

bool meets(const model::Tolerance& tolerance, Number actual, Number expected, const Leeway& leeway) {
  if (leeway.format != nullptr) return meets(tolerance, actual, exact_value(expected), leeway);
  if (tolerance.exact && is_float(actual.type)) return actual == as_type(actual.type, expected);
  return is_within(tolerance, deviation(actual, expected));
}

bool misses_finite(Number value, double expected) {
  return numeric::is_float(value.type) && !std::isfinite(value.to_double()) &&
         std::fabs(expected) <= numeric::format_of(value.type).max();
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
