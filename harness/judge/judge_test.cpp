#include "harness/judge/judge.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "harness/front/glsl/compile.hpp"
#include "harness/judge/compare.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {

using model::Check;
using model::Result;
using model::Tolerance;
using numeric::Number;
using numeric::Scalar;
using ranges::Allowed;
using runtime::Job;
using runtime::Memory;
using shader::Layout;
using shader::Type;

namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

const float unwritten = std::bit_cast<float>(Memory::unwritten_word);

float steps_above(float value, std::uint32_t steps) {
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) + steps);
}

template <class T>
Allowed between(T low, T high) {
  return {.low = Number::of(low), .high = Number::of(high), .written = Allowed::Written::yes, .computed = true};
}

Allowed anything() {
  Allowed allowed = between(-INFINITY, INFINITY);
  allowed.anything = true;
  return allowed;
}

/// A buffer `y` of 32-bit scalars that a kernel writes, with whatever `cpu` and the ranges are said to give.
template <class T>
class Scene final : public Evidence {
 public:
  explicit Scene(std::vector<T> cpu_values, std::uint64_t components = 1) : cpu(std::move(cpu_values)) {
    plan.job.memories = {std::make_shared<Memory>(Memory::output(cpu.size() * 4))};
    use_kernel("void main() {}");
    plan.job.steps = {runtime::Launch{module, {{0}}}};
    plan.buffers = {{"y", 0, 0,
                     shader::array_type(shader::vector_type(numeric::scalar_of<T>, components), cpu.size() / components,
                                        Layout::std430)}};
    for (const T value : cpu) ranges.push_back(between(value, value));
  }

  void use_kernel(const std::string& code) {
    *module = *glsl::compile({.units = {{"k.comp", "layout(local_size_x = 1) in;" + code}}}, {});
    module->resources = {{.written = true}};
  }

  simulated::Simulation* simulation() override { return nullptr; }

  Check& check(Tolerance tolerance = {}) {
    return plan.checks.emplace_back(Check{.view = plan.buffers[0], .tolerance = tolerance});
  }

  Check& equals(const std::vector<T>& values, Tolerance tolerance = {}, double slack = 0) {
    std::vector<model::KnownValue> known;
    known.reserve(values.size());
    for (const T value : values) known.push_back({Number::of(value), slack});
    check(tolerance).expected = model::Reference{"known values", [known](const Job&) { return known; }};
    return plan.checks.back();
  }

  Result judged(const std::vector<T>& actual) { return judge(plan, holding(actual), *this, options).result; }

  /// "pass", "inconclusive", or the cause of a failure.
  std::string verdict(const std::vector<T>& actual) {
    const Result result = judged(actual);
    return std::string(result.cause ? name_of(*result.cause) : name_of(result.status));
  }

  const Job* yardstick() override {
    if (finished_.memories.empty()) finished_ = holding(cpu);
    return cpu_runs ? &finished_ : nullptr;
  }
  bool has_ranges() override { return !ranges.empty(); }
  [[nodiscard]] std::string obstacle() const override { return "an obstacle"; }
  [[nodiscard]] Allowed allowed(const ranges::ScalarPlace& place) const override { return ranges.at(place.offset / 4); }
  const findings::Inspection* inspection() override { return &inspected; }
  [[nodiscard]] bool hit_limit() const override { return false; }
  Allowed allowed_as_written(const ranges::ScalarPlace& place) override { return allowed(place); }
  [[nodiscard]] std::optional<ranges::Instability> instability(const Allowed& /*range*/) const override {
    return ranges::Instability{{.kind = analysis::FindingKind::unstable, .warning = true, .builtin = widening},
                               widening == "fract"};
  }
  /// Makes it a function case, with one sample for each scalar.
  void sample(bool meant) {
    options.function = true;
    plan.samples = {std::vector<bool>(cpu.size(), meant), std::vector<bool>(cpu.size()), meant,
                    [](std::uint64_t) { return "x = 1"; }};
  }

  findings::Inspection inspected;
  std::vector<T> cpu;
  bool cpu_runs = true;
  std::vector<Allowed> ranges;
  std::string widening = "sin";
  std::shared_ptr<shader::Module> module = std::make_shared<shader::Module>();
  model::Plan plan;
  JudgeOptions options{.driver = "the GPU"};

