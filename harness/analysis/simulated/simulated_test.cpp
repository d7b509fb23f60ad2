#include <gmock/gmock.h>

#include <cmath>

#include "harness/analysis/simulated/amplifier.hpp"
#include "harness/analysis/simulated/culprit.hpp"
#include "harness/analysis/simulated/spread.hpp"
#include "harness/backends/cpu/test_kernel.hpp"
#include "harness/base/mix.hpp"
#include "references/accuracy.hpp"

namespace glparity::simulated {

using cpu::TestKernel;
using numeric::Number;
using numeric::Scalar;
using runtime::Job;

namespace {

using testing::HasSubstr;

constexpr std::uint32_t lanes = 256;
const shader::Target es{.language = {true, 320}};

std::vector<float> random_floats(std::uint64_t seed, float low, float high) {
  std::vector<float> values;
  for (std::uint32_t i = 1; i <= lanes; ++i) {
    values.push_back(low + ((high - low) * static_cast<float>(base::mix((seed << 16) + i) >> 40) * 0x1p-24F));
  }
  return values;
}

std::vector<float> all(float value) { return std::vector(lanes, value); }

/// `body` starts on line 2, has the inputs `a`, `b` and `c`, and sets `r`.
Job job_of(const std::string& body, const std::vector<float>& a = random_floats(1, 0.1F, 0.9F),
           const std::vector<float>& b = random_floats(2, 1, 3), const std::vector<float>& c = random_floats(3, -2, 2),
           const shader::Target& target = {}) {
  TestKernel kernel(
      "layout(local_size_x = 64) in; layout(std430) buffer A { float xa[]; }; layout(std430) buffer B { float xb[]; }; "
      "layout(std430) buffer C { float xc[]; }; layout(std430) buffer O { float o[]; }; void main() { "
      "uint i = gl_GlobalInvocationID.x; float a = xa[i], b = xb[i], c = xc[i], r;\n" +
          body + "\no[i] = r; }",
      target, lanes / 64);
  return kernel.input(a).input(b).input(c).output(lanes).job;
}

Spot spot(std::uint32_t lane) { return {{3, std::uint64_t{4} * lane, Scalar::f32}}; }

std::vector<float> results(const Job& job) {
  std::vector<float> values(lanes);
  std::memcpy(values.data(), job.memories[3]->read().data(), values.size() * sizeof(float));
  return values;
}

float first_result(const Job& job, const Driver& driver) { return results(Simulation(job).run(driver).finished)[0]; }

std::vector<Driver> conforming_drivers() {
  std::vector<Driver> drivers;
  for (const Disturbance disturbance : {Disturbance::legal, Disturbance::rounding}) {
    for (Driver driver : drivers_for(disturbance)) {
      driver.freedoms = driver.freedoms.without({Freedom::decimals});
      drivers.push_back(driver);
    }
  }
  return drivers;
}

/// Gives how many values of all drivers differ from `cpu`'s.
int expect_inside_ranges(const Job& job, const std::string& what) {
  const ranges::AllowedRanges allowed(job);
  Simulation simulation(job);
  const std::vector<float> plain = results(simulation.plain());
  int differing = 0;
  for (const Driver& driver : conforming_drivers()) {
    const std::vector<float> values = results(simulation.run(driver).finished);
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      const ranges::Allowed range = allowed.at(spot(lane).place);
      differing += values[lane] != plain[lane] ? 1 : 0;
      if (range.admits(Number::of(values[lane]))) continue;
      ADD_FAILURE() << what << ": driver " << driver.seed << " gives " << Number::of(values[lane]).decimal()
                    << " in lane " << lane << ", outside " << range.text();
      break;
    }
  }
  return differing;
}

TEST(SimulatedDrivers, DisturbEveryInexactOperationAndStayInsideItsRange) {
  for (const std::string expression : {"a + b",
                                       "a - c",
                                       "a * b",
                                       "a / b",
                                       "fma(a, b, c)",
                                       "a * b - c",
                                       "c - a * b",
                                       "(a + b) + (c - a * b)",
                                       "a * b * c",
                                       "(1.0 - a) * b",
                                       "sqrt(b)",
                                       "inversesqrt(b)",
                                       "exp(c)",
                                       "exp2(c)",
                                       "log(b)",
                                       "log2(b)",
                                       "pow(b, c)",
                                       "sin(c * b)",
                                       "cos(c)",
                                       "tan(a)",
                                       "asin(a)",
                                       "acos(a)",
                                       "atan(c)",
                                       "atan(c, b)",
                                       "sinh(c)",
                                       "cosh(c)",
                                       "tanh(c)",
                                       "asinh(c)",
                                       "acosh(b)",
                                       "atanh(a)",
                                       "mix(b, c, a)",
                                       "length(vec3(a, b, c))",
                                       "unpackHalf2x16(packHalf2x16(vec2(c))).x"}) {
    EXPECT_GT(expect_inside_ranges(job_of("r = " + expression + ";"), expression), lanes) << expression;
    expect_inside_ranges(job_of("precise float p = " + expression + "; r = p;"), "precise " + expression);
    const std::string narrow =
        "mediump float m = a, n = b, k = c; { mediump float a = m, b = n, c = k; r = " + expression + "; }";
    const Job job = job_of(narrow, random_floats(4, 0.1F, 0.9F), random_floats(5, 1, 3), random_floats(6, -2, 2), es);
    EXPECT_GT(expect_inside_ranges(job, "mediump " + expression), lanes) << expression;
  }
  for (const char* body : {"r = float(floatBitsToUint(a));", "r = round(floor(c * 9.0) + 0.5);",
                           "r = float((double(a) / double(b) + sqrt(double(b)) - double(a / b + sqrt(b))));"}) {
    EXPECT_GT(expect_inside_ranges(job_of(body), body), lanes) << body;
  }
}

TEST(SimulatedDrivers, LeaveExactResultsAlone) {
  EXPECT_EQ(expect_inside_ranges(job_of("r = floor(b * 4.0) * 3.0 + float(i) - 7.0;"), "whole numbers"), 0);
  EXPECT_EQ(expect_inside_ranges(job_of("r = a;", all(0x1p-140F)), "a copy of a subnormal"), 0);
  EXPECT_EQ(expect_inside_ranges(job_of("precise float d = a * b - b * a; r = d;"), "equal products"), 0);
}

TEST(SimulatedDrivers, UseEachFreedom) {
  const auto only = [](Freedom freedom) { return Driver{.freedoms = {freedom}}; };
  const float near_one = 1 + 0x1p-12F;
  const Job product = job_of("r = a * b + c;", all(near_one), all(near_one), all(-1 - 0x1p-11F));
  EXPECT_EQ(first_result(product, {}), 0);
  EXPECT_EQ(first_result(product, only(Freedom::fusing)), 0x1p-24F);
  const Job twice = job_of("r = abs(a * b - a * b);", all(near_one), all(near_one));
  EXPECT_EQ(first_result(twice, only(Freedom::fusing)), 0x1p-24F);
  const Job fma = job_of("r = fma(a, b, c);", all(near_one), all(near_one), all(-1 - 0x1p-11F));
  EXPECT_EQ(first_result(fma, only(Freedom::splitting)), 0);

  const std::string two_sum = "float s = a + b; float e = b - (s - a); r = e + 0.0 * s;";
  EXPECT_EQ(first_result(job_of(two_sum, all(1), all(0x1p-30F)), only(Freedom::regrouping)), 0);
  EXPECT_EQ(first_result(job_of("precise float s = a + b, e = b - (s - a); r = e;", all(1), all(0x1p-30F)),
                         only(Freedom::regrouping)),
            0x1p-30F);

  EXPECT_EQ(first_result(job_of("r = a * b;", all(0x1p-140F), all(0x1p100F)), only(Freedom::flushing)), 0);
  EXPECT_EQ(first_result(job_of("r = a * b;", all(0x1p-100F), all(0x1p-30F)), only(Freedom::flushing)), 0);
  EXPECT_EQ(first_result(job_of("r = ldexp(a, -1);", all(0x1p-126F)), only(Freedom::flushing)), 0);
  EXPECT_EQ(first_result(job_of("r = ldexp(a, -1);", all(0x1.8p-125F)), only(Freedom::flushing)), 0x1.8p-126F);

  const auto in_half = [&](float a, float b) {
    return first_result(job_of("mediump float m = a, n = b; r = m * n;", all(a), all(b), all(0), es),
                        only(Freedom::mediump));
  };
  EXPECT_EQ(in_half(0.1F, 1), 0.0999755859375F);
  EXPECT_EQ(in_half(300, 300), INFINITY);
  EXPECT_EQ(in_half(0x1p-10F, 0x1.4p-13F), 0x1p-23F);

  const Job tie = job_of("r = round(a);", all(2.5F));
  EXPECT_EQ(first_result(tie, {.seed = 0, .freedoms = {Freedom::choices}}), 2);
  EXPECT_EQ(first_result(tie, {.seed = 1, .freedoms = {Freedom::choices}}), 3);
  EXPECT_EQ(
      first_result(job_of("r = a + b;", all(1), all(0x1p-60F)), {.freedoms = {Freedom::rounding}, .contrary = true}),
      1 + 0x1p-23F);
}

TEST(SimulatedDrivers, ComeNearTheBoundsOfTheTable) {
  const std::vector<float> x = random_floats(7, 0.6F, 0.9F);
  for (const auto& [op, name] : {std::pair{references::Op::sin, "sin"},
                                 {references::Op::exp, "exp"},
                                 {references::Op::log, "log"},
                                 {references::Op::acos, "acos"}}) {
    Simulation simulation(job_of(std::string("r = ") + name + "(a);", x));
    const Spread spread(simulation, Disturbance::legal);
    double most = 0;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      const double bound = references::accuracy_of(op)->bound->at(references::highp_float, x[lane],
                                                                  spread.centre(spot(lane)).to_double());
      most = std::max(most, spread.radius(spot(lane)) / Spread::margin / bound);
    }
    EXPECT_THAT(most, testing::AllOf(testing::Gt(0.8), testing::Le(1.0))) << name;
  }
}

