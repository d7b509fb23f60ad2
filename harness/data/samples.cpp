#include "harness/data/samples.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "harness/data/random.hpp"
#include "harness/numeric/float_format.hpp"
#include "references/host_algorithms.hpp"

namespace glparity::data {

using numeric::Number;
using numeric::Precision;
using numeric::Scalar;

namespace {

constexpr long double infinity = std::numeric_limits<long double>::infinity();

long double share_of(std::uint64_t bits) { return static_cast<long double>(bits) * 0x1p-64L; }

long double two_to(int exponent) { return std::ldexp(1.0, exponent); }

/// libm is much faster on doubles, which hold every power of two that is needed here.
int exponent_of(long double value) { return std::ilogb(static_cast<double>(value)); }

/// The widths that ESSL promises, in section 4.7.1.
int integer_bits(Scalar type, Precision precision) {
  if (type == Scalar::boolean) return 1;
  if (precision == Precision::high) return static_cast<int>(8 * size_of(type));
  return precision == Precision::medium ? 16 : 9;
}

}  // namespace

Sampler::Sampler(const SampleDomain& domain)
    : type_(domain.type),
      precision_(domain.precision),
      everywhere_(domain.everywhere || !domain.bounds),
      bounded_(domain.bounds.has_value()) {
  if (!numeric::is_float(type_)) {
    const int bits = integer_bits(type_, precision_);
    lowest_ = numeric::is_signed_integer(type_) ? -two_to(bits - 1) : 0;
    highest_ = lowest_ + (two_to(bits) - 1);
  } else {
    const numeric::FloatFormat& format = precision_ == Precision::high ? numeric::format_of(type_) : numeric::binary16;
    digits_ = format.fraction_bits + 1;
    quantum_ = precision_ == Precision::low ? -8 : format.min_exponent - format.fraction_bits;
    highest_ = precision_ == Precision::high ? format.max() : next(precision_ == Precision::low ? 2 : 0x1p14, -1);
    lowest_ = -highest_;
  }
  low_ = lowest_;
  high_ = highest_;
  if (domain.bounds) {
    const long double from = std::max(references::real_value(domain.bounds->first), lowest_);
    const long double to = std::min(references::real_value(domain.bounds->second), highest_);
    low_ = nearest(from) < from ? next(nearest(from), 1) : nearest(from);
    high_ = nearest(to) > to ? next(nearest(to), -1) : nearest(to);
  }
  if (!is_empty()) add_specials();
}

long double Sampler::nearest(long double value) const {
  if (value == 0 || !std::isfinite(value)) return value;
  if (!numeric::is_float(type_)) return std::rint(value);
  if (precision_ == Precision::high) return Number::from_double(type_, static_cast<double>(value)).to_double();
  const long double step = two_to(std::max(exponent_of(value) + 1 - digits_, quantum_));
  return std::rint(value / step) * step;
}

long double Sampler::next(long double value, int direction) const {
  const long double beside = std::nextafter(value, direction * infinity);
  return value + (direction * two_to(value == 0 ? quantum_ : std::max(std::ilogb(beside) + 1 - digits_, quantum_)));
}

Number Sampler::number(long double value) const {
  if (type_ == Scalar::u64) return Number::of(static_cast<std::uint64_t>(value));
  if (type_ == Scalar::i64) return Number::of(static_cast<std::int64_t>(value));
  return Number::from_double(type_, static_cast<double>(value));
}

void Sampler::add_specials() {
  const long double min_normal = numeric::is_float(type_) ? two_to(quantum_ + digits_ - 1) : 3;
  std::vector<long double> values{
      0, 1, -1, low_, high_, infinity, std::numeric_limits<long double>::quiet_NaN(), -0.0L, -infinity};
  const auto add_both_signs = [&values](std::initializer_list<long double> magnitudes) {
    for (const long double magnitude : magnitudes) values.insert(values.end(), {magnitude, -magnitude});
  };
  add_both_signs(
      {2, 0.5, highest_, min_normal, two_to(quantum_), next(1, -1), next(1, 1), next(min_normal, -1), 1.5, 2.5});
  values.insert(values.end(), {lowest_, next(low_, 1), next(high_, -1), next(low_, -1), next(high_, 1)});
  if (numeric::is_float(type_)) {
    // The last tie, the first value without a fraction, and the edges of the integer types.
    add_both_signs({two_to(digits_ - 1) - 0.5L, two_to(digits_ - 1), next(two_to(digits_ - 1), 1), next(0.5, -1),
                    next(0.5, 1), next(2, -1), next(2, 1), next(min_normal, 1), 3, 0.25, 0x1p31L, next(0x1p31L, -1),
                    0x1p32L, 65504, std::numbers::pi_v<long double>, std::numbers::pi_v<long double> / 2});
  } else {
    for (const int bit : {3, 5, 6, 8, 15, 16, 24, 31, 32, 53})
      add_both_signs({two_to(bit) - 1, two_to(bit), two_to(bit) + 1});
  }
  for (long double value : values) {
    value = nearest(value);
    const bool exists = (value >= lowest_ && value <= highest_) || (numeric::is_float(type_) && !std::isfinite(value));
    const bool wanted = everywhere_ || (value >= low_ && value <= high_);
    if (exists && wanted && std::ranges::count(specials_, number(value)) == 0) specials_.push_back(number(value));
  }
}

/// Every binade is as likely as any other, down to `binades` below the largest.
long double Sampler::by_exponent(std::uint64_t bits, long double low, long double high, int binades) const {
  const bool negative = high <= 0 || (low < 0 && (bits & 1U) != 0);
  const long double largest = negative ? -low : high;
  const long double least = negative ? -high : low;
  if (largest == 0) return 0;
  const int top = exponent_of(largest);
  const int bottom = std::max({top - binades, quantum_, least > 0 ? exponent_of(least) : quantum_});
  const long double binade = two_to(bottom + static_cast<int>((bits >> 1U) % static_cast<unsigned>(top - bottom + 1)));
  const long double from = std::max(binade, least);
  const long double magnitude = from + (share_of(random_bits(bits, 0)) * (std::min(2 * binade, largest) - from));
  return negative ? -magnitude : magnitude;
}

Number Sampler::draw(std::uint64_t sample, std::uint64_t bits) const {
  constexpr int all_binades = 1 << 12;
  const std::uint64_t kind = type_ == Scalar::boolean ? 0 : sample % 8;
  if (kind >= 6 && everywhere_) {
    return number(std::clamp(nearest(by_exponent(bits, lowest_, highest_, all_binades)), lowest_, highest_));
  }
  // Uniform over all floats would mean nearly all huge, and most products of those overflow.
  const bool tame = numeric::is_float(type_) && !bounded_;
  long double value = 0;
  if (kind < 3) {
    const long double high = tame ? std::min<long double>(high_, everyday_magnitude) : high_;
    const long double low = tame ? -high : low_;
    if (!numeric::is_float(type_)) return uniform_number(bits, number(low), number(high));
    value = low + (share_of(bits) * (high - low));
  } else if (kind == 3) {
    // A few short values near zero give ties, equal arguments and exact results.
    const long double step = numeric::is_float(type_) ? 0.25 : 1;
    const long double first =
        std::ceil(std::clamp(-16 * step, low_, std::max(low_, high_ - (32 * step))) / step) * step;
    value =
        first + (step * std::floor(share_of(bits) * (std::clamp(std::floor((high_ - first) / step), 0.0L, 32.0L) + 1)));
  } else if (tame) {
    const int reach = exponent_of(highest_) / 4;
    value = by_exponent(bits, -two_to(reach + 1), two_to(reach + 1), (2 * reach) + 4);
  } else {
    value = by_exponent(bits, low_, high_, kind == 4 ? 12 : all_binades);
  }
  return number(std::clamp(nearest(value), low_, high_));
}

}  // namespace glparity::data