 private:
  [[nodiscard]] Job holding(const std::vector<T>& values) const {
    Job job = plan.job.clone();
    std::memcpy(job.memories[0]->write().data(), values.data(), values.size() * 4);
    return job;
  }

  Job finished_;
};

bool float_meets(const Tolerance& tolerance, float actual, float expected) {
  return meets(tolerance, Number::of(actual), Number::of(expected));
}

TEST(Compare, EachToleranceEndsAtItsBound) {
  EXPECT_TRUE(float_meets({.ulp = 2}, steps_above(1, 2), 1));
  EXPECT_FALSE(float_meets({.ulp = 2}, steps_above(1, 3), 1));
  EXPECT_TRUE(float_meets({.abs = 0.5}, 10.5F, 10));
  EXPECT_FALSE(float_meets({.abs = 0.5}, steps_above(10.5F, 1), 10));
  EXPECT_TRUE(float_meets({.rel = 0.25}, -10, -8));
  EXPECT_FALSE(float_meets({.rel = 0.25}, steps_above(-10, 1), -8));
  EXPECT_FALSE(float_meets({.rel = 1e30}, 1e-40F, 0));
  EXPECT_TRUE(float_meets({.ulp = 1, .abs = 0.5}, 10.5F, 10));
  EXPECT_TRUE(float_meets({.exact = true}, 1, 1));
  EXPECT_FALSE(float_meets({.exact = true}, steps_above(1, 1), 1));
}

TEST(Compare, NoToleranceHidesANanOrAnInfinity) {
  const Tolerance huge{.ulp = INFINITY, .abs = INFINITY, .rel = INFINITY};
  const float max = std::numeric_limits<float>::max();
  for (const auto& [a, b] : {std::pair{NAN, 1.0F}, {INFINITY, max}, {INFINITY, -INFINITY}, {NAN, INFINITY}}) {
    EXPECT_FALSE(float_meets(huge, a, b));
    EXPECT_FALSE(float_meets(huge, b, a));
  }
  EXPECT_TRUE(float_meets({.ulp = 0}, NAN, -NAN));
  EXPECT_TRUE(float_meets({.ulp = 0}, INFINITY, INFINITY));
}

TEST(Compare, OnlyExactSeesTheSignOfZeroAndThePayloadOfNan) {
  EXPECT_TRUE(float_meets({.ulp = 0}, -0.0F, 0.0F));
  EXPECT_FALSE(float_meets({.exact = true}, -0.0F, 0.0F));
  EXPECT_FALSE(float_meets({.exact = true}, steps_above(NAN, 1), NAN));
  EXPECT_EQ(deviation(Number::of(steps_above(-0.0F, 1)), Number::of(steps_above(0, 1))).ulp, 2);
}

TEST(Compare, KeepsEveryBitOfLargeIntegersAndOfExactValues) {
  const std::uint64_t large = std::uint64_t{1} << 63;
  EXPECT_FALSE(meets({}, Number::of(large + 1), Number::of(large)));
  EXPECT_EQ(deviation(Number::of(std::int32_t{-2}), Number::of(std::int32_t{3})).abs, 5);
  EXPECT_EQ(deviation(Number::of(1.5F), Number::of(1.5 + 0x1p-25)).ulp, 0.25);
  EXPECT_EQ(deviation(Number::of(INFINITY), Number::of(1e50)).ulp, 0);
}

TEST(ViewScalars, WalksLikeForEachScalar) {
  const Type body =
      shader::structure_type("Body",
                             {{"p", 0, shader::vector_type(Scalar::f32, 3)},
                              {"m", 0, shader::matrix_type(Scalar::f64, 2, 3, Layout::std140, true)},
                              {"n", 0, shader::array_type(shader::scalar_type(Scalar::i32), 2, Layout::std140)}},
                             Layout::std140);
  const model::View view{"b", 0, 32, shader::array_type(body, 3, Layout::std140)};
  std::vector<std::uint64_t> expected;
  shader::for_each_scalar(view.type, view.offset, 0,
                          [&](const Type&, std::uint64_t offset) { expected.push_back(offset); });
  std::vector<std::uint64_t> walked;
  const ViewScalars scalars(view);
  scalars.for_each([&](const ViewSite& site) { walked.push_back(site.offset); });
  EXPECT_EQ(walked, expected);
  EXPECT_EQ(scalars.size(), expected.size());
  EXPECT_EQ(scalars.slots().at(1).name, "b.p.y");
  EXPECT_EQ(path_of(view, expected.at(12)), "b[1].p.y");
}

