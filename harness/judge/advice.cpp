#include "harness/judge/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/operations.hpp"
#include "harness/judge/sampling.hpp"
#include "references/op_table.hpp"

namespace glparity::judge {

using analysis::Finding;

namespace {

/// Beyond this a count of ULP says little: the range reaches zero, or nearly.
constexpr double max_useful_ulp = 1 << 20;

/// The operation that turns rounding error into an arbitrary result. Two drivers may well agree on such noise, but the
/// third will not, however wide the tolerance.
const Finding* source_of_noise(std::span<const ranges::Instability> unstable) {
  const auto found = std::ranges::find_if(unstable, &ranges::Instability::is_noise);
  return found == unstable.end() ? nullptr : &found->warning;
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

/// The root mean square of the finite expected values.
double typical_size(const Sides& sides) {
  long double sum = 0;
  std::uint64_t count = 0;

  sides.for_each([&](const ViewSite& site) {
    const std::optional<numeric::Number> expected = sides.expected(site);
    if (!expected || !std::isfinite(expected->to_double())) return;
    sum += std::pow(static_cast<long double>(expected->to_double()), 2);
    ++count;
  });
  return count == 0 ? 0 : static_cast<double>(std::sqrt(sum / count));
}

bool yardstick_meets_reference(const Sides& sides) {
  if (sides.known.empty()) return true;
  if (sides.yardstick.empty() || sides.check.unordered) return false;
  Sides as_written = sides;
  as_written.actual = sides.yardstick;
  return find_differences(as_written).failures.count() == 0;
}

/// Whether regrouping and fusing are all the freedom that a driver has with these kernels, but for how it rounds.
bool precise_would_fix(const runtime::Job& job) {
  using enum references::Op;
  const auto is_plain = [](const ir::Compute& compute) {
    return compute.op == add || compute.op == subtract || compute.op == multiply;
  };
  const auto has_own_error = [&](const ir::Compute& compute) {
    const bool is_inexact = references::info_of(compute.op).is(references::OpInfo::rounds) && compute.op != convert;
    return compute.precision != numeric::Precision::high || (is_inexact && !is_plain(compute));
  };
  return !any_float_operation(job, has_own_error) &&
         any_float_operation(job, [&](const ir::Compute& compute) { return is_plain(compute) && !compute.precise; });
}

/// The tolerance that allows for a deviation, unless it would let nearly anything pass.
std::string meaningful_tolerance(const Sides& sides, const Deviation& promised) {
  const std::string in_ulp = promised.ulp <= max_useful_ulp ? fmt::format("ulp = {}", std::ceil(promised.ulp)) : "";
  if (is_too_wide(promised.abs, typical_size(sides)))
    return numeric::is_float(sides.check.view.type.scalar) ? in_ulp : "";
  return fmt::format("{}{}abs = {}", in_ulp, in_ulp.empty() ? "" : ", or ", rounded_up(promised.abs));
}

}  // namespace

std::string advise_from_spread(const Sides& sides, Evidence& evidence) {
  const std::optional<Deviation> spread = tolerance_from_spread(sides, evidence);
  const std::string tolerance = spread && spread->abs > 0 ? meaningful_tolerance(sides, *spread) : "";
  return tolerance.empty() ? "" : "every simulated driver meets " + tolerance;
}

std::vector<std::string> advise_on_tolerance(const runtime::Job& job, const Sides& sides, Evidence& evidence,
                                             const Escapes& escapes, std::span<const ranges::Instability> unstable) {
  if (const Finding* const source = source_of_noise(unstable)) return {advise_on_noise(*source)};
  std::vector<std::string> advice;
  if (const std::string promised = meaningful_tolerance(sides, escapes.promised); !promised.empty())
    advice.push_back("GLSL promises " + promised);
  // The promise is a worst case.
  if (advice.empty() ||
      tolerance_from_spread(sides, evidence).value_or(escapes.promised).abs < escapes.promised.abs / 2) {
    if (const std::string sampled = advise_from_spread(sides, evidence); !sampled.empty())
      advice.push_back(sampled + ", which is a sample and no promise");
  }
  if (!escapes.needs_tolerance && !escapes.widths.too_wide && escapes.widths.judged > 0) {
    const std::string rest =
        escapes.widths.unjudged == 0 ? "" : fmt::format(", and {} are unjudged", escapes.widths.unjudged);
    advice.push_back("without a tolerance, each value is held to its own allowed range" + rest);
  }
  if (advice.empty())
    advice.emplace_back(
        "GLSL promises no tolerance that a wrong result would miss; make the computation better conditioned");
  if (escapes.promised.abs > 0 && yardstick_meets_reference(sides) && precise_would_fix(job)) {
    advice.emplace_back(
        "drivers may regroup and fuse arithmetic: if the result depends on the order as written, declare its variables "
        "`precise` (on ES 3.1, with GL_EXT_gpu_shader5)");
  }
  return advice;
}

std::string advise_on_width(const Sides& sides, Evidence& evidence, const Differences& differences,
                            std::span<const ranges::Instability> unstable) {
  if (const Finding* const source = source_of_noise(unstable)) return advise_on_noise(*source);
  const std::string& name = sides.check.view.name;
  const std::string_view other = sides.known.empty() ? "cpu" : "the reference";
  if (differences.incomparable) {
    return fmt::format(
        "`{}` and {} disagree on a NaN or an infinity, which no tolerance covers; `exact = true` shows where", name,
        other);
  }
  // A tolerance that is made from the distance to the reference would pass whatever fault that distance comes from.
  if (evidence.simulation() == nullptr)
    return fmt::format("give the check of `{}` the tolerance that the values' use needs", name);
  const auto is_open = [&] {
    bool found = false;
    sides.for_each([&](const ViewSite& site) { found = found || evidence.allowed(sides.place(site)).is_open; });
    return found;
  };
  const std::string sampled = evidence.has_ranges() && is_open() ? "" : advise_from_spread(sides, evidence);
  if (!sampled.empty())
    return fmt::format("a tolerance would judge `{}`: {}, which is a sample and no promise", name, sampled);
  return fmt::format(
      "conforming drivers may differ too much in `{}` for any tolerance to mean something: make the computation better "
      "conditioned, or check it in smaller steps",
      name);
}

}  // namespace glparity::judge
