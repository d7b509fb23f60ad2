#include "harness/judge/widths.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>

namespace glparity::judge {

using ranges::Allowed;

namespace {

constexpr std::size_t max_examples = 3;
/// Samples come from every exponent, so some always overflow or underflow.
constexpr std::uint64_t samples_per_warning = 8;

struct Span {
  double low;
  double high;

  /// An infinity that is the only allowed value has no width.
  [[nodiscard]] double width() const { return low == high || (std::isnan(low) && std::isnan(high)) ? 0 : high - low; }
  [[nodiscard]] double least() const { return low > 0 ? low : std::max(-high, 0.0); }
  [[nodiscard]] bool is_narrow() const {
    const double size = width();
    return size == 0 || (std::isfinite(size) && !is_too_wide(size, std::max(-low, high)));
  }
};

/// The range itself, or that of the widest field of a packed word.
Span span_of(const Allowed& allowed) {
  if (!allowed.anything && allowed.fields == references::Fields::whole)
    return {allowed.low.to_double(), allowed.high.to_double()};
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

double widest_judged(double scale) { return scale / scale_per_width; }

bool is_judged(const Allowed& allowed, double scale) {
  const Span span = span_of(allowed);
  return is_judged_by_itself(allowed, span, allowed.low.type) || !is_too_wide(span.width(), scale);
}

WidthCensus::WidthCensus(const ViewScalars& scalars, const analysis::Samples* samples)
    : scalars_(scalars), samples_(samples), computed_(scalars.slots().size()), squares_(scalars.slots().size()) {}

void WidthCensus::add(const ViewSite& site, const Allowed& allowed) {
  ++total_;
  if (samples_ != nullptr && allowed.anything) {
    ++outside_domain_;
    const std::uint64_t sample = site.index / (scalars_.size() / samples_->meant.size());
    meant_undefined_ += samples_->meant[sample] ? 1 : 0;
    if (samples_->meant[sample] && !samples_->subnormal[sample])
      ++undefined_.try_emplace(allowed.origin, allowed, 0).first->second.second;
    return;
  }
  const Span span = span_of(allowed);
  const bool judged = is_judged_by_itself(allowed, span, site.type);
  // Every result of a function is its work, also where it only picks an argument or compares two.
  if (!allowed.computed && judged && samples_ == nullptr) return;
  add_computed(site, span.least());
  if (!judged) {
    add_doubt(site.slot, span.width(), allowed.origin);
    examples_.try_emplace(allowed.origin, allowed);
  }
}

void WidthCensus::add(std::uint32_t slot, const Tally& tally) {
  total_ += tally.values;
  computed_[slot] += tally.computed;
  Squares& squares = squares_[scalars_.slots()[slot].member];
  squares.count += tally.computed;
  squares.of_words += tally.squares;
}

void WidthCensus::append(WidthCensus later) {
  total_ += later.total_;
  outside_domain_ += later.outside_domain_;
  meant_undefined_ += later.meant_undefined_;
  for (std::size_t i = 0; i < computed_.size(); ++i) {
    computed_[i] += later.computed_[i];
    squares_[i].count += later.squares_[i].count;
    squares_[i].of_words += later.squares_[i].of_words;
    squares_[i].of_wider += later.squares_[i].of_wider;
  }
  std::ranges::move(later.doubts_, std::back_inserter(doubts_));
  examples_.merge(later.examples_);
  for (const auto& [origin, found] : later.undefined_)
    undefined_.try_emplace(origin, found.first, 0).first->second.second += found.second;
}

WidthCensus::Summary WidthCensus::summary() const {
  std::vector<double> rms;
  rms.reserve(squares_.size());
  for (const Squares& squares : squares_) {
    rms.push_back(
        squares.count == 0 ? 0 : static_cast<double>(std::sqrt((squares.of_words + squares.of_wider) / squares.count)));
  }
  Summary result{.unjudged = outside_domain_, .meant_undefined = meant_undefined_};
  for (const ViewScalars::Slot& slot : scalars_.slots()) result.scales.push_back(rms[slot.member]);
  std::vector<std::uint64_t> unjudged(computed_.size());
  std::map<std::uint32_t, std::uint64_t> by_origin;
  for (const Doubt& doubt : std::views::join(doubts_)) {
    if (!is_too_wide(doubt.width, rms[scalars_.slots()[doubt.slot].member])) continue;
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
  const auto meant = samples_ == nullptr ? 0 : static_cast<std::uint64_t>(std::ranges::count(samples_->meant, true));
  for (const auto& [origin, found] : undefined_) {
    if (found.second * samples_per_warning >= meant) result.undefined_examples.push_back(found.first);
  }
  return result;
}

}  // namespace glparity::judge