TEST(Judge, WithoutAToleranceTheRangeDecides) {
  Scene<float> scene({1, 2});
  scene.ranges[1] = between(2.0F, steps_above(2, 3));
  EXPECT_EQ(scene.judged({1, steps_above(2, 3)}).message, "agrees, no reference");
  scene.ranges[1].authority = references::Authority::deqp;
  const Result result = scene.judged({1, steps_above(2, 4)});
  EXPECT_EQ(result.cause, model::Cause::driver);
  EXPECT_THAT(result.message, testing::AllOf(HasSubstr("1 of 2"), HasSubstr("the GPU"), HasSubstr("dEQP")));
  EXPECT_EQ(scene.verdict({1, NAN}), "driver");
}

TEST(Judge, ListsTheWorstMismatchesFirst) {
  Scene<float> scene(std::vector<float>(16, 1), 2);
  std::vector<float> actual(16);
  for (std::uint32_t i = 0; i < 16; ++i) actual[i] = steps_above(1, (i * 7) % 16);
  const Result result = scene.judged(actual);
  EXPECT_EQ(result.mismatched, 15);
  ASSERT_EQ(result.mismatches.size(), 5);
  EXPECT_EQ(result.mismatches[0].path, "y[4].y");
  EXPECT_EQ(result.mismatches[0].actual, Number::of(steps_above(1, 15)));
  EXPECT_EQ(result.mismatches[0].expected, Number::of(1.0F));
  EXPECT_THAT(result.mismatches[4].error, testing::StartsWith("11 ULP"));
}

TEST(Judge, TellsToleranceFromDriverFromReference) {
  Scene<float> scene({1});
  scene.ranges = {between(1.0F, steps_above(1, 8))};
  scene.equals({1}, {.ulp = 2});
  EXPECT_EQ(scene.verdict({steps_above(1, 2)}), "pass");
  EXPECT_EQ(scene.verdict({steps_above(1, 3)}), "tolerance");
  EXPECT_THAT(scene.judged({steps_above(1, 3)}).advice, Contains(HasSubstr("GLSL promises ulp = 8")));
  EXPECT_EQ(scene.verdict({steps_above(1, 9)}), "driver");

  scene.plan.checks.clear();
  scene.equals({steps_above(1, 11)}, {.ulp = 2});
  EXPECT_EQ(scene.verdict({1}), "reference");
  scene.plan.checks[0].tolerance.ulp = 3;
  EXPECT_EQ(scene.verdict({1}), "tolerance");
}

TEST(Judge, ALongDecimalStandsForWhatRoundsToIt) {
  for (const auto& [known, verdict] : {std::pair{0.333333F, "pass"}, {0.333334F, "reference"}}) {
    Scene<float> scene({1.0F / 3});
    scene.equals({known}, {}, 0.5e-6);
    EXPECT_EQ(scene.verdict(scene.cpu), verdict);
  }
}

TEST(Judge, BlamesTheDriverOnlyWhenItIsSure) {
  Scene<std::uint32_t> scene({5});
  EXPECT_EQ(scene.verdict({6}), "driver");
  scene.options.twin = true;
  EXPECT_EQ(scene.verdict({6}), "reference");
  scene.options.twin = false;
  scene.use_kernel("const int n = int(1.5 * 2.0); void main() { float a[n]; }");
  EXPECT_EQ(scene.verdict({6}), "unknown");
  scene.use_kernel("void main() {}");
  scene.ranges = {between(7U, 7U)};
  EXPECT_EQ(scene.verdict({6}), "unknown");
  EXPECT_EQ(scene.verdict({5}), "unknown");
  scene.ranges.clear();
  EXPECT_EQ(scene.verdict({5}), "pass");
  EXPECT_THAT(scene.judged({6}).message, HasSubstr("an obstacle"));
  scene.cpu_runs = false;
  EXPECT_EQ(scene.verdict({5}), "inconclusive");
}

