#include "harness/judge/unordered.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/judge/compare.hpp"
#include "harness/numeric/float_format.hpp"

namespace glparity::judge {

using numeric::Number;
using ranges::Allowed;
using shader::Type;

namespace {

/// Unwritten scalars sort last, whatever their type, and NaN just before them.
std::uint64_t key_of(const std::optional<Number>& number, numeric::Scalar type, bool by_bits) {
  if (!number) return ~std::uint64_t{0};
  const Number converted = number->type == type ? *number : Number::from_double(type, number->to_double());
  if (by_bits) return converted.bits;
  return numeric::is_float(type) ? std::min(ordinal(converted), ~std::uint64_t{1}) : ordinal(converted);
}

/// The keys of all that may be within a tolerance of something from `low` to `high`, or further off by `slack`.
KeySpan keys_around(Number low, Number high, numeric::Scalar type, const model::Tolerance& tolerance, double slack) {
  const double magnitude = std::max(std::fabs(low.to_double()), std::fabs(high.to_double()));
  const KeySpan own{key_of(low, type, false), key_of(high, type, false)};
  if (std::isnan(magnitude) || (std::isinf(magnitude) && own.low == own.high)) return own;
  // `rel` is a share of the expected value, which may be the other one of the two.
  const double rel = tolerance.rel.value_or(0);
  if (rel >= 1) return {};
  const auto radius = [&](Number end) {
    const double size = std::isfinite(end.to_double()) ? std::fabs(end.to_double()) : 0;
    const double gap = numeric::is_float(type) ? numeric::format_of(type).ulp(size) : 1;
    return (std::max({tolerance.abs.value_or(0), size * rel / (1 - rel), tolerance.ulp.value_or(0) * gap}) + slack) *
           (1 + 0x1p-40);
  };
  const auto widened = [](KeySpan span, double below, double above) {
    const auto steps = [](double count) {
      return count < 0x1p63 ? static_cast<std::uint64_t>(count) : ~std::uint64_t{0};
    };
    return KeySpan{span.low - std::min(steps(below), span.low), span.high + std::min(steps(above), ~span.high)};
  };
  if (!numeric::is_float(type)) return widened(own, radius(low), radius(high));
  // Beside a power of two the gaps are of two sizes, and a reference may stand for its neighbour.
  const double steps = (2 * std::ceil(tolerance.ulp.value_or(0))) + 1;
  const KeySpan by_steps = widened(own, steps, steps);
  const KeySpan by_distance = widened({ordinal(Number::from_double(type, low.to_double() - radius(low))),
                                       ordinal(Number::from_double(type, high.to_double() + radius(high)))},
                                      1, 1);
  return {std::min(by_steps.low, by_distance.low), std::max(by_steps.high, by_distance.high)};
}

/// The keys of all that a range admits lie between those of its ends.
bool is_interval(const Allowed& range) {
  return !range.anything && range.fields != Allowed::Fields::float_bits &&
         range.fields != Allowed::Fields::half_floats &&
         (range.fields == Allowed::Fields::whole || !numeric::is_signed_integer(range.low.type));
}

std::uint64_t key_of(const Allowed& range, numeric::Scalar type, bool output) {
  if (range.written == Allowed::Written::no && output) return key_of(std::nullopt, type, false);
  return std::midpoint(key_of(range.low, type, false), key_of(range.high, type, false));
}

}  // namespace

const Type* array_in(const model::View& view) {
  const Type* type = &view.type;
  while (type->kind == Type::Kind::structure && type->members.size() == 1) type = &type->element();
  return type->kind == Type::Kind::array ? type : nullptr;
}

Reordering::Reordering(const Sides& sides) : sides_(sides) {
  const Type* const array = array_in(sides.check.view);
  if (!sides.check.unordered || array == nullptr || array->count == 0) return;
  count_ = array->count;
  stride_ = array->stride;
  const std::uint64_t width = sides.scalars.size() / count_;
  sides.scalars.for_each([&](const ViewSite& part) {
    if (part.index < width && (sides.covered == nullptr || !(*sides.covered)[part.offset])) parts_.push_back(part);
  });
}

ViewSite Reordering::site(std::size_t element, std::size_t part) const {
  ViewSite result = parts_[part];
  result.index += element * (sides_.scalars.size() / count_);
  result.offset += element * stride_;
  return result;
}

Pairing Reordering::pair(const Key& item_key, const Key& target_key, const Reach& reach, const Fits& fits) const {
  const auto keys = [this](const Key& key) {
    std::vector<std::uint64_t> all;
    all.reserve(count_ * parts_.size());
    for (std::size_t element = 0; element < count_; ++element) {
      for (std::size_t part = 0; part < parts_.size(); ++part) all.push_back(key(site(element, part)));
    }
    return all;
  };
  const auto elements_fit = [&](std::size_t item, std::size_t target) {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      if (!fits(site(item, part), site(target, part))) return false;
    }
    return true;
  };
  PairingProblem problem{parts_.size(), keys(item_key), keys(target_key), elements_fit};
  if (reach) problem.reach = [&](std::size_t target, std::size_t part) { return reach(site(target, part)); };
  return pair_up(problem);
}

