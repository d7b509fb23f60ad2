#include "harness/numeric/float_format.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace glparity::numeric {
namespace {

TEST(FloatFormat, UlpIsTheSmallerGapAtAPowerOfTwo) {
  EXPECT_EQ(binary32.ulp(1.5), 0x1p-23);
  EXPECT_EQ(binary32.ulp(-1), 0x1p-24);
  EXPECT_EQ(binary32.ulp(0), 0x1p-149);
  EXPECT_EQ(binary32.ulp(INFINITY), 0x1p104);
  EXPECT_EQ(binary64.ulp(1e-320), 0x1p-1074);
}

TEST(Half, EveryValueRoundTripsAndEveryTieGoesToEven) {
  EXPECT_EQ(to_half(-2), 0xc000);
  EXPECT_EQ(from_half(1), 0x1p-24F);
  EXPECT_EQ(to_half(65520), 0x7c00);
  for (std::uint16_t bits = 0; bits < 0x7bff; ++bits) {
    ASSERT_EQ(to_half(from_half(bits)), bits);
    ASSERT_EQ(to_half((from_half(bits) + from_half(bits + 1)) / 2), bits + (bits % 2));
  }
}

}  // namespace
}  // namespace glparity::numeric