TEST(Judge, AnUnwrittenElementFailsOnlyIfSomeoneWritesOrExpectsIt) {
  for (const Tolerance& tolerance : {Tolerance{}, Tolerance{.abs = 1}}) {
    Scene<float> scene({1, unwritten});
    scene.ranges[1].written = Allowed::Written::no;
    scene.check(tolerance);
    EXPECT_EQ(scene.verdict({1, unwritten}), "pass");
    EXPECT_EQ(scene.judged({1, unwritten}).judged, 1);
    EXPECT_EQ(scene.verdict({1, NAN}), "driver");
    EXPECT_EQ(scene.verdict({unwritten, unwritten}), "driver");
    scene.equals({1, NAN}, tolerance);
    EXPECT_EQ(scene.verdict({1, unwritten}), "reference");
  }
}

TEST(Judge, AnythingDoesNotIncludeNotWriting) {
  Scene<float> scene({1, 1, NAN});
  scene.ranges[2] = anything();
  EXPECT_EQ(scene.verdict({1, 1, 7}), "pass");
  EXPECT_EQ(scene.verdict({1, 1, unwritten}), "driver");
}

TEST(Judge, WritingNothingIsInconclusive) {
  Scene<float> scene({unwritten});
  scene.ranges[0].written = Allowed::Written::no;
  EXPECT_EQ(scene.verdict({unwritten}), "inconclusive");
  scene.check({.ulp = 1});
  EXPECT_EQ(scene.judged({unwritten}).status, model::Status::inconclusive);
}

TEST(Judge, WritingOnlyWhatNoCheckCoversIsInconclusive) {
  Scene<float> scene({unwritten, 1}, 2);
  scene.ranges[0].written = Allowed::Written::no;
  EXPECT_EQ(scene.verdict(scene.cpu), "pass");
  scene.check({.ulp = 1}).view.type = shader::scalar_type(Scalar::f32);
  EXPECT_EQ(scene.verdict(scene.cpu), "inconclusive");
}

TEST(Widths, ACopiedNanIsJudgedOnlyIfItIsAsExpected) {
  Scene<float> scene({NAN});
  scene.ranges = {anything()};
  scene.ranges[0].computed = false;
  EXPECT_EQ(scene.verdict({NAN}), "pass");
  scene.equals({5});
  EXPECT_EQ(scene.verdict({NAN}), "reference");
}

TEST(Widths, ARangeIsJudgedUpToASixteenthOfItsScale) {
  const auto unjudged = [](const Allowed& range, float neighbour) {
    Scene<float> scene({range.high.as<float>(), neighbour, neighbour});
    scene.ranges[0] = range;
    return scene.judged(scene.cpu).unjudged;
  };
  EXPECT_EQ(unjudged(between(15.0F, 16.0F), 0), 0);
  EXPECT_EQ(unjudged(between(14.9F, 16.0F), 0), 1);
  EXPECT_EQ(unjudged(between(0.0F, 1.0F), 20), 0);  // the RMS is 16.3
  EXPECT_EQ(unjudged(between(0.0F, 1.0F), 19), 1);
  EXPECT_EQ(unjudged(between(1.0F, INFINITY), 1e30F), 1);
  Allowed cancelled = between(-1e-7F, 1e-7F);
  EXPECT_EQ(unjudged(cancelled, 0), 1);
  cancelled.only_rounding = true;
  EXPECT_EQ(unjudged(cancelled, 0), 0);
}

TEST(Widths, AnIntegerIsJudgedUpToThreeValues) {
  Scene<std::int32_t> scene({1});
  scene.ranges = {between(0, 2)};
  EXPECT_EQ(scene.verdict({2}), "pass");
  scene.ranges = {between(0, 3)};
  EXPECT_EQ(scene.verdict({2}), "inconclusive");
  EXPECT_EQ(scene.verdict({4}), "driver");
}

