#include <bit>
#include <cmath>
#include <limits>

#include "harness/api/tests/support.hpp"

namespace glparity {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

GLPARITY_TEST(Builder, RunsOverARangeWithStoredValues) {
  const Buffer<float> x{1, 2, 3, 4};
  const Buffer<float> y(4, 10);
  KernelBuilder saxpy;
  saxpy.argument("a", 2.0F).argument("x", x).argument("y", y) << "y[i] += a * x[i];";
  const std::string source = saxpy.source();
  const Pipeline first = saxpy.over(1, 3);
  backend.run(first >> saxpy.argument("a", 100.0F).over(1) >> saxpy.over(0));
  EXPECT_THAT(y, ElementsAre(110, 14, 16, 10));
  EXPECT_EQ(saxpy.source(), source);
}

GLPARITY_TEST(Builder, LaunchesMoreGroupsThanOneAxisHolds) {
  const Buffer<std::uint32_t> seen(2, 0);
  KernelBuilder builder;
  builder.argument("seen", seen)
      << "if (i % 100000u == 0u) atomicAdd(seen[0], 1u); if (i > 4200000u) atomicAdd(seen[1], 1u);";
  backend.run(builder.over(4'200'004));
  EXPECT_THAT(seen, ElementsAre(43, 3));
}

template <class T>
void expect_literals_survive(Backend& backend, const std::vector<T>& values) {
  const Buffer<T> out(values.size());
  KernelBuilder builder;
  builder.argument("o", out);
  for (std::size_t i = 0; i < values.size(); ++i)
    builder << "o[" << std::to_string(i) << "] = " << literal(values[i]) << ";\n";
  backend.run(builder.over(1));
  EXPECT_THAT(out, BitExact(values));
}

GLPARITY_TEST(Builder, KeepsEveryBitOfALiteral) {
  using Limits = std::numeric_limits<float>;
  expect_literals_survive<float>(backend, {0.1F, -0.0F, -Limits::infinity(), Limits::max(), Limits::denorm_min(),
                                           std::bit_cast<float>(0x7fc01234U), 7.038531e-26F});
  expect_literals_survive<glm::ivec2>(backend, {{INT32_MIN, INT32_MAX}});
  expect_literals_survive<glm::mat2>(backend, {glm::mat2(1, -2, 3, 1e-30F)});
  expect_literals_survive<Body>(backend, {{{1, 2, 3}, 4}});
}

GLPARITY_TEST(Builder, AsksForTheExtensionsOfWideTypes) {
  expect_literals_survive<double>(backend, {0.1, -0.0, HUGE_VAL, 5e-324, 1.7976931348623157e308});
  expect_literals_survive<std::int64_t>(backend, {INT64_MIN, -1, INT64_MAX});
}

GLPARITY_TEST(Builder, WritesFunctionsAndClosuresOnce) {
  const Function weigh = Function("float weigh(Body b) { return b.mass * K; }").uses<Body>().define("K", literal(2.0F));
  const Function lookup = Function("float lookup(Body b) { return weigh(b) + table[K] + x + b.position.x; }")
                              .uses(weigh)
                              .define("K", "1")
                              .capture("table", Buffer<float>{0, 100})
                              .capture("x", 1000.0F);
  const Function other = Function("float other() { return x; }").capture("x", 0.5F);
  const Buffer<float> out(1);
  KernelBuilder builder;
  builder.argument("bodies", Buffer<Body>{{{10, 0, 0}, 3}}).argument("extra", Body{{}, 10000}).argument("o", out);
  builder.uses(weigh).uses(lookup).uses(other).uses(weigh) << "o[i] = lookup(bodies[i]) + weigh(extra) + other();";
  backend.run(builder.over(1));
  EXPECT_EQ(out[0], 21116.5);
}

GLPARITY_TEST(Builder, TakesImagesAndSamplers) {
  const Image<float> ramp({"r16f", 2}, std::vector<float>{0, 1});
  const Image<std::uint32_t> painted({"rgba8", 2});
  KernelBuilder builder;
  builder.argument("ramp", ramp, Sampler{.wrap = {Sampler::Wrap::repeat}})
      .argument("painted", painted, ImageAccess::write);
  builder << "imageStore(painted, ivec2(i, 0), textureLod(ramp, vec2(1.75, 0.5), 0.0).xyxw);";
  EXPECT_THAT(backend.verify(builder.over(1, 2)), Passes());
  backend.run(builder.over(1, 2));
  EXPECT_THAT(painted, ElementsAre(0, 0, 0, 0, 255, 0, 255, 255));
}

TEST(Builder, RefusesWhatWouldBeAmbiguous) {
  const auto source_with = [](const Function& a, const Function& b) {
    return [=] { return KernelBuilder().uses(a).uses(b).source(); };
  };
  const Function f("float f() { return k; }");
  EXPECT_THAT(source_with(f, Function("float f() { return 2.0; }")), refuses("two different things"));
  EXPECT_THAT(source_with(Function(f).capture("k", 1.0F), Function(f).capture("k", 2.0F)), refuses("different values"));
  EXPECT_THAT(source_with(f, Function("return 1.0;")), refuses("whole definition"));
  EXPECT_THAT(source_with(f, Function("float f(int n) { return 1.0; }"))(), Not(HasSubstr("#extension")));
  struct Unknown {
    float value;
  };
  EXPECT_THAT([] { return literal(Unknown{}); }, refuses("specialise glparity::TypeOf"));
  EXPECT_THAT([] { Backend("cpu").run((KernelBuilder("mine") << "\nnothing();").over(1)); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("mine:2:")));
}

}  // namespace
}  // namespace glparity
