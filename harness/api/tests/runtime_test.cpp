#include <dlfcn.h>

#include "harness/api/tests/support.hpp"

namespace glparity {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Kernel as_affine(Kernel kernel, const Buffer<float>& in, const Buffer<float>& out) {
  kernel.bind("input_values", in).bind("output_values", out);
  return kernel.set("count", static_cast<std::uint32_t>(in.size())).set("scale", 0.5F).set("offset", -2.0F);
}

/// Affine, clamp, sum.
Pipeline three_stages(Kernel first, const Buffer<float>& in, const Buffer<float>& total, bool pin_clamp = false) {
  const Buffer<float> scaled(in.size());
  const Buffer<float> clamped(in.size());
  const auto count = static_cast<std::uint32_t>(in.size());
  Kernel clamp = bundled("clamp");
  clamp.bind("Input", scaled).bind("Output", clamped).set("count", count).set("low", 0.0F).set("high", 5.0F);
  const Pipeline middle = dispatch(clamp, Invocations{count});
  Pipeline pipeline =
      dispatch(as_affine(std::move(first), in, scaled), Invocations{count}) >> (pin_clamp ? middle.on_cpu() : middle);
  return pipeline +=
         dispatch(bundled("sum").bind("Input", clamped).bind("total", total).set("count", count), Groups{1});
}

GLPARITY_TEST(Runtime, RerunsAPipelineOnNewData) {
  Buffer<float> in{0, 5, 9, 23};
  const Buffer<float> total(1);
  for (const bool pinned : {false, true}) {
    const Pipeline pipeline = three_stages(bundled("affine"), in, total, pinned);
    in.write()[0] = 0;
    backend.run(pipeline);
    EXPECT_EQ(total[0], 8);
    in.write()[0] = 6;
    backend.run(pipeline);
    EXPECT_EQ(total[0], 9);
    in.write()[0] = 8;
    Backend("cpu").run(pipeline);
    EXPECT_EQ(total[0], 10);
  }
}

GLPARITY_TEST(Runtime, PinsAStageThatTheBackendCannotRun) {
  const Buffer<float> value{3};
  Kernel in_double = kernel_of("layout(std430) buffer B { float v; }; void main() { v = float(double(v) * 2.0lf); }");
  Kernel plain = kernel_of("layout(std430) buffer B { float v; }; void main() { v += 1.0; }");
  const Pipeline add = dispatch(plain.bind("v", value), Groups{1});
  backend.run(add >> dispatch(in_double.bind("v", value), Groups{1}).on_cpu() >> add);
  EXPECT_EQ(value[0], 9);
}

GLPARITY_TEST(Runtime, StagesKeepTheirValues) {
  const Buffer<std::int32_t> digits(1, 0);
  Kernel append =
      kernel_of("layout(std430) buffer B { int n; }; uniform int digit; void main() { n = 10 * n + digit; }");
  Pipeline pipeline;
  for (const int digit : {4, 2, 7}) pipeline += dispatch(append.bind("n", digits).set("digit", digit), Groups{1});
  append.set("digit", 9);
  backend.run(pipeline);
  EXPECT_EQ(digits[0], 427);
}

GLPARITY_TEST(Runtime, SetsUniformsOfEveryShape) {
  const Buffer<float> out(6);
  Kernel kernel = kernel_of(R"(
    struct Body { vec3 position; float mass; };
    layout(std430) buffer Out { float o[]; };
    uniform mat2x3 m; uniform bvec2 flags; uniform Body body;
    layout(std140) uniform Settings { float weights[3]; ivec3 size; };
    void main() { o[0] = m[1].z; o[1] = float(flags.y); o[2] = body.mass; o[3] = weights[1]; o[4] = weights[2]; o[5] = float(size.z); })");
  kernel.bind("o", out).set("m", glm::mat2x3(1, 2, 3, 4, 5, 6)).set("flags", glm::bvec2(false, true));
  kernel.set("body", Body{{}, 7}).set("weights", std::vector<float>{0, 8, 0}).set("weights[2]", 9.0F);
  backend.run(dispatch(kernel.set("size", glm::ivec3(0, 0, -1)), Groups{1}));
  EXPECT_THAT(out, ElementsAre(6, 1, 7, 8, 9, -1));
}

GLPARITY_TEST(Runtime, LaunchesIndirectlyWithinItsLimits) {
  const Buffer<std::uint32_t> counts{0, 0, 1, 1};
  const Buffer<std::uint32_t> hits(1, 0);
  Kernel decide = kernel_of("layout(std430) buffer B { uint c[]; }; void main() { c[1] = N; }").define("N", "5u");
  Kernel count =
      kernel_of("layout(binding = 0) uniform atomic_uint hits; void main() { atomicCounterIncrement(hits); }");
  backend.run(dispatch(decide.bind("c", counts), Groups{1}) >> dispatch(count.bind("hits", hits), Indirect{counts, 1}));
  EXPECT_EQ(hits[0], 5);
  EXPECT_THROW(backend.run(dispatch(count, Groups{1, backend.limits().group_count[1] + 1})), Unsupported);
}

TEST(Runtime, RefusesAMisfitBeforeAnyDispatch) {
  const Buffer<glm::vec4> padded(2, glm::vec4(1));
  const Kernel unset =
      kernel_of("layout(std430) buffer B { vec3 v[]; }; uniform uint n; void main() { v[n].x += 1.0; }");
  const Kernel good = Kernel(unset).bind("v", padded).set("n", 0U);
  const auto after_good = [&](const Kernel& bad) {
    return [=] { Backend("cpu").run(dispatch(good, Groups{1}) >> dispatch(bad, Groups{1})); };
  };
  EXPECT_THAT(after_good(Kernel(good).bind("v", Buffer<glm::vec3>(4))), refuses("stride 16"));
  EXPECT_THAT(after_good(Kernel(good).bind("v", Buffer<glm::ivec4>(4))), refuses("`v[0].x` at byte 0 is float"));
  EXPECT_THAT(after_good(Kernel(good).bind("v", Image<float>({"r32f"}))), refuses("needs a Buffer"));
  EXPECT_THAT(after_good(Kernel(good).bind("positions", padded)), refuses("`B`"));
  EXPECT_THAT(after_good(Kernel(good).set("count", 1U)), refuses("`n`"));
  EXPECT_THAT(after_good(Kernel(good).set("n", 1)), refuses("is uint, but was set to int"));
  EXPECT_THAT(after_good(Kernel(unset).bind("v", padded)), refuses("call set(\"n\""));
  EXPECT_THAT(after_good(Kernel(unset).set("n", 0U)), refuses("call bind(\"v\""));
  EXPECT_THAT([&] { Backend("cpu").run(dispatch(good, Invocations{-1})); }, refuses("-1 is no size"));
  EXPECT_EQ(padded[0].x, 1);
  EXPECT_THAT([] { Buffer<float>(std::size_t{1} << 62); }, refuses("limit"));
  EXPECT_THAT([] { Image<float>({"rgba8", 2, 2}); }, refuses("are uint on the host"));
  EXPECT_THAT([] { Backend("gl4"); }, refuses("gl4.3"));
}

const RunResult& on(const std::vector<RunResult>& results, const std::string& backend) {
  return results.at(std::ranges::find(results, backend, &RunResult::backend) - results.begin());
}

GLPARITY_TEST(Simulated, JudgesDeepKernelsIdealReferencesAndTolerances) {
  const Buffer<float> values{0.5F};
  const auto apply = [&](const std::string& body) {
    return dispatch(
        kernel_of("layout(std430, binding = 0) buffer V { float v[]; }; void main() {" + body + "}").bind("v", values),
        Invocations{1});
  };
  const Pipeline deep = apply(
      "float p = v[0], q = 0.0; for (int k = 0; k < 300; ++k) { float n = 1.9 * p - 0.99 * q; q = p; p = n; } v[0] = "
      "p;");
  const RunResult result = backend.verify(deep);
  EXPECT_THAT(result, Passes());
  EXPECT_EQ(result.sampled, 1);
  EXPECT_THAT(result.values(values), WithinAllowedRange(result.allowed(values)));
  EXPECT_THAT(std::vector{result.values(values)[0] * 1.01F}, Not(WithinAllowedRange(result.allowed(values))));

  const Pipeline sine = apply("v[0] = sin(v[0]);");
  EXPECT_THAT(backend.verify(sine, Checks().equals_ideal(values, {std::sin(0.5)})), Passes());
  EXPECT_EQ(backend.verify(sine, Checks().equals_ideal(values, {std::sin(0.5001)})).cause, RunResult::Cause::reference);
  EXPECT_EQ(backend.verify(sine, Checks().equals(values, {std::sin(0.5001)})).findings.at(0).kind, "suspect-reference");
  EXPECT_EQ(backend.verify(sine, Checks().agrees(values, {.abs = 1e-5})).findings.at(0).kind, "fragile");
}

TEST(Verify, BlamesATwinThatDisagrees) {
  const Buffer<float> in{6, 7.1F};
  const Buffer<float> out(2);
  const auto with_twin = [&](float error) {
    Kernel kernel = as_affine(bundled("affine"), in, out);
    kernel.twin([error](const Arguments& arguments, glm::uvec3 id) {
      if (id.x >= arguments.uniform<std::uint32_t>("count")) return;
      const float scaled = arguments.buffer<const float>("input_values")[id.x] * arguments.uniform<float>("scale");
      arguments.buffer<float>("Output")[id.x] = scaled + arguments.uniform<float>("offset") + error;
    });
    return verify_everywhere(dispatch(kernel, Invocations{2}));
  };
  const std::vector<RunResult> agreeing = with_twin(0);
  EXPECT_THAT(agreeing, Passes());
  EXPECT_THAT(on(agreeing, "twin").values(out), WithinUlp({1.0F, 1.55F}, 1));
  EXPECT_LE(on(agreeing, "cpu").allowed(out)[1].low, 1.55F);
  EXPECT_GT(on(agreeing, "cpu").allowed(out)[1].low, 1.5499);

  const std::vector<RunResult> disagreeing = with_twin(0.001F);
  EXPECT_EQ(exit_code(disagreeing), 1);
  EXPECT_TRUE(on(disagreeing, "cpu").passed());
  EXPECT_EQ(on(disagreeing, "twin").cause, RunResult::Cause::reference);
  EXPECT_THAT(out, Not(WithinAbs({1.0F, 1.55F}, 1e9))) << "verify works on copies";

  Kernel mistaken = as_affine(bundled("affine"), in, out);
  mistaken.twin([](const Arguments& arguments) { EXPECT_EQ(arguments.uniform<int>("scale"), 0); });
  EXPECT_THAT([&] { Backend("twin").run(dispatch(mistaken, Groups{1})); }, refuses("takes `scale` as int"));
}

GLPARITY_TEST(Verify, GivesCausesAndFindings) {
  const Buffer<float> values{-2, 3};
  const auto apply = [&](const std::string& expression) {
    Kernel kernel = kernel_of("layout(std430) buffer B { float v[]; };\nvoid main() { v[0] = " + expression + "; }");
    return dispatch(kernel.bind("v", values), Groups{1});
  };
  EXPECT_THAT(backend.verify(apply("v[0] / v[1]"), Checks().equals(values, {-2.0 / 3, 3.0})), Passes());
  EXPECT_EQ(backend.verify(apply("v[0] / v[1]"), Checks().equals(values, {-0.7F, 3.0F})).cause,
            RunResult::Cause::reference);
  const RunResult undefined = backend.verify(apply("pow(v[0], v[1])"));
  EXPECT_EQ(undefined.cause, RunResult::Cause::kernel);
  EXPECT_EQ(undefined.findings.at(0).kind, "domain");
  EXPECT_EQ(undefined.findings.at(0).line, 3);
  EXPECT_TRUE(backend.verify(apply("pow(v[0], v[1])"), Checks().allow("domain")).findings.at(0).warning);

  const Bounds bounds = backend.allowed(apply("exp(v[1])"), values);
  backend.run(apply("exp(v[1])"));
  EXPECT_THAT(values, WithinAllowedRange(bounds));
  EXPECT_THAT((std::vector<float>{20.086F, 3}), Not(WithinAllowedRange(bounds)));
}

GLPARITY_TEST(Verify, ReadsWhatAnEarlierRunWrote) {
  const Buffer<float> middle(1);
  const Buffer<float> out(1);
  const Pipeline second = dispatch(as_affine(bundled("affine"), middle, out), Groups{1});
  EXPECT_EQ(backend.verify(second).findings.at(0).kind, "uninitialized");
  backend.run(dispatch(as_affine(bundled("affine"), {24.0F}, middle), Groups{1}));
  EXPECT_THAT(backend.verify(second, Checks().equals(out, {3.0F})), Passes());
}

GLPARITY_TEST(Registry, HasEmbeddedKernelsWithTheirIncludes) {
  const Buffer<std::uint32_t> out(1);
  backend.run(dispatch(Kernel::named("answer").bind("answer", out), Groups{1}));
  EXPECT_EQ(out[0], 42);
  EXPECT_THAT([] { Kernel::named("answer.cmp"); }, refuses("`answer.comp`"));
}

const std::string plugin = PLUGIN_FOLDER "/libaffine_plugin.so";

bool plugin_is_loaded() {
  void* const handle = dlopen(plugin.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return handle != nullptr && dlclose(handle) == 0;
}

TEST(Plugin, StaysLoadedWhileAPipelineUsesIt) {
  const Buffer<float> total(1);
  {
    const Pipeline pipeline = three_stages(Kernel::from_plugin(plugin), {0, 5, 9, 23}, total);
    EXPECT_TRUE(plugin_is_loaded());
    const std::vector<RunResult> results = verify_everywhere(pipeline, Checks().equals(total, 8.0F, {.exact = true}));
    EXPECT_THAT(results, Passes());
    EXPECT_TRUE(on(results, "twin").passed());
  }
  EXPECT_FALSE(plugin_is_loaded());
}

TEST(Plugin, NamesItsFault) {
  const auto load = [](const std::string& name) {
    return [=] { Kernel::from_plugin(PLUGIN_FOLDER "/lib" + name + ".so"); };
  };
  EXPECT_THAT(load("absent"), refuses("libabsent.so: cannot load"));
  EXPECT_THAT(load("plugin_OTHER_ABI"), refuses("ABI version 99"));
  EXPECT_THAT(load("plugin_NO_DESTROY"), refuses("does not export `glparity_plugin_destroy`"));
  EXPECT_THAT(load("plugin_NULL_KERNEL"), refuses("null kernel for `broken`"));
  EXPECT_THAT([] { Kernel::from_plugin(plugin, "afine"); }, refuses("`affine`"));

  Kernel kernel = as_affine(Kernel::from_plugin(plugin), {1.0F}, {0.0F}).set("count", 2U);
  EXPECT_THAT([&] { Backend("twin").run(dispatch(kernel, Groups{1})); },
              testing::ThrowsMessage<DriverError>(HasSubstr("`count` exceeds a buffer")));
}

}  // namespace
}  // namespace glparity