TEST(Widths, APackedWordIsAsWideAsItsWidestField) {
  Scene<std::uint32_t> scene({0x80000010});
  scene.ranges = {between(0x80000010U, 0x81000011U)};
  scene.ranges[0].fields = Allowed::Fields::bytes;
  EXPECT_EQ(scene.verdict({0x81000010}), "pass");
  EXPECT_EQ(scene.verdict({0x80000012}), "driver");
  scene.ranges[0].high = Number::of(0x800000ffU);
  EXPECT_EQ(scene.verdict({0x80000012}), "inconclusive");
}

TEST(Widths, OverHalfOfOneComponentMakesTheCaseInconclusive) {
  Scene<float> scene(std::vector<float>(8, 1), 2);
  scene.ranges[1] = scene.ranges[3] = anything();
  EXPECT_EQ(scene.verdict(scene.cpu), "pass");
  scene.ranges[5].computed = false;  // a copy does not dilute
  const Result result = scene.judged(scene.cpu);
  EXPECT_EQ(result.status, model::Status::inconclusive);
  EXPECT_THAT(result.message, HasSubstr("`y.y`"));
  EXPECT_EQ(result.judged, 6);
  EXPECT_EQ(result.findings.size(), 1);

  scene.sample(false);
  EXPECT_EQ(scene.verdict(scene.cpu), "pass");
  std::ranges::fill(scene.ranges, anything());
  EXPECT_EQ(scene.verdict(scene.cpu), "inconclusive");
  scene.options = {};
  scene.check({.ulp = 1});
  EXPECT_EQ(scene.judged(scene.cpu).judged, 8);
}

TEST(Widths, SuggestsNoToleranceFromADistanceNorForNoise) {
  Scene<float> scene({0.5F});
  scene.ranges = {between(0.0F, 1.0F)};
  EXPECT_THAT(scene.judged({0.501F}).advice,
              testing::ElementsAre(HasSubstr("the tolerance that the values' use needs")));
  EXPECT_THAT(scene.judged({0.9F}).advice, Not(Contains(HasSubstr("abs ="))));
  scene.widening = "fract";
  EXPECT_THAT(scene.judged({0.501F}).advice, testing::ElementsAre(HasSubstr("integer hash")));
  scene.check({.ulp = 4});
  EXPECT_THAT(scene.judged({0.501F}).advice, testing::ElementsAre(HasSubstr("integer hash")));
}

TEST(Unordered, ComparesWholeElementsAsAMultiset) {
  for (const Tolerance& tolerance : {Tolerance{}, Tolerance{.exact = true}}) {
    Scene<std::uint32_t> scene({1, 2, 3, 4, 1, 2}, 2);
    scene.equals({3, 4, 1, 2, 1, 2}, tolerance).unordered = true;
    EXPECT_EQ(scene.verdict({1, 2, 1, 2, 3, 4}), "pass");
    EXPECT_EQ(scene.verdict({1, 2, 3, 4, 3, 4}), "driver");
    EXPECT_EQ(scene.verdict({1, 4, 1, 2, 3, 2}), "driver");
    scene.equals({3, 4, 1, 2, 1, 9}, tolerance).unordered = true;
    EXPECT_EQ(scene.verdict({1, 2, 1, 2, 3, 4}), "reference");
  }
}

TEST(Unordered, RoundingMayChangeTheSortedOrder) {
  Scene<float> scene({1, 10, steps_above(1, 1), 20}, 2);
  scene.check({.ulp = 1}).unordered = true;
  EXPECT_EQ(scene.verdict({1, 20, steps_above(1, 1), 10}), "pass");
  EXPECT_EQ(scene.verdict({1, 20, steps_above(1, 2), 10}), "driver");
}

TEST(Unordered, PairsAMillionElementsWhoseOrderRoundingChanges) {
  constexpr std::size_t count = 1'000'000;
  std::mt19937 random(3);
  std::vector<float> cpu(2 * count);
  for (float& value : cpu) value = 1 + (static_cast<float>(random() % 4096) * 0x1p-21F);
  std::vector<float> actual(cpu.size());
  for (std::size_t i = 0; i < cpu.size(); ++i)
    actual[(((i / 2 * 7919) % count) * 2) + (i % 2)] = steps_above(cpu[i], static_cast<std::uint32_t>(random() % 7));
  Scene<float> scene(cpu, 2);
  scene.check({.ulp = 6}).unordered = true;
  EXPECT_EQ(scene.verdict(actual), "pass");
  scene.ranges.clear();
  actual[12345] = 3;
  EXPECT_EQ(scene.judged(actual).mismatched, 1);
}

