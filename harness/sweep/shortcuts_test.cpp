// What a sweep accepts without asking the model must be what the model would accept.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "harness/base/mix.hpp"
#include "harness/sweep/call_shape.hpp"
#include "harness/sweep/field_ranges.hpp"
#include "harness/sweep/margin.hpp"
#include "harness/sweep/sweep.hpp"
#include "references/accuracy.hpp"
#include "references/op_table.hpp"

namespace glparity::sweeps {

using numeric::Number;
using numeric::Scalar;
using references::Op;

namespace {

struct Formula {
  Op op;
  double (*exact)(double);
};

constexpr std::array formulas{Formula{Op::tan, std::tan},     Formula{Op::sinh, std::sinh},
                              Formula{Op::cosh, std::cosh},   Formula{Op::tanh, std::tanh},
                              Formula{Op::asinh, std::asinh}, Formula{Op::acosh, std::acosh},
                              Formula{Op::atanh, std::atanh}};

TEST(Margin, EachRangeOfATileHoldsIt) {
  for (const auto& [op, exact] : formulas) {
    int useful = 0;
    for (std::uint32_t tile = 0; tile < 20'000; ++tile) {
      // Half are of any size, and half between 2^-16 and 2^16.
      const auto random = static_cast<std::uint32_t>(base::mix(tile + 1));
      const std::uint32_t first = (tile % 2 == 0 ? random : (random & 0x8fffffff) + (111U << 23)) & ~2047U;
      const std::uint32_t last = first + (2047U >> (tile % 3 * 5));
      if (!std::isfinite(std::bit_cast<float>(first))) continue;
      const Margin margin = margin_of(op, std::bit_cast<float>(first), std::bit_cast<float>(last));
      useful += margin.anything || margin.radius > 0 ? 1 : 0;
      for (const std::uint32_t bits : {first, last, first + ((random >> 3) % (last - first + 1))}) {
        const double x = std::bit_cast<float>(bits);
        const references::Range range =
            references::range_of({op,
                                  Scalar::f32,
                                  Scalar::f32,
                                  references::highp_float,
                                  false,
                                  false,
                                  {references::given(x, references::highp_float.min_normal)}});
        const bool holds = range.contains(exact(x) - margin.radius) && range.contains(exact(x) + margin.radius);
        ASSERT_TRUE(range.anything || (!margin.anything && (margin.radius == 0 || holds)))
            << info_of(op).name << " at " << x;
      }
    }
    EXPECT_GT(useful, 4000) << info_of(op).name;
  }
}

TEST(Margin, OneWrongResultAmongInaccurateOnesIsFound) {
  struct Call {
    const char* text;
    double (*exact)(double);
    float at;
  };
  const auto degrees = [](double x) { return x * 57.29577951308232; };
  for (const Call& call : {Call{"tan(x)", std::tan, 0.001F},
                           {"tan(x)", std::tan, 100},
                           {"sinh(x)", std::sinh, 1e-3F},
                           {"cosh(x)", std::cosh, 20},
                           {"asinh(x)", std::asinh, 3},
                           {"atanh(x)", std::atanh, -0.3F},
                           {"degrees(x)", degrees, 3}}) {
    const auto moved = [](float x, int steps) { return std::bit_cast<float>(std::bit_cast<int>(x) + steps); };
    const auto [low, high] = std::minmax({moved(call.at, -5000), moved(call.at, 5000)});
    const model::Sweep sweep{.call = call.text, .range = {{low, high}}};
    const Point point{Number::of(call.at).bits};
    const auto edge = Question(sweep).call.allowed({&point, 1}).front().high.as<float>();
    const auto failures = [&](float there) {
      const auto host = [&](float x) { return x == call.at ? there : moved(static_cast<float>(call.exact(x)), 1); };
      return run_sweep(sweep, std::array{Contestant{.host = host}}).front().mismatched;
    };
    EXPECT_EQ(failures(edge), 0) << call.text;
    EXPECT_EQ(failures(std::nextafter(edge, INFINITY)), 1) << call.text;
    EXPECT_EQ(failures(NAN), 1) << call.text;
  }
}

TEST(CallShape, TellsWhichBitsAComponentNeeds) {
  const auto bits = [](const char* call, std::uint32_t component) {
    return needed_bits(Question({.call = call}).call, component);
  };
  EXPECT_EQ(bits("unpackUnorm4x8(n)", 1), 0xff00);
  EXPECT_EQ(bits("unpackSnorm4x8(n)", 2), 0xff0000);
  EXPECT_EQ(bits("unpackSnorm2x16(n)", 1), 0xffff0000);
  EXPECT_EQ(bits("unpackUnorm4x8(n).xy * unpackUnorm4x8(n).w", 0), 0xff0000ff);
  EXPECT_EQ(bits("(n & 0x100u) != 0u ? float(n & 3u) / 3.0 : 0.1", 0), 0x103);
  EXPECT_EQ(bits("float(k >> 28) / 3.0", 0), 0xf0000000);
  EXPECT_EQ(bits("float((n + 1u) >> 24)", 0), 0xffffffff);
}

TEST(CallShape, KnowsAProductWithAConstant) {
  for (const char* const call : {"radians(x)", "(1.0 / 3.0) * x"})
    EXPECT_TRUE(is_proportional(Question({.call = call}).call)) << call;
  for (const char* const call : {"x * x", "x * floor(x)", "radians(x + 1.0)", "x / 3.0", "x * (x > 1.0 ? 0.1 : 0.2)"})
    EXPECT_FALSE(is_proportional(Question({.call = call}).call)) << call;
}

TEST(CallShape, KnowsWhereOneNanStandsForAll) {
  const std::array<Point, 4> nans{{{0x7f800001}, {0x7fc00000}, {0xffc12345}, {0xffffffff}}};
  for (const char* const call : {"packHalf2x16(vec2(x, 1.0))", "packSnorm4x8(vec4(x, 0.0, 1.0, 0.0))",
                                 "isnan(x) ? 1 : 2", "int(sign(x))", "x > 0.0 ? 2.0 : x"}) {
    const Question question({.call = call});
    ASSERT_TRUE(takes_nans_alike(question.call)) << call;
    const std::vector<ranges::Allowed> all = question.call.allowed(nans);
    for (const ranges::Allowed& allowed : all) EXPECT_EQ(allowed.text(), all.front().text()) << call;
  }
  EXPECT_FALSE(takes_nans_alike(Question({.call = "floatBitsToUint(x) >> 3"}).call));
}

TEST(FieldRanges, AcceptJustWhatTheModelDoes) {
  const Question question({.call = "unpackSnorm4x8(n)"});
  const FieldRanges fields = FieldRanges::of(question, question.call).value();
  std::vector<Point> points;
  while (points.size() < 1000) points.push_back({base::mix(points.size() + 1) >> 32});
  for (std::size_t i = 0; const ranges::Allowed& allowed : question.call.allowed(points)) {
    const auto argument = static_cast<std::uint32_t>(points[i / 4][0]);
    const auto component = static_cast<std::uint32_t>(i++ % 4);
    const auto accepts = [&](float x) { return fields.accepts(argument, component, std::bit_cast<std::uint32_t>(x)); };
    EXPECT_TRUE(accepts(allowed.low.as<float>()) && accepts(allowed.high.as<float>()));
    EXPECT_FALSE(accepts(std::nextafter(allowed.low.as<float>(), -2.0F)) ||
                 accepts(std::nextafter(allowed.high.as<float>(), 2.0F)) || accepts(NAN));
  }
  const auto all = [&](float last) {
    const std::array results{1.0F, 0.0F, 0.0F, 0.0F, -1.0F, 0.0F, 0.0F, last};
    return fields.accepts_all(127, 1, std::bit_cast<std::array<std::uint32_t, 8>>(results));
  };
  EXPECT_TRUE(all(0));
  EXPECT_FALSE(all(0.01F));
  const Question whole({.call = "float(n) / 3.0"});
  EXPECT_FALSE(FieldRanges::of(whole, whole.call));
}

TEST(FieldRanges, RefuseOneWrongResultWhereverItIs) {
  for (const char* const call :
       {"unpackSnorm4x8(n)", "unpackSnorm4x8(n).wyx", "unpackSnorm4x8(n).zy", "unpackSnorm4x8(n).y"}) {
    const Question question({.call = call});
    const FieldRanges fields = FieldRanges::of(question, question.call).value();
    for (const auto& [first, step] : {std::pair(0x81ff7f00U, 1U), {0x12feffa0U, 1U}, {0xfffff000U, 0x01000001U}}) {
      std::vector<Point> points(301);
      for (std::uint32_t i = 0; i < points.size(); ++i) points[i] = {first + (i * step)};
      std::vector<std::uint32_t> results;
      for (const ranges::Allowed& allowed : question.call.allowed(points))
        results.push_back(static_cast<std::uint32_t>((results.size() % 5 == 0 ? allowed.low : allowed.high).bits));
      ASSERT_TRUE(fields.accepts_all(first, step, results)) << call;
      for (std::uint32_t& result : results) {
        const float right = std::bit_cast<float>(result);
        for (const float wrong : {right - 0.02F, right + 0.02F, NAN, -NAN}) {
          result = std::bit_cast<std::uint32_t>(wrong);
          ASSERT_FALSE(fields.accepts_all(first, step, results)) << call << " at " << &result - results.data();
        }
        result = std::bit_cast<std::uint32_t>(right);
      }
    }
  }
}

}  // namespace
}  // namespace glparity::sweeps