std::vector<std::byte> Reordering::moved_actual(const std::vector<std::size_t>& item_of) const {
  std::vector<std::byte> bytes(sides_.actual.begin(), sides_.actual.end());
  for (std::size_t target = 0; target < count_; ++target) {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      const ViewSite from = site(item_of[target], part);
      std::memcpy(&bytes[site(target, part).offset], &sides_.actual[from.offset], numeric::size_of(from.type));
    }
  }
  return bytes;
}

Sides Reordering::by_expected() {
  if (parts_.empty() || (sides_.known.empty() && sides_.yardstick.empty())) return sides_;
  const model::Tolerance& tolerance = sides_.check.tolerance;
  const auto actual = [this](const ViewSite& at) { return sides_.written(sides_.actual, at); };
  const auto actual_key = [&](const ViewSite& at) { return key_of(actual(at), at.type, tolerance.exact); };
  const auto expected_key = [&](const ViewSite& at) { return key_of(sides_.expected(at), at.type, tolerance.exact); };
  const auto fits = [&](const ViewSite& item, const ViewSite& target) {
    const std::optional<Number> value = actual(item);
    const std::optional<Number> expected = sides_.expected(target);
    return value && expected ? meets(tolerance, *value, *expected) : !value && !expected;
  };
  const Reach reach = [&](const ViewSite& at) {
    const std::optional<Number> expected = sides_.expected(at);
    return expected ? keys_around(*expected, *expected, at.type, tolerance, 0) : KeySpan{.low = expected_key(at)};
  };
  const bool only_equal = tolerance.exact || !tolerance.is_set();
  actual_by_expected_ = moved_actual(pair(actual_key, expected_key, only_equal ? Reach() : reach, fits).item_of);
  Sides result = sides_;
  result.actual = actual_by_expected_;
  return result;
}

Pairing Reordering::pair_references(const std::function<Allowed(const ViewSite&)>& allowed) const {
  const auto known_key = [&](const ViewSite& at) { return key_of(sides_.expected(at), at.type, false); };
  const auto range_key = [&](const ViewSite& at) { return key_of(allowed(at), at.type, sides_.output); };
  const double slack = std::ranges::max(sides_.known, {}, &model::KnownValue::slack).slack;
  const auto reach = [&](const ViewSite& at) {
    const Allowed range = allowed(at);
    return is_interval(range) ? keys_around(range.low, range.high, at.type, sides_.check.tolerance, slack) : KeySpan{};
  };
  const auto is_reachable = [&](const ViewSite& item, const ViewSite& target) {
    return sides_.is_reachable(sides_.known[item.index], allowed(target));
  };
  return pair(known_key, range_key, reach, is_reachable);
}

Sides Reordering::by_ranges(Evidence& evidence) {
  if (parts_.empty()) return sides_;
  const auto allowed = [&](const ViewSite& at) { return evidence.allowed(sides_.place(at)); };
  const auto actual_key = [&](const ViewSite& at) { return key_of(sides_.written(sides_.actual, at), at.type, false); };
  const auto range_key = [&](const ViewSite& at) { return key_of(allowed(at), at.type, sides_.output); };
  const auto reach = [&](const ViewSite& at) {
    const Allowed range = allowed(at);
    if (range.written == Allowed::Written::no && sides_.output)
      return KeySpan{.low = key_of(std::nullopt, at.type, false)};
    if (range.written == Allowed::Written::maybe || !is_interval(range)) return KeySpan{};
    return KeySpan{key_of(range.low, at.type, false), key_of(range.high, at.type, false)};
  };
  const auto is_legal = [&](const ViewSite& item, const ViewSite& target) {
    return sides_.is_legal(sides_.written(sides_.actual, item), allowed(target), target);
  };
  Sides result = sides_;
  actual_by_ranges_ = moved_actual(pair(actual_key, range_key, reach, is_legal).item_of);
  result.actual = actual_by_ranges_;
  if (sides_.known.empty()) return result;

  Pairing pairing = pair_references(allowed);
  if (!pairing.complete)
    pairing = pair_references([&](const ViewSite& at) { return evidence.allowed_as_written(sides_.place(at)); });
  const std::vector<std::size_t>& item_of = pairing.item_of;
  known_by_ranges_.assign(sides_.known.begin(), sides_.known.end());
  for (std::size_t target = 0; target < count_; ++target) {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      known_by_ranges_[site(target, part).index] = sides_.known[site(item_of[target], part).index];
    }
  }
  result.known = known_by_ranges_;
  return result;
}

}  // namespace glparity::judge
