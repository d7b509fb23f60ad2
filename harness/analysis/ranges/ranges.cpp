#include "harness/analysis/ranges/ranges.hpp"

#include <fmt/format.h>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/ranges/range_domain.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::ranges {

using analysis::Finding;
using numeric::Number;
using numeric::Scalar;
using references::Range;

namespace {

/// True if the width is that of a few roundings at the size of the summed terms, or a choice between whole numbers.
bool is_only_rounding(const Range& range) {
  const double width = range.high - range.low;
  if (range.grain >= 0 && width <= 2) return true;
  const double share =
      range.authority == references::Authority::deqp ? 0x1p-6 : 0x1p-16 * std::max(1.0F, range.additions / 16);
  return width <= range.size * std::min(share, 0x1p-6);
}

}  // namespace

struct AllowedRanges::State : RangeState {
  using RangeState::RangeState;
};

AllowedRanges::AllowedRanges(const runtime::Job& job, std::span<const Finding> findings,
                             const exec::CpuOptions& options)
    : state_(std::make_unique<State>(job, findings)) {
  state_->run(options, [this](const exec::CpuDispatch& dispatch) {
    RangeDomain domain(dispatch, *state_);
    exec::Scheduler(dispatch, domain).run_all();
  });
}

AllowedRanges::AllowedRanges(AllowedRanges&&) noexcept = default;
AllowedRanges& AllowedRanges::operator=(AllowedRanges&&) noexcept = default;
AllowedRanges::~AllowedRanges() = default;

Allowed AllowedRanges::at(const ScalarPlace& place) const {
  const Shadow& shadow = state_->shadows[place.memory];
  const auto address = static_cast<std::uint32_t>(place.offset);
  const Number plain = Number::load(place.type, &state_->job.memories[place.memory]->read()[place.offset]);
  const Shadow::Mark mark = shadow.mark(address);
  Allowed allowed{.low = plain, .high = plain, .written = mark.written, .computed = mark.computed};
  if (shadow.is_clobbered()) {
    allowed.written = std::max(mark.written, Allowed::Written::maybe);
    allowed.computed = true;
  } else if (mark.written == Allowed::Written::no &&
             !(numeric::is_float(place.type) && std::isnan(plain.to_double()))) {
    return allowed;
  }

  const Range range = shadow.load({address, exec::word_bytes, place.type}, plain, Shadow::any_epoch);
  allowed.anything = range.anything;
  allowed.authority = range.authority;
  allowed.origin = range.origin;
  if (range.anything || (range.is_point() && !numeric::is_float(place.type))) return allowed;
  const Scalar type = range.fields == references::Fields::float_bits ? Scalar::f32 : place.type;
  // Bounds are doubles themselves, so the relative error of a subnormal double is lost when they are computed.
  const bool is_rounded_double = type == Scalar::f64 && range.computed && range.grain == Range::no_grain;
  constexpr double lost = 8 * std::numeric_limits<double>::denorm_min();
  allowed.low.bits = Number::from_double(type, is_rounded_double ? range.low - lost : range.low).bits;
  allowed.high.bits = Number::from_double(type, is_rounded_double ? range.high + lost : range.high).bits;
  allowed.fields = range.fields;
  allowed.only_rounding = numeric::is_float(type) && is_only_rounding(range);
  return allowed;
}

std::optional<Finding> AllowedRanges::unstable(const Allowed& allowed) const {
  if (allowed.origin == 0) return std::nullopt;
  const auto [module, site] = state_->origin(allowed.origin);
  Finding finding = analysis::finding_at(analysis::FindingKind::unstable, *module, *site);
  const std::string what = site->subject.name.empty() ? "this condition" : "`" + site->subject.name + "`";
  finding.message =
      allowed.anything
          ? fmt::format("GLSL promises nothing from {} on: it may overflow, give NaN or be undefined here", what)
          : fmt::format("the allowed range grows wide at {}, and ends as {}", what, allowed.text());
  return finding;
}

std::vector<Finding> AllowedRanges::warnings() const { return state_->warnings.findings(); }

}  // namespace glparity::ranges
