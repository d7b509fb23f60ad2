#include "glparity/sweep.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "glparity/errors.hpp"

namespace glparity {
namespace {

TEST(HostSweep, FindsTheOneWrongResult) {
  const SweepOptions options{.range = {{1, 2}}, .tolerance = {.ulp = 0.5}};
  const SweepResult right = sweep([](float x) { return std::sqrt(x); }, "sqrt(x)", options);
  EXPECT_TRUE(right.passed) << right.text;
  EXPECT_EQ(right.inputs, (1U << 23) + 1);
  EXPECT_EQ(right.correctly_rounded, 1);

  const SweepResult wrong = sweep([](float x) { return x == 1.5625F ? 1.2500002F : std::sqrt(x); }, "sqrt(x)", options);
  EXPECT_FALSE(wrong.passed);
  EXPECT_EQ(wrong.failures, 1);
  EXPECT_EQ(wrong.max_ulp_at, 1.5625F);
  EXPECT_EQ(wrong.max_ulp, 2);
}

TEST(HostSweep, RefusesAReferenceThatDoesNotCompile) {
  EXPECT_THROW(sweep([](float x) { return x; }, "sqr(x)"), InputError);
}

}  // namespace
}  // namespace glparity