TEST(SimulatedDrivers, GiveTheSameBitsWithEveryInstructionSet) {
  const Job job = job_of(
      "mediump float m = a; r = c; for (int k = 0; k < 20; ++k) { r = sin(r) * b + sqrt(b) / (a + 2.0) - m; m = m * "
      "0.9 + 0.01; }",
      random_floats(1, 0, 1), random_floats(2, 1, 2), random_floats(3, 0, 1), es);
  std::set<std::vector<float>> distinct;
  std::vector<Driver> drivers = conforming_drivers();
  drivers.push_back(loud_drivers_for(Disturbance::legal)[2]);
  for (const Driver& driver : drivers) {
    const std::vector<float> best = results(Simulation(job).run(driver).finished);
    distinct.insert(best);
    for (const exec::InstructionSet set : exec::available_instruction_sets()) {
      EXPECT_EQ(results(Simulation(job, {.instruction_set = set}).run(driver).finished), best) << driver.seed;
    }
  }
  EXPECT_EQ(distinct.size(), drivers.size());
}

TEST(SimulatedDrivers, StopALoopThatStalls) {
  Simulation simulation(
      job_of("mediump float x = 0.0; while (x < 65.0) x += 0.01; r = x;", all(0), all(0), all(0), es));
  EXPECT_TRUE(simulation.run({.freedoms = {Freedom::mediump}}).stalled);
  EXPECT_FALSE(simulation.run({.freedoms = {Freedom::fusing}}).stalled);
  EXPECT_TRUE(Spread(simulation, Disturbance::legal).around(spot(0)).anything);
}

