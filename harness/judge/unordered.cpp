#include "harness/judge/unordered.hpp"

#include <algorithm>

#include "harness/judge/compare.hpp"
#include "harness/judge/pairing.hpp"

namespace glparity::judge {

using numeric::Number;
using ranges::Allowed;
using shader::Type;

namespace {

/// Unwritten scalars sort last, whatever their type.
std::uint64_t key_of(const std::optional<Number>& number, numeric::Scalar type, bool by_bits) {
  if (!number) return ~std::uint64_t{0};
  const Number converted = number->type == type ? *number : Number::from_double(type, number->to_double());
  return by_bits ? converted.bits : ordinal(converted);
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
    if (part.index < width && (sides.covered == nullptr || !(*sides.covered)[part.offset / 4])) parts_.push_back(part);
  });
}

ViewSite Reordering::site(std::size_t element, std::size_t part) const {
  ViewSite result = parts_[part];
  result.index += element * (sides_.scalars.size() / count_);
  result.offset += element * stride_;
  return result;
}

std::vector<std::size_t> Reordering::pair(const Key& item_key, const Key& target_key, bool only_equal_keys,
                                          const Fits& fits) {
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
  Pairing pairing = pair_up(keys(item_key), keys(target_key), parts_.size(), only_equal_keys, elements_fit);
  gave_up_ |= pairing.gave_up;
  return std::move(pairing.item_of);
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
  actual_by_expected_ = moved_actual(pair(actual_key, expected_key, tolerance.exact || !tolerance.is_set(), fits));
  Sides result = sides_;
  result.actual = actual_by_expected_;
  return result;
}

Sides Reordering::by_ranges(const Evidence& evidence) {
  if (parts_.empty()) return sides_;
  const auto allowed = [&](const ViewSite& at) { return evidence.allowed(sides_.place(at)); };
  const auto range_key = [&](const ViewSite& at) {
    const Allowed range = allowed(at);
    const bool unwritten = range.written == Allowed::Written::no && sides_.output;
    return key_of(unwritten ? std::nullopt : std::optional(range.low), at.type, false);
  };
  bool single_values = true;
  sides_.for_each([&](const ViewSite& at) {
    const Allowed range = allowed(at);
    single_values &= !range.anything && range.low == range.high && range.written != Allowed::Written::maybe;
  });

  Sides result = sides_;
  const auto actual_key = [&](const ViewSite& at) { return key_of(sides_.written(sides_.actual, at), at.type, false); };
  const auto is_legal = [&](const ViewSite& item, const ViewSite& target) {
    return sides_.is_legal(sides_.written(sides_.actual, item), allowed(target), target);
  };
  actual_by_ranges_ = moved_actual(pair(actual_key, range_key, single_values, is_legal));
  result.actual = actual_by_ranges_;
  if (sides_.known.empty()) return result;

  const auto known_key = [&](const ViewSite& at) { return key_of(sides_.expected(at), at.type, false); };
  const auto is_reachable = [&](const ViewSite& item, const ViewSite& target) {
    return sides_.is_reachable(sides_.known[item.index], allowed(target));
  };
  const bool all_integers =
      std::ranges::none_of(parts_, [](const ViewSite& part) { return numeric::is_float(part.type); });
  const bool only_equal = single_values && all_integers && !sides_.check.tolerance.is_set();
  const std::vector<std::size_t> item_of = pair(known_key, range_key, only_equal, is_reachable);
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
