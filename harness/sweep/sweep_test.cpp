#include "harness/sweep/sweep.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/sweep/curve.hpp"
#include "harness/sweep/error.hpp"
#include "harness/sweep/figures.hpp"

namespace glparity::sweeps {

using model::Cause;
using model::Result;
using model::Status;
using model::Sweep;
using numeric::Number;

namespace {

using testing::HasSubstr;
using Host = std::function<float(float)>;

Result on_host(const Sweep& sweep, const Host& host, const SweepControl& control = {}) {
  return run_sweep(sweep, std::array{Contestant{.host = host}}, control).front();
}

Result on_cpu(const Sweep& sweep) {
  return run_sweep(sweep, std::array{Contestant{cpu::make_cpu_backend().get()}}).front();
}

float moved(float x, int steps) { return std::bit_cast<float>(std::bit_cast<int>(x) + steps); }

float rounded_exp2(float x) { return static_cast<float>(std::exp2(double{x})); }

Host planted(const Host& good, float at, float wrong) {
  return [=](float x) { return x == at ? wrong : good(x); };
}

TEST(Sweep, FindsOneWrongResult) {
  const Sweep sweep{.call = "exp2(x)", .range = {{1.125, 1.15625}}};
  const float at = moved(1, 1234567);
  EXPECT_EQ(on_host(sweep, rounded_exp2).status, Status::pass);
  for (const float wrong : {moved(rounded_exp2(at), 7), -rounded_exp2(at), 0.0F, INFINITY, NAN}) {
    const Result result = on_host(sweep, planted(rounded_exp2, at, wrong));
    EXPECT_EQ(result.cause, Cause::driver) << wrong;
    EXPECT_EQ(result.mismatched, 1);
    EXPECT_EQ(result.sweep->inputs, (1U << 18) + 1);
    EXPECT_EQ(result.sweep->max_ulp_at, "0x3f92d687");
  }
}

TEST(Sweep, FindsOneWrongResultInEveryKindOfTile) {
  const Host sine = [](float x) { return static_cast<float>(std::sin(double{x})); };
  const auto failures = [](const char* call, const Host& good, float at, float wrong) {
    const auto [low, high] = std::minmax({moved(at, -3000), moved(at, 3000)});
    return on_host({.call = call, .range = {{low, high}}}, planted(good, at, wrong)).mismatched;
  };
  EXPECT_EQ(failures("sin(x)", sine, 1e30F, moved(1, 1)), 1) << "only the codomain bounds it";
  EXPECT_EQ(failures("sin(x)", sine, 1.5707964F, moved(1, 1)), 1);
  EXPECT_EQ(failures("sin(x)", sine, 100, sine(100) + 0.1F), 1);
  EXPECT_EQ(failures("exp2(x)", rounded_exp2, 300, 1), 1) << "overflow";
  EXPECT_EQ(failures("exp2(x)", rounded_exp2, -300, -0x1p-149F), 1) << "underflow";
  EXPECT_EQ(failures("exp2(x)", rounded_exp2, 0x1p-130F, 2), 1) << "a subnormal input";
  EXPECT_EQ(failures("floor(x)", floorf, 1e6F, moved(1e6F, 1)), 1);
  EXPECT_EQ(failures("floor(x)", floorf, 0x1p30F, moved(0x1p30F, -1)), 1);
  EXPECT_EQ(failures("abs(x)", fabsf, -3, moved(3, 1)), 1);
}

TEST(Sweep, SaysWhenOnlyOutwardRoundingAdmitsAResult) {
  const float at = -0.0625F;  // the bound is 3.125 ULP, and the nearest float is 0.083 ULP too low
  const Result result = on_host({.call = "exp2(x)", .range = {{-0.0626, -0.0624}}},
                                planted(rounded_exp2, at, moved(rounded_exp2(at), -4)));
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_EQ(result.sweep->beyond_bound, 1);
  EXPECT_THAT(result.message, HasSubstr("exceeds the specification's bound of 3.12 ULP"));
}

TEST(Sweep, VectorPathsAgreeWithTheModelAndMpfr) {
  for (const char* call : {"sin(x)", "tan(x)", "exp(x)", "log2(x)", "inversesqrt(x)", "atan(x)", "x * x + 1.0"}) {
    for (const float start : {-0x1p-100F, 0.9998F, 3.1413F, 80.0F, 1e20F}) {
      SCOPED_TRACE(testing::Message() << call << " from " << start);
      const auto [low, high] = std::minmax({start, moved(start, 4095)});
      const Question question({.call = call, .range = {{low, high}}});
      std::vector<Point> points(4096);
      for (int i = 0; Point& point : points) point = {Number::of(moved(start, i++)).bits};
      const std::vector<ranges::Allowed> ranges = question.call.allowed(points);
      exact::ExactFunction exact = question.exact;
      std::vector<float> results;
      std::uint64_t outside = 0;
      std::uint64_t nearest = 0;
      for (std::size_t i = 0; i < points.size(); ++i) {
        const double truth = exact.approximate(Arguments(question.axes, points[i])).front();
        const int steps = i % 3 == 0 ? static_cast<int>(i % 11) - 5 : i % 101 == 0 ? static_cast<int>(5 * i) : 0;
        const bool is_measured = std::isnormal(static_cast<float>(truth));
        results.push_back(moved(static_cast<float>(truth), is_measured ? steps : 0));
        outside += ranges[i].admits(Number::of(results.back())) ? 0 : 1;
        nearest += is_measured && std::fabs(results.back() - truth) <= 0.500001 * numeric::binary32.ulp(truth) ? 1 : 0;
      }
      const Result result =
          on_host(question.sweep, [&](float x) { return results[std::bit_cast<int>(x) - std::bit_cast<int>(start)]; });
      EXPECT_EQ(result.mismatched, outside);
      EXPECT_NEAR(static_cast<double>(result.sweep->histogram.front()), static_cast<double>(nearest), 1);
    }
  }
}

TEST(Curve, IsWithinItsResolutionOfMpfr) {
  for (const char* call : {"sin(x)", "tan(x)", "exp2(x)", "log(x)", "acos(x)", "exp(x) - 1.0", "fract(x)"}) {
    const Question question({.call = call});
    const Grid grid(question.axes, 1);
    Curve curve(question, grid);
    exact::ExactFunction exact = question.exact;
    for (const std::size_t part : {0x300, 0x3f7, 0x3f8, 0x404, 0x42f, 0x490, 0xc2f}) {
      curve.trace(part, {0x90000, 0x2000}, [&](const Tile& tile) {
        if (tile.kind == Tile::Kind::overflowing) return;
        for (const std::uint32_t i : {0U, tile.count / 3, tile.count - 1}) {
          const Number x{numeric::Scalar::f32, grid.pattern(part, tile.offset + i)};
          const double truth = exact.real({&x, 1}).front().to_double();
          if (std::isnan(truth) ? std::isnan(tile.exact(i)) : truth == tile.exact(i)) continue;
          ASSERT_NEAR(tile.exact(i), truth, resolution * numeric::binary32.ulp(truth)) << call << " at " << x.hex();
        }
      });
    }
  }
}

TEST(Sweep, HoldsAnApproximationToItsTolerance) {
  Sweep sweep{.call = "fast_exp(x)",
              .range = {{0.01, 0.0101}},
              .library = {.units = {{"fast.glsl", "float fast_exp(float x) { return 1.0 + x * (1.0 + 0.5 * x); }"}}},
              .against = "exp(x)",
              .tolerance = {.ulp = 3}};
  EXPECT_EQ(on_cpu(sweep).status, Status::pass);
  sweep.tolerance.ulp = 0.75;
  const Result result = on_cpu(sweep);
  EXPECT_EQ(result.cause, Cause::tolerance);
  EXPECT_EQ(result.mismatched, result.sweep->inputs);
  EXPECT_NEAR(result.sweep->max_ulp, 1.95, 0.05);  // x^3 / 6, and one rounding
  sweep.tolerance.abs = 3e-7;
  EXPECT_EQ(on_cpu(sweep).status, Status::pass);
}

TEST(Sweep, HoldsCpuToTheReferenceWithinItsRounding) {
  Sweep sweep{.call = "sin(3.1415 * x)", .range = {{0.1, 0.101}}, .against = "sin(3.14159265 * x)"};
  EXPECT_EQ(on_cpu(sweep).cause, Cause::reference);
  sweep.tolerance.abs = 1e-6;
  EXPECT_EQ(on_cpu(sweep).cause, Cause::reference);
  sweep.tolerance.abs = 1e-4;
  EXPECT_EQ(on_cpu(sweep).status, Status::pass);
  EXPECT_EQ(on_cpu({.call = "sin(3.14159265 * x)", .range = sweep.range, .against = sweep.against}).status,
            Status::pass);
}

TEST(Sweep, KeepsTheDigitsOfLiteralsInTheReference) {
  const Result result = on_cpu({.call = "x * 0.1", .range = {{1, 1}}, .against = "0.1 * x * 1.0"});
  EXPECT_NEAR(result.sweep->max_ulp, 0.2, 1e-6) << "the distance of the float 0.1 from a tenth";
}

TEST(Sweep, ShardsMergeToTheFiguresOfTheWhole) {
  const Sweep sweep{.call = "exp2(x)", .range = {{0.9, 1.2}}, .tolerance = {.ulp = 1.25}};
  const Host sloppy = [](float x) { return moved(rounded_exp2(x), 1); };
  const Result whole = on_host(sweep, sloppy);
  Result merged = on_host(sweep, sloppy, {.shard = 1, .shards = 2});
  EXPECT_FALSE(is_complete(*merged.sweep));
  EXPECT_FALSE(merge_sweeps(merged, Result(merged))) << "the same inputs twice";
  ASSERT_TRUE(merge_sweeps(merged, on_host(sweep, sloppy, {.shard = 0, .shards = 2})));
  EXPECT_GT(whole.mismatched, 0);
  EXPECT_EQ(whole.sweep->scope, "float x in [0.9, 1.2]");
  EXPECT_EQ(merged.message, whole.message);
  EXPECT_EQ(merged.sweep->histogram, whole.sweep->histogram);
}

TEST(Sweep, CpuRoundsElementaryFunctionsCorrectly) {
  for (const std::string name : {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh",
                                 "atanh", "exp", "exp2", "log", "log2", "sqrt", "inversesqrt"}) {
    const Result result = on_cpu({.call = name + "(x)", .tolerance = {.ulp = 0.5}, .stride = 300'007});
    EXPECT_EQ(result.status, Status::pass) << name << ": " << result.message;
    EXPECT_EQ(result.sweep->inputs, 14317);
    EXPECT_EQ(result.sweep->correctly_rounded, 1) << name;
  }
}

TEST(Sweep, CountsWhatBecameOfSpecialValues) {
  const Result result = on_cpu({.call = "log2(x)", .inputs = {{"x", "mediump"}}});
  EXPECT_EQ(result.sweep->inputs, 65536);
  EXPECT_THAT(result.message, HasSubstr("NaN inputs gave: 2,046 NaN"));
  EXPECT_THAT(result.message, HasSubstr("inputs outside the domain gave: 31,743 NaN"));
  EXPECT_EQ(on_cpu({.call = "log2(x)", .range = {{-1.01, -1}}}).status, Status::inconclusive);
}

TEST(Sweep, ComparesIntegersBitForBit) {
  Sweep sweep{.call = "bitCount(x)", .range = {{0, 5000}}, .against = "bitCount(x & 15u) + bitCount(x >> 4)"};
  EXPECT_EQ(on_cpu(sweep).judged, 5001);
  EXPECT_EQ(on_cpu(sweep).status, Status::pass);
  sweep.against = "x == 4097u ? 3 : bitCount(x)";
  const Result result = on_cpu(sweep);
  ASSERT_EQ(result.mismatched, 1);
  EXPECT_EQ(result.mismatches.front().arguments, "x = 4097 (0x00001001)");
}

TEST(Sweep, TakesEveryPairOfHalves) {
  const Result result =
      on_cpu({.call = "x * y", .inputs = {{"x", "mediump", {{1, 1.01}}}, {"y", "mediump", {{-2, -1}}}}});
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_EQ(result.sweep->inputs, 11 * 1025);
  EXPECT_EQ(result.sweep->max_ulp, 0) << "a float holds the product of two halves";
}

TEST(Sweep, SearchesAroundTheWorstOfASample) {
  const Result result = on_cpu({.call = "x + 0.001 * max(0.0, 1.0 - 8.0 * distance(vec2(x, y), vec2(1.25, 1.5)))",
                                .range = {{1, 2}},
                                .against = "x",
                                .tolerance = {.abs = 0.00099},
                                .samples = 512});
  EXPECT_EQ(result.cause, Cause::reference);
  EXPECT_NEAR(result.sweep->max_abs, 0.001, 2e-6);
  EXPECT_THAT(result.message, HasSubstr("a sample of"));
  const Result doubles = on_cpu({.call = "sqrt(x)", .inputs = {{"x", "double"}}, .samples = 512});
  EXPECT_GT(doubles.sweep->max_ulp, 0.49);
  EXPECT_LE(doubles.sweep->max_ulp, 0.5);
}

TEST(Sweep, RefusesWhatItCannotRun) {
  EXPECT_THROW(on_cpu({.call = "sin(1.0)"}), InputError);
  EXPECT_THROW(on_cpu({.call = "sin(x)", .inputs = {{"x", "vec2"}}}), InputError);
  EXPECT_THROW(on_cpu({.call = "bitCount(n)", .range = {{0.25, 0.75}}}), InputError);
  EXPECT_THROW(on_cpu({.call = "sin(x)", .against = "vec2(x)"}), InputError);
  EXPECT_THROW(on_cpu({.call = "sin(x)", .against = "sine(x)"}), InputError);
  EXPECT_THROW(on_cpu({.call = "sin(x)", .stride = 0}), InputError);
  EXPECT_THROW(on_cpu({.call = "pow(x, y)", .stride = 3}), InputError);
  EXPECT_THROW(on_cpu({.call = "sine(x)"}), shader::CompileError);
}

TEST(Sweep, StreamsFromGlProfiles) {
  std::vector<std::unique_ptr<runtime::Executor>> backends;
  try {
    for (const char* name : {"gles3.1", "gl4.3"}) backends.push_back(backends::open(name));
  } catch (const Unsupported& error) {
    GTEST_SKIP() << error.what();
  }
  // More parts than the ring has slots on a small machine, and one result that is off in the last.
  const Sweep sweep{.call = "x == 1.9 ? 0.0 : 2.0 * x", .range = {{1, 2}}, .against = "x + x", .tolerance = {.ulp = 0}};
  for (const Result& result :
       run_sweep(sweep, std::array{Contestant{backends[0].get()}, Contestant{backends[1].get()}})) {
    EXPECT_EQ(result.sweep->inputs, (1U << 23) + 1);
    EXPECT_EQ(result.mismatched, 1);
    EXPECT_EQ(result.sweep->max_ulp_at, Number::of(1.9F).hex());
  }
}

}  // namespace
}  // namespace glparity::sweeps