constexpr auto long_sum = "r = 0.0; for (int k = 0; k < 2000; ++k) r = r * 0.999 + a * float(k & 7);";

std::vector<double> true_long_sums() {
  std::vector<double> sums;
  for (const float a : random_floats(1, 0.1F, 0.9F)) {
    double& r = sums.emplace_back();
    for (int k = 0; k < 2000; ++k) r = (r * 0.999) + (double{a} * (k & 7));
  }
  return sums;
}

Comparison::Outcome compare(const Spread& spread, const std::vector<double>& values) {
  Comparison comparison(spread);
  for (std::uint32_t lane = 0; lane < lanes; ++lane) comparison.add(lane, spot(lane), Number::of(values[lane]));
  return comparison.conclude();
}

TEST(Spreads, HoldTheTrueResultAndShowOneWrongValue) {
  Simulation simulation(job_of(long_sum));
  const Spread spread(simulation, Disturbance::rounding);
  std::vector<double> values = true_long_sums();
  const Comparison::Outcome right = compare(spread, values);
  EXPECT_TRUE(right.misses.empty() && right.excused.empty());
  EXPECT_EQ(simulation.run_count(), drivers_for(Disturbance::rounding).size());

  values[17] *= 1.002;
  const Comparison::Outcome wrong = compare(spread, values);
  ASSERT_EQ(wrong.misses.size(), 1);
  EXPECT_EQ(wrong.misses[0].tag, 17);
  values[17] = NAN;
  EXPECT_EQ(compare(spread, values).misses.size(), 1);
}

