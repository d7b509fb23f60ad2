#include "references/host_algorithms.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace glparity::references {

using numeric::Number;
using numeric::Scalar;

namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T>
std::vector<Number> numbers(std::initializer_list<T> values) {
  std::vector<Number> result;
  for (const T value : values) result.push_back(Number::of(value));
  return result;
}

TEST(HostAlgorithms, IntegerSumsWrapToTheResultType) {
  const auto values = numbers({2147483647, 2, -1});
  EXPECT_EQ(host_reduce(Reduction::sum, values, 1, Scalar::i32), numbers({-2147483647 - 1}));
  EXPECT_EQ(host_reduce(Reduction::sum, values, 1, Scalar::i64), numbers<std::int64_t>({2147483648}));
}

TEST(HostAlgorithms, FloatSumsLoseNothing) {
  EXPECT_EQ(host_reduce(Reduction::sum, numbers({1e30F, 1.0F, -1e30F}), 1, Scalar::f32), numbers({1.0F}));
  EXPECT_EQ(host_reduce(Reduction::sum, numbers({infinity, 1.0F}), 1, Scalar::f32), numbers({infinity}));
}

TEST(HostAlgorithms, ReducesEachComponentAndStartsFromTheIdentity) {
  EXPECT_EQ(host_reduce(Reduction::min, numbers({3.0F, nan, -1.0F, 5.0F}), 2, Scalar::f32), numbers({-1.0F, 5.0F}));
  EXPECT_EQ(host_reduce(Reduction::max, numbers({-3, -2}), 1, Scalar::i32), numbers({-2}));
  EXPECT_EQ(host_reduce(Reduction::min, {}, 1, Scalar::u32), numbers({4294967295U}));
  EXPECT_EQ(host_reduce(Reduction::max, {}, 1, Scalar::f32), numbers({-infinity}));
}

TEST(HostAlgorithms, Scans) {
  EXPECT_EQ(host_scan(Reduction::sum, numbers({1, 2, 3}), 1, Scalar::i32, false), numbers({1, 3, 6}));
  EXPECT_EQ(host_scan(Reduction::max, numbers({2U, 1U, 3U}), 1, Scalar::u32, true), numbers({0U, 2U, 2U}));
}

TEST(HostAlgorithms, SortsWholeElementsWithNanLast) {
  EXPECT_EQ(host_sort(numbers({nan, 2.0F, -infinity}), 1), numbers({-infinity, 2.0F, nan}));
  EXPECT_EQ(host_sort(numbers({2, 0, 1, 9, 1, -9}), 2), numbers({1, -9, 1, 9, 2, 0}));
}

TEST(HostAlgorithms, ABinHoldsItsLowerEdgeOnly) {
  const auto values = numbers({-1.0F, -0.0F, 0.5F, 1.0F, 4.0F, nan, infinity});
  EXPECT_EQ(host_histogram(values, numbers({0.0F, 1.0F, 1.0F, 4.0F})), (std::vector<std::uint64_t>{2, 0, 1}));
}

}  // namespace
}  // namespace glparity::references