TEST(Judge, ANanOrAnInfinityFailsAgainstANumberHoweverWideTheRange) {
  for (const Tolerance& tolerance : {Tolerance{}, Tolerance{.abs = 1}}) {
    Scene<float> scene({1, 2, 3});
    scene.ranges[2] = anything();
    scene.equals({1, 2, 3}, tolerance);
    EXPECT_EQ(scene.verdict({1, 2, 3.5F}), "pass");
    for (const float wrong : {NAN, INFINITY, -INFINITY}) EXPECT_EQ(scene.verdict({1, 2, wrong}), "kernel");
  }
}

TEST(Judge, OutsideTheBoundsOfAFunctionOnlyANanOfCpuFails) {
  Scene<float> scene({1, 2, 3});
  scene.ranges[2] = anything();
  scene.equals({1, 2, 3});
  scene.sample(false);
  EXPECT_EQ(scene.verdict({1, 2, NAN}), "pass");
  scene.sample(true);
  EXPECT_EQ(scene.verdict({1, 2, NAN}), "kernel");
  scene.plan.samples->subnormal[2] = true;
  EXPECT_EQ(scene.verdict({1, 2, NAN}), "pass");

  Scene<float> undefined({1, 2, NAN});
  undefined.ranges[2] = anything();
  undefined.equals({1, 2, 3});
  undefined.sample(false);
  EXPECT_EQ(undefined.verdict({1, 2, 3}), "kernel");
}

TEST(Judge, TheMarkOfAnUnwrittenWordIsAValueWhereTheKernelStoresIt) {
  for (const Tolerance& tolerance : {Tolerance{}, Tolerance{.exact = true}}) {
    Scene<std::uint32_t> scene({Memory::unwritten_word, 1});
    scene.equals(scene.cpu, tolerance);
    EXPECT_EQ(scene.verdict(scene.cpu), "pass");
    EXPECT_EQ(scene.judged(scene.cpu).unwritten, 0);
    scene.ranges[0].written = Allowed::Written::no;
    EXPECT_EQ(scene.verdict(scene.cpu), "reference");
    EXPECT_EQ(scene.judged(scene.cpu).unwritten, 1);
  }
}

TEST(Compare, OnlyLeewayForgivesAFlushedSubnormal) {
  const Exact tiny{0x1p-130};
  EXPECT_FALSE(meets({.ulp = 4}, Number::of(0.0F), tiny));
  EXPECT_TRUE(meets({.ulp = 4}, Number::of(0.0F), tiny, {.flushes = true}));
  EXPECT_FALSE(meets({.ulp = 4}, Number::of(0.0F), Exact{0x1p-126}, {.flushes = true}));
  EXPECT_FALSE(meets({.ulp = 1}, Number::of(1.5F), Exact{1.5005}));
  EXPECT_TRUE(meets({.ulp = 1}, Number::of(1.5F), Exact{1.5005}, {.format = &numeric::binary16}));
}

TEST(Judge, WhatACheckOfOneMemberLeavesOutIsStillJudged) {
  Scene<float> scene({1, 2, 3, 4}, 2);
  Type member = shader::array_type(shader::scalar_type(Scalar::f32), 2, Layout::std430);
  member.stride = 8;
  scene.check({.abs = 1}).view = {"y.x", 0, 0, member};
  EXPECT_EQ(scene.judged({1.5F, 2, 3, 4}).judged, 4);
  EXPECT_EQ(scene.verdict({1.5F, 2, 3, 4}), "pass");
  EXPECT_EQ(scene.verdict({1, 2.5F, 3, 4}), "driver");
  scene.options.checks_only = true;
  EXPECT_EQ(scene.verdict({1, 2.5F, 3, 4}), "pass");
}

}  // namespace
}  // namespace glparity::judge
