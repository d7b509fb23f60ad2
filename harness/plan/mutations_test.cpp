// Seeded damage to kernels, raw data and the GLSL inside case files. The other kinds of file are beside their readers.
#include "harness/data/random.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/front/spirv/for_driver.hpp"
#include "harness/front/spirv/lower.hpp"
#include "harness/plan/case_fixture.hpp"

namespace glparity::plan {
namespace {

class Damaged : public CaseFixture {
 protected:
  /// Plans a case, and lowers its kernel as `cpu` would. Any refusal of the kernel becomes an InputError.
  void plan_and_lower(const std::string& toml) {
    try {
      const model::Plan made = plan(toml);
      spirv::Specialization specialization;
      for (const runtime::Binding& binding : launch(made).bindings) specialization.images.push_back(binding.image);
      EXPECT_FALSE(spirv::lower(*launch(made).module, specialization).blocks.empty());
    } catch (const shader::CompileError& error) {
      throw InputError(error.what());
    } catch (const Unsupported& error) {
      throw InputError(error.what());
    }
  }

  /// `use` gets the whole text and each damaged one. It must refuse some and take some.
  void expect_errors_or_plans(const std::string& whole, const std::function<void(const std::string&)>& use) {
    ASSERT_EQ(base::input_error_of([&] { use(whole); }), "no error");
    const int refused = base::count_refused_mutations(whole, [&](const std::string& text) {
      SCOPED_TRACE(text);
      use(text);
    });
    EXPECT_GT(refused, 300);
    EXPECT_LT(refused, 1000);
  }
};

TEST_F(Damaged, KernelsGiveAnErrorOrCode) {
  write("twice.glsl", "#pragma once\n#define TWICE(x) ((x) * 2.0)\n");
  const std::string kernel = R"(#version 310 es
#include "twice.glsl"
layout(local_size_x = 4) in; // a comment
struct Body { mediump vec3 at; bool on; };
layout(std430, binding = 0) buffer B { Body bodies[]; };
shared float tile[4];
#if defined(GL_ES) && 1 > 0
const float weights[2] = float[2](0.5, 1e-3);
#endif
float pick(inout int k, lowp float x) { return k++ > 1 ? x : weights[k & 1]; }
void main() {
  uint i = gl_LocalInvocationIndex; int k = 0;
  for (; k < 3;) tile[i] = TWICE(pick(k, bodies[i].at.x));
  barrier();
  switch (i) { case 0u: bodies[i].at = mat3(2.0) / tile[1] * bodies[i].at; break; default: return; }
}
)";
  expect_errors_or_plans(kernel, [this](const std::string& text) {
    write("k.comp", text);
    plan_and_lower("buffer.bodies.random.count = 4\n[[dispatch]]\nkernel = 'k.comp'\ngroups = 1");
  });
}

TEST_F(Damaged, SpirvModulesGiveAnErrorOrCode) {
  const std::string kernel = R"(#version 450
layout(local_size_x = 4) in;
struct Body { vec3 at; uint turns; };
layout(set = 0, binding = 0) buffer B { Body bodies[]; };
shared float tile[4];
void main() {
  uint i = gl_LocalInvocationIndex;
  for (uint k = 0; k < bodies[i].turns && k != 7; ++k) tile[i] = max(bodies[i].at[k % 3], 0.5);
  barrier();
  if (i > 1) bodies[i].at.yz *= tile[atomicAdd(bodies[0].turns, 1) & 3];
}
)";
  const spirv::Words whole = spirv::words_for_driver(*glsl::compile({.units = {{"k.comp", kernel}}}, {}));
  constexpr int rounds = 1000;
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    // Another word of the module is mostly an id, which gets past the validator far more often than noise does.
    spirv::Words words = whole;
    const std::uint32_t other = whole[data::random_bits(1, round) % whole.size()];
    words[data::random_bits(2, round) % whole.size()] = round % 8 == 0 ? ~other : other;
    write("k.spv", std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size()));
    const std::string toml = "buffer.bodies.random.count = 4\n[[dispatch]]\nkernel = 'k.spv'\ngroups = 1";
    if (base::input_error_of([&] { plan_and_lower(toml); }) != "no error") ++refused;
  }
  EXPECT_GT(refused, rounds / 2);
  EXPECT_LT(refused, rounds - 20);
}

TEST_F(Damaged, RawFilesGiveAnErrorOrTheirOwnBytes) {
  std::string whole(64, '\0');
  for (std::size_t i = 0; i < whole.size(); ++i) whole[i] = static_cast<char>(i % 4 == 3 ? 0x3f : i * 7);
  const std::string kernel = dispatch("layout(std430) buffer B { vec4 b[]; };");
  expect_errors_or_plans(whole, [&](const std::string& bytes) {
    write("in.bin", bytes);
    const model::Plan made = plan("buffer.b.file = 'in.bin'" + kernel);
    EXPECT_TRUE(std::ranges::equal(made.job.memories[0]->read(), std::as_bytes(std::span(bytes))));
  });
  expect_errors_or_plans(whole, [&](const std::string& bytes) {
    write("in.bin", bytes);
    const model::Plan made = plan("buffer.b.count = 1\nimage.p = { file = 'in.bin', size = [2, 2] }" + kernel);
    EXPECT_EQ(made.job.memories[1]->size(), bytes.size());
  });
}

TEST_F(Damaged, PredicatesGiveAnErrorOrAProperty) {
  const std::string start = "params.n = 2\nbuffer.B.random.count = 2" +
                            dispatch("struct S { uint key; }; layout(std430) buffer B { float w; S s[]; };");
  expect_errors_or_plans("B.s[i].key <= sum(initial_B.s.key) + sum(j, n, B.s[j].key > i) && finite(B.w)",
                         [&](const std::string& text) {
                           EXPECT_EQ(plan(start + "[[check]]\nholds = '" + text + "'").properties.size(), 1);
                         });
}

TEST_F(Damaged, FunctionCasesGiveAnErrorOrAPlan) {
  write("light.glsl", "struct Light { vec3 to; float power; };\nuniform float gain;");
  const std::string whole = R"(image.tex = { size = [1, 1], fill = 'sqrt(2) / 1e1' }
[function]
count = 4
include = 'light.glsl'
call = 'l.power * gain * texture(tex, l.to.xy)'
set.gain = 'floor(2.5) * -.5'
inputs.l = { type = 'Light', min = 0, max = 1, members.to = { unit = true } }
)";
  expect_errors_or_plans(whole, [this](const std::string& text) { plan_and_lower(text); });
}

}  // namespace
}  // namespace glparity::plan
