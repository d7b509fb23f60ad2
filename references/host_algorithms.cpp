#include "references/host_algorithms.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace glparity::references {

using numeric::Number;
using numeric::Scalar;

namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "a long double must hold every 64-bit integer");

class Accumulator {
 public:
  Accumulator(Reduction reduction, Scalar result) : reduction_(reduction), result_(result) {
    constexpr long double infinity = std::numeric_limits<long double>::infinity();
    if (reduction != Reduction::sum) value_ = reduction == Reduction::min ? infinity : -infinity;
  }

  void add(Number number) {
    const long double term = real_value(number);
    if (reduction_ == Reduction::min) {
      value_ = std::fmin(value_, term);
    } else if (reduction_ == Reduction::max) {
      value_ = std::fmax(value_, term);
    } else if (!numeric::is_float(result_) && !numeric::is_float(number.type)) {
      wrapped_ += number.type == Scalar::i32 ? static_cast<std::uint64_t>(number.as<std::int32_t>()) : number.bits;
    } else {
      // Neumaier's summation keeps what each addition rounds away.
      const long double sum = value_ + term;
      lost_ += std::fabs(value_) >= std::fabs(term) ? (value_ - sum) + term : (term - sum) + value_;
      value_ = sum;
    }
  }

  [[nodiscard]] Number result() const {
    const long double value = std::isfinite(value_) ? value_ + lost_ : value_;
    if (result_ == Scalar::f32) return Number::of(static_cast<float>(value));
    if (result_ == Scalar::f64 || !(std::fabs(value) < 0x1p64L)) {
      return Number::from_double(result_, static_cast<double>(value));
    }
    const auto magnitude = static_cast<std::uint64_t>(std::fabs(value));
    const std::uint64_t bits = wrapped_ + (value < 0 ? 0 - magnitude : magnitude);
    return Number::load(result_, &bits);
  }

 private:
  Reduction reduction_;
  Scalar result_;
  long double value_ = 0;
  long double lost_ = 0;
  std::uint64_t wrapped_ = 0;
};

bool sorts_before(Number a, Number b) {
  const long double x = real_value(a);
  const long double y = real_value(b);
  return std::isnan(y) ? !std::isnan(x) : x < y;
}

}  // namespace

long double real_value(Number number) {
  if (number.type == Scalar::i64) return static_cast<long double>(number.as<std::int64_t>());
  if (number.type == Scalar::u64) return static_cast<long double>(number.bits);
  return number.to_double();
}

std::vector<Number> host_reduce(Reduction reduction, std::span<const Number> values, std::size_t width, Scalar result) {
  std::vector<Accumulator> totals(width, {reduction, result});
  for (std::size_t i = 0; i < values.size(); ++i) totals[i % width].add(values[i]);
  std::vector<Number> results(width);
  std::ranges::transform(totals, results.begin(), &Accumulator::result);
  return results;
}

std::vector<Number> host_scan(Reduction reduction, std::span<const Number> values, std::size_t width, Scalar result,
                              bool exclusive) {
  std::vector<Accumulator> totals(width, {reduction, result});
  std::vector<Number> results(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    Accumulator& total = totals[i % width];
    if (!exclusive) total.add(values[i]);
    results[i] = total.result();
    if (exclusive) total.add(values[i]);
  }
  return results;
}

std::vector<Number> host_sort(std::span<const Number> values, std::size_t width) {
  const auto element = [&](std::size_t i) { return values.subspan(i * width, width); };
  std::vector<std::size_t> order(values.size() / width);
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(element(a), element(b), sorts_before);
  });
  std::vector<Number> sorted;
  sorted.reserve(values.size());
  for (const std::size_t i : order) sorted.insert(sorted.end(), element(i).begin(), element(i).end());
  return sorted;
}

std::vector<std::uint64_t> host_histogram(std::span<const Number> values, std::span<const Number> edges) {
  std::vector<long double> bounds(edges.size());
  std::ranges::transform(edges, bounds.begin(), real_value);
  std::vector<std::uint64_t> counts(edges.size() - 1);
  for (const Number number : values) {
    const long double value = real_value(number);
    if (value >= bounds.front() && value < bounds.back()) {
      ++counts[std::ranges::upper_bound(bounds, value) - bounds.begin() - 1];
    }
  }
  return counts;
}

}  // namespace glparity::references
