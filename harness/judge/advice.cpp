#include "harness/judge/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/numeric/float_format.hpp"

namespace glparity::judge {

using analysis::Finding;

namespace {

/// Beyond this a count of ULP says little: the range reaches zero, or nearly.
constexpr double max_useful_ulp = 1 << 20;
/// One driver's differences are a sample of one, so a suggestion leaves room for the next.
constexpr double suggestion_margin = 4;

/// The operation that turns rounding error into an arbitrary result. Two drivers may well agree on such noise, but the
/// third will not, however wide the tolerance.
const Finding* source_of_noise(std::span<const Finding> unstable) {
  constexpr std::array<std::string_view, 3> wrapping{"fract", "mod", "modf"};
  const auto found = std::ranges::find_if(
      unstable, [&](const Finding& finding) { return std::ranges::count(wrapping, finding.builtin) > 0; });
  return found == unstable.end() ? nullptr : &*found;
}

std::string advise_on_noise(const Finding& source) {
  return fmt::format(
      "`{}` at {}:{} turns rounding error into another result altogether, so conforming drivers need not agree. "
      "Compute this in integers (for noise, an integer hash), or keep its operands away from the jump",
      source.builtin, source.file, source.line);
}

/// Two significant digits, never less than `value`.
std::string rounded_up(double value) {
  if (value == 0) return "0";
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return fmt::format("{:.2g}", (std::floor(value / unit) + 1) * unit);
}

/// The root mean square of the finite expected values, and one step of their type at that size.
std::pair<double, double> typical_size(const Sides& sides) {
  long double sum = 0;
  std::uint64_t count = 0;
  numeric::Scalar type = numeric::Scalar::u32;
  sides.for_each([&](const ViewSite& site) {
    const std::optional<numeric::Number> expected = sides.expected(site);
    if (!expected || !std::isfinite(expected->to_double())) return;
    sum += std::pow(static_cast<long double>(expected->to_double()), 2);
    ++count;
    type = site.type;
  });
  const double rms = count == 0 ? 0 : static_cast<double>(std::sqrt(sum / count));
  return {rms, numeric::is_float(type) ? numeric::format_of(type).ulp(rms) : 0};
}

bool yardstick_meets_reference(const Sides& sides) {
  if (sides.known.empty()) return true;
  if (sides.yardstick.empty()) return false;
  Sides as_written = sides;
  as_written.actual = sides.yardstick;
  return find_differences(as_written).failures.count() == 0;
}

}  // namespace

std::vector<std::string> advise_on_tolerance(const Sides& sides, const Escapes& escapes,
                                             std::span<const Finding> unstable) {
  if (const Finding* const source = source_of_noise(unstable)) return {advise_on_noise(*source)};
  const Deviation& promised = escapes.promised;
  if (!std::isfinite(promised.abs)) {
    return {"GLSL promises no bound for some of these values; without a tolerance they are counted as unjudged"};
  }
  const std::string in_ulp =
      promised.ulp <= max_useful_ulp ? fmt::format("ulp = {}, or ", std::ceil(promised.ulp)) : "";
  std::vector<std::string> advice{
      fmt::format("GLSL promises {}abs = {}; without a tolerance, each value is held to its own allowed range", in_ulp,
                  rounded_up(promised.abs))};
  if (sides.check.tolerance.exact && promised.abs > 0 && yardstick_meets_reference(sides)) {
    advice.emplace_back(
        "drivers may regroup and fuse arithmetic: if the result depends on the order as written, declare its variables "
        "`precise` (on ES 3.1, with GL_EXT_gpu_shader5)");
  }
  return advice;
}

std::string advise_on_width(const Sides& sides, const Differences& differences, std::span<const Finding> unstable) {
  if (const Finding* const source = source_of_noise(unstable)) return advise_on_noise(*source);
  const std::string& name = sides.check.view.name;
  const std::string_view other = sides.known.empty() ? "cpu" : "the reference";
  if (differences.incomparable) {
    return fmt::format(
        "`{}` and {} disagree on a NaN or an infinity, which no tolerance covers; `exact = true` shows where", name,
        other);
  }
  const double seen = differences.largest.abs;
  const auto [size, step] = typical_size(sides);
  if (seen * 16 > size) {
    return fmt::format(
        "`{}` differs from {} by up to {:.3g}, too much for values of about {:.3g}: make the computation "
        "better conditioned, or check it in smaller steps",
        name, other, seen, size);
  }
  if (seen == 0 && sides.known.empty()) {
    return fmt::format(
        "`{}` equals cpu here. Give its check `equals` or a tolerance; a run on a driver that differs "
        "suggests one",
        name);
  }
  return fmt::format(
      "`{}` differs from {} by up to {:.3g}, so a check with abs = {} would judge it. That is "
      "experience, not a promise",
      name, other, seen, rounded_up(suggestion_margin * std::max(seen, step)));
}

}  // namespace glparity::judge