TEST(Spreads, OfRoundingLeaveOutTheBoundsOfBuiltins) {
  Simulation simulation(job_of("r = sin(a);"));
  EXPECT_LT(Spread(simulation, Disturbance::rounding).radius(spot(0)), 3e-7);
  EXPECT_GT(Spread(simulation, Disturbance::legal).radius(spot(0)), 3e-4);
}

TEST(Spreads, SayNothingOfTheSineOfAHugeArgument) {
  Simulation simulation(job_of("r = abs(sin(a * 1e30));"));
  const Spread legal(simulation, Disturbance::legal);
  for (std::uint32_t i = 0; i < 64; ++i) EXPECT_GT(legal.radius(spot(i)), 0.25) << i;
}

TEST(Spreads, HoldTheAbsoluteErrorOfTanhNearZero) {
  Simulation simulation(job_of("r = tanh(a * 1e-20);"));
  EXPECT_GT(Spread(simulation, Disturbance::legal).radius(spot(0)), 6e-8);
}

TEST(Spreads, HoldBothAnswersWhereAConstantMayCrossAComparison) {
  const auto radius_of = [](const std::string& test, Disturbance disturbance) {
    Simulation simulation(job_of("float x = max(min(a, 1.0), 1.0); r = " + test + " ? 5.0 : 0.0;"));
    return Spread(simulation, disturbance).radius(spot(0));
  };
  for (const char* test : {"x - 1.0 < 1e-8", "-1.0 + x > -1e-8", "1.0 - x >= 1e-8", "1.0 - x == 1e-9"}) {
    EXPECT_GE(radius_of(test, Disturbance::legal), 5) << test;
    EXPECT_LT(radius_of(test, Disturbance::rounding), 1e-5) << test;
  }
  for (const char* test : {"x - 1.0 < 1e-3", "x + 2.0 > 2.5", "3.0 - x < 2.5", "3.0 - x < 1.5"})
    EXPECT_LT(radius_of(test, Disturbance::legal), 1e-5) << test;
}

TEST(Spreads, DoNotBlameAValueThatCrossesAJumpByChance) {
  const std::string body =
      "vec2 p = vec2(-0.76 + 0.02 * a, 0.09 + 0.01 * b), z = p; r = 0.0; "
      "while (r < 200.0 && dot(z, z) < 64.0) { z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + p; ++r; }";
  std::size_t excused = 0;
  for (std::uint32_t seed = 100; seed < 140; ++seed) {
    Simulation simulation(job_of(body, random_floats(seed, 0, 1), random_floats(seed + 100, 0, 1)));
    const std::vector<float> other =
        results(simulation.run({.seed = seed, .freedoms = {Freedom::fusing, Freedom::rounding}}).finished);
    const Comparison::Outcome outcome = compare(Spread(simulation, Disturbance::legal), {other.begin(), other.end()});
    EXPECT_EQ(outcome.misses.size(), 0) << seed;
    excused += outcome.excused.size();
  }
  EXPECT_GT(excused, 0);
}

