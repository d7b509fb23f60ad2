#include "references/series.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "harness/base/mix.hpp"

namespace glparity::references::series {
namespace {

/// From 0 to 1.
double share(std::uint64_t index) { return static_cast<double>(base::mix(index + 1) >> 11) * 0x1p-53; }

void expect_near(double found, long double exact, double x) {
  ASSERT_LE(std::fabs(found - exact), error * std::fabs(exact)) << std::hexfloat << x;
}

TEST(Series, ExponentialsAndLogarithmsKeepTheirBound) {
  for (std::uint64_t i = 0; i < 100'000 && !HasFailure(); ++i) {
    const double x = std::ldexp(((2 * share(i)) - 1) * largest_exponent, -static_cast<int>(i % 30));
    expect_near(exp(x), std::exp(static_cast<long double>(x)), x);
    expect_near(exp2(x), std::exp2(static_cast<long double>(x)), x);
    const double y = std::exp2(x);
    expect_near(log(y), std::log(static_cast<long double>(y)), y);
    expect_near(log2(y), std::log2(static_cast<long double>(y)), y);
  }
}

TEST(Series, SinesKeepTheirBoundAlsoAtTheFloatsNearestToTheirZeros) {
  const auto check = [](double x) {
    expect_near(sin(x), std::sin(static_cast<long double>(x)), x);
    expect_near(cos(x), std::cos(static_cast<long double>(x)), x);
  };
  for (std::uint64_t i = 0; i < 100'000 && !HasFailure(); ++i)
    check(static_cast<float>(std::ldexp(((2 * share(i)) - 1) * largest_angle, -static_cast<int>(i % 30))));
  for (int quarters = 1; quarters < largest_angle * 2 / std::numbers::pi && !HasFailure(); ++quarters)
    check(static_cast<float>(quarters * std::numbers::pi / 2));
}

TEST(Series, AreExactWhereTheValueIsWhole) {
  for (int n = -200; n <= 200; ++n) {
    EXPECT_EQ(exp2<double>(n), std::ldexp(1.0, n));
    EXPECT_EQ(log2(std::ldexp(1.0, n)), n);
  }
  EXPECT_EQ(exp(0.0), 1);
  EXPECT_EQ(log(1.0), 0);
  EXPECT_EQ(cos(0.0), 1);
  EXPECT_TRUE(sin(-0.0) == 0 && std::signbit(sin(-0.0)));
}

}  // namespace
}  // namespace glparity::references::series
