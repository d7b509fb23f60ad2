#include "harness/judge/widths.hpp"

#include <algorithm>
#include <cmath>

namespace glparity::judge {

using ranges::Allowed;

namespace {

/// A range is judged if its scale is at least this many times its width.
constexpr double scale_per_width = 16;
constexpr std::uint64_t max_judged_choices = 3;
constexpr std::size_t max_examples = 3;

struct Span {
  double low;
  double high;

  /// An infinity that is the only allowed value has no width.
  [[nodiscard]] double width() const { return low == high || (std::isnan(low) && std::isnan(high)) ? 0 : high - low; }
  [[nodiscard]] double least() const { return low > 0 ? low : std::max(-high, 0.0); }
  [[nodiscard]] bool is_narrow() const {
    const double size = width();
    return size == 0 || (std::isfinite(size) && size * scale_per_width <= std::max(-low, high));
  }
};

/// The range itself, or that of the widest field of a packed word.
Span span_of(const Allowed& allowed) {
  std::optional<Span> widest;
  allowed.for_each_span([&widest](double low, double high) {
    const Span field{low, high};
    if (!widest || std::pair(!field.is_narrow(), field.width()) > std::pair(!widest->is_narrow(), widest->width())) {
      widest = field;
    }
  });
  return widest.value();
}

bool is_judged_by_itself(const Allowed& allowed, const Span& span, numeric::Scalar type) {
  if (span.is_narrow()) return true;
  // A bool that may be either could not fail.
  if (allowed.anything || type == numeric::Scalar::boolean) return false;
  return (allowed.only_rounding && std::isfinite(span.width())) ||
         (!numeric::is_float(type) && allowed.choices() <= max_judged_choices);
}

}  // namespace

WidthCensus::WidthCensus(const ViewScalars& scalars, bool function)
    : scalars_(scalars), function_(function), computed_(scalars.slots().size()), squares_(scalars.slots().size()) {}

void WidthCensus::add(const ViewSite& site, const Allowed& allowed) {
  ++total_;
  if (function_ && allowed.anything) {
    ++outside_domain_;
    return;
  }
  const Span span = span_of(allowed);
  const bool judged = is_judged_by_itself(allowed, span, site.type);
  // Every result of a function is its work, also where it only picks an argument or compares two.
  if (!allowed.computed && judged && !function_) return;
  ++computed_[site.slot];
  // The end nearest to zero, so that wide ranges do not raise the scale that they are measured by.
  if (const long double least = span.least(); std::isfinite(least)) {
    Squares& squares = squares_[scalars_.slots()[site.slot].member];
    squares.sum += least * least;
    ++squares.count;
  }
  if (!judged) {
    doubts_.push_back({span.width(), site.slot, allowed.origin});
    examples_.try_emplace(allowed.origin, allowed);
  }
}

WidthCensus::Summary WidthCensus::summary() const {
  std::vector<double> rms;
  rms.reserve(squares_.size());
  for (const Squares& squares : squares_) {
    rms.push_back(squares.count == 0 ? 0 : static_cast<double>(std::sqrt(squares.sum / squares.count)));
  }
  Summary result{.unjudged = outside_domain_};
  std::vector<std::uint64_t> unjudged(computed_.size());
  std::map<std::uint32_t, std::uint64_t> by_origin;
  for (const Doubt& doubt : doubts_) {
    if (doubt.width * scale_per_width <= rms[scalars_.slots()[doubt.slot].member]) continue;
    ++result.unjudged;
    ++unjudged[doubt.slot];
    ++by_origin[doubt.origin];
  }
  result.judged = total_ - result.unjudged;
  for (std::size_t slot = 0; slot < unjudged.size() && !result.too_wide; ++slot) {
    if (2 * unjudged[slot] > computed_[slot]) {
      result.too_wide = {scalars_.slots()[slot].name, unjudged[slot], computed_[slot]};
    }
  }
  while (!by_origin.empty() && result.examples.size() < max_examples) {
    const auto commonest = std::ranges::max_element(by_origin, {}, [](const auto& entry) { return entry.second; });
    result.examples.push_back(examples_.at(commonest->first));
    by_origin.erase(commonest);
  }
  return result;
}

}  // namespace glparity::judge