TEST(Spreads, MeasurePackedWordsByField) {
  using references::Fields;
  EXPECT_EQ(distance(Number::of(0x11223344U), Number::of(0x12223341U), Fields::bytes), 3);
  EXPECT_EQ(distance(Number::of(0x3f800000U), Number::of(0x40000000U), Fields::float_bits), 1);
  EXPECT_EQ(distance(Number::of(~std::uint64_t{0}), Number::of(~std::uint64_t{1}), Fields::whole), 1);
  EXPECT_EQ(distance(Number::of(INFINITY), Number::of(3e38F), Fields::whole), INFINITY);
}

TEST(Spread, TakesPackedHalvesAcrossZero) {
  using references::Fields;
  EXPECT_EQ(distance(Number::of(0x80000000U), Number::of(0x00008000U), Fields::half_floats), 0);
  EXPECT_EQ(distance(Number::of(0x8002U), Number::of(0x0003U), Fields::half_floats), 5);
  EXPECT_EQ(distance(Number::of(0xbc00U), Number::of(0x3c00U), Fields::half_floats), 0x7800);
  const ranges::Allowed range = range_around(Number::of(0xbc008000U), 2, Fields::half_floats);
  for (const std::uint32_t word : {0xbc000000U, 0xbc020002U, 0xbbfe8002U}) EXPECT_TRUE(range.admits(Number::of(word)));
  for (const std::uint32_t word : {0x3c000000U, 0xbc030000U, 0xbc000003U}) EXPECT_FALSE(range.admits(Number::of(word)));
}

std::optional<Culprit> culprit_of(const Job& job, double tolerance) {
  Simulation simulation(job);
  const std::vector<float> plain = results(simulation.plain());
  return find_culprit(simulation, [&](const Job& finished) {
    return !std::ranges::equal(results(finished), plain,
                               [&](float x, float y) { return std::fabs(x - y) <= tolerance; });
  });
}

TEST(Culprits, AreAFreedomAndALine) {
  const auto condition = [](const Job& job, double tolerance) {
    const std::optional<Culprit> culprit = culprit_of(job, tolerance);
    return culprit ? culprit->condition : "none";
  };
  const std::string harmless = "float u = a * 0.001 + 0.002;\n";
  const std::vector<float> large = random_floats(8, 1000, 2000);
  const std::vector<float> small = random_floats(9, 0, 1);
  EXPECT_EQ(
      condition(job_of(harmless + "float v = b * c - c * xb[min(i, 999u)];\nr = u + v;", small, large, large), 1e-3),
      "a * b + c at line 3 is fused");
  EXPECT_EQ(
      condition(job_of(harmless + "precise float v = b * c - c * xb[min(i, 999u)];\nr = u + v;", small, large, large),
                1e-3),
      "none");
  EXPECT_EQ(condition(job_of(harmless + "r = (b - c) + (a - u);", small, all(6e6), all(6e6)), 1e-3),
            "the arithmetic at line 3 is regrouped");
  EXPECT_EQ(condition(job_of(harmless + "float v = a / b;\nr = sin(u + v);"), 1e-5),
            "`sin` at line 4 is as inexact as GLSL allows");
  EXPECT_EQ(condition(job_of("float u = a * 1e-20;\nfloat v = u * 1e-20;\nr = sqrt(v) * 1e20;"), 1e-2),
            "subnormals at line 3 are flushed to 0");
  EXPECT_THAT(condition(job_of(harmless + "mediump float m = b;\nr = m + u;", small, large, large, es), 1e-2),
              HasSubstr("mediump at line 3"));
}

TEST(Amplifiers, AreTheOperationWhereTheErrorGrows) {
  const auto amplifier = [](const std::string& body) { return find_amplifier(Simulation(job_of(body)), 3); };
  const auto hash = amplifier("float s = sin(a);\nfloat t = s * 43758.5453;\nfloat f = fract(t);\nr = f * b;");
  ASSERT_TRUE(hash);
  EXPECT_EQ(hash->line, 4);
  EXPECT_THAT(hash->message, HasSubstr("`fract` amplifies"));
  const auto chaos =
      amplifier("float x = a * 0.9;\nfor (int k = 0; k < 200; ++k)\n x = 3.9 * x * (1.0 - x);\nr = x + b;");
  ASSERT_TRUE(chaos);
  EXPECT_EQ(chaos->line, 4);
  EXPECT_FALSE(amplifier(long_sum));
}

}  // namespace
}  // namespace glparity::simulated
