#include "harness/backends/gl/gl_backend.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>
#include <map>
#include <numeric>
#include <thread>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/compile.hpp"

namespace glparity::gl {

using runtime::Executor;
using runtime::Job;
using runtime::Launch;
using runtime::Memory;
using shader::ImageDimension;
using shader::ImageFormat;
using shader::ImageShape;
using shader::SamplerState;

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Words = std::vector<std::uint32_t>;

std::shared_ptr<Memory> memory_of(const Words& words) {
  const auto bytes = std::as_bytes(std::span(words));
  return std::make_shared<Memory>(std::vector(bytes.begin(), bytes.end()));
}

Words words_of(Memory& memory) {
  Words words(memory.size() / 4);
  std::ranges::copy(memory.read(), std::as_writable_bytes(std::span(words)).begin());
  return words;
}

std::uint32_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

Executor& open(const std::string& profile) {
  static std::map<std::string, std::unique_ptr<Executor>> opened;
  if (!opened[profile]) opened[profile] = make_gl_backend(profile, pick_device(gl_api, ""));
  return *opened[profile];
}

class Gl : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      backend = &open(GetParam());
    } catch (const Unsupported& reason) {
      GTEST_SKIP() << reason.what();
    }
  }

  [[nodiscard]] bool es() const { return backend->info().target.language.es; }

  /// One invocation, whose resources take the memories in order.
  [[nodiscard]] Job job_of(const std::string& text, const std::vector<Words>& contents,
                           const shader::ImageView& image = {}) const {
    Job job;
    Launch launch{
        glsl::compile({.units = {{"k.comp", text + "\nlayout(local_size_x = 1) in;"}}}, backend->info().target)};
    for (const Words& words : contents) {
      launch.bindings.push_back({job.memories.size(), image});
      job.memories.push_back(memory_of(words));
    }
    job.steps.emplace_back(std::move(launch));
    return job;
  }

  /// What the job leaves in its first memory.
  [[nodiscard]] Words run(const Job& job) const {
    backend->run(job);
    return words_of(*job.memories[0]);
  }

  Executor* backend = nullptr;
};

const std::string out = "layout(std430, binding = 0) buffer Out { uint o[]; };\n";
const std::string increment = out + "void main() { o[gl_WorkGroupID.x] += 1u; }";

TEST_P(Gl, SetsLooseUniforms) {
  const Job job = job_of(out + R"(
    struct S { bool flag; mat2x3 m; };
    uniform S s[2]; uniform float unused; uniform ivec2 a[2][2];
    void main() { o[0] = uint(s[1].m[1].z); o[1] = uint(s[0].flag) + 2u * uint(s[1].flag); o[2] = uint(a[1][1].y); })",
                         {{0, 0, 0}, Words(36)});
  const auto set = [&](std::size_t word, std::uint32_t value) {
    std::memcpy(&job.memories[1]->write()[4 * word], &value, 4);
  };
  set(12, 5);
  set(22, bits(7));
  set(33, 9);
  EXPECT_THAT(run(job), ElementsAre(7, 2, 9));
}

TEST_P(Gl, KeepsBlocksApartThatShareABinding) {
  const Job job = job_of(R"(
    layout(std430) buffer Out { uint o[]; };
    layout(binding = 0, std430) readonly buffer In { uint v; } inputs[2];
    layout(std140) uniform A { uint a; }; layout(std140) uniform B { uint b; };
    layout(binding = 0, offset = 4) uniform atomic_uint counter;
    void main() { o[0] = inputs[0].v; o[1] = inputs[1].v; o[2] = a; o[3] = b; o[4] = atomicCounterIncrement(counter); })",
                         {Words(5), {1}, {2}, {3, 0, 0, 0}, {4, 0, 0, 0}, {0, 5}});
  EXPECT_THAT(run(job), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(words_of(*job.memories[5]), ElementsAre(0, 6));
}

TEST_P(Gl, RefusesToAliasWhatItCannotRebind) {
  const Job job = job_of(R"(
    #define BLOCK(name, member) layout(std430) buffer name { uint member; }
    BLOCK(A, a); BLOCK(B, b);
    void main() { a = b; })",
                         {{0}, {8}});
  if (es()) {
    EXPECT_THAT([&] { backend->run(job); }, ThrowsMessage<Unsupported>(HasSubstr("`A` and `B` share binding 0")));
  } else {
    EXPECT_THAT(run(job), ElementsAre(8));
  }
}

TEST_P(Gl, RepacksBlocksToTheDriversLayout) {
  Words block(44);
  std::iota(block.begin(), block.end(), 0);
  block[13] = bits(13);
  Words uniforms(8);
  uniforms[4] = 100;
  const Job job = job_of(R"(
    struct T { uint k[2]; };
    layout(shared, binding = 0) buffer B { uint head[2]; layout(row_major) mat2 m; uint n; T tail[]; } b;
    layout(packed, binding = 0) uniform U { uint u[2]; };
    void main() { b.n = uint(b.tail.length()); b.tail[2].k[1] = b.head[1] + b.tail[1].k[0] + uint(b.m[1][1]) + u[1]; })",
                         {block, uniforms});
  block[16] = 3;
  block[40] = 4 + 28 + 13 + 100;
  EXPECT_EQ(run(job), block);
}

TEST_P(Gl, GivesAnEmptyBufferNoElements) {
  EXPECT_THAT(run(job_of(out + "layout(std430, binding = 1) buffer E { uint e[]; };"
                               "void main() { o[0] = uint(e.length()); o[1] = uint(o.length()); }",
                         {{9, 9, 9}, {}})),
              ElementsAre(0, 3, 9));
}

TEST_P(Gl, OrdersTransfersAndIndirectLaunches) {
  Job job = job_of(increment, {{1, 1, 1}});
  job.memories.push_back(memory_of({0, 0, 1, 1}));
  Launch indirect = std::get<Launch>(job.steps[0]);
  indirect.indirect = {1, 4};
  job.steps.emplace_back(runtime::Transfer{.from = 0, .to = 1, .to_offset = 4, .size = 4});
  job.steps.emplace_back(indirect);
  EXPECT_THAT(run(job), ElementsAre(3, 2, 1));
}

TEST_P(Gl, MovesOnlyStaleDataAndFollowsAMemoryBetweenContexts) {
  const Job job = job_of(increment, {{0}});
  Memory& memory = *job.memories[0];
  backend->run(job);
  const runtime::DeviceCopy* const copy = memory.device_copy();
  // Behind the memory's back: if this reached the device, the second run uploaded what was not stale.
  const_cast<std::byte&>(memory.read()[0]) = std::byte{50};
  std::thread([&] { EXPECT_THAT(run(job), ElementsAre(2)); }).join();
  EXPECT_EQ(memory.device_copy(), copy);
  memory.write()[0] = std::byte{10};
  backend->run(job);
  make_gl_backend(GetParam(), pick_device(gl_api, ""))->run(job);
  EXPECT_THAT(run(job), ElementsAre(13));
}

TEST_P(Gl, ReportsAStoreIntoTheGuard) {
  const Job job = job_of(increment, {{0, 0}});
  Job stray = job;
  std::get<Launch>(stray.steps[0]).groups[0] = 3;
  EXPECT_THAT([&] { backend->run(stray); }, ThrowsMessage<runtime::StrayStore>(HasSubstr("`Out`: to byte 8")));
  EXPECT_THAT(run(job), ElementsAre(2, 1));
}

TEST_P(Gl, NamesTheLimit) {
  Job job = job_of(increment, {{0}});
  std::get<Launch>(job.steps[0]).groups[1] = backend->info().target.limits.group_count[1] + 1;
  EXPECT_THAT([&] { backend->run(job); }, ThrowsMessage<Unsupported>(HasSubstr("GL_MAX_COMPUTE_WORK_GROUP_COUNT")));
  job = job_of("layout(std430, binding = 999) buffer B { uint b; }; void main() { b = 1u; }", {{0}});
  EXPECT_THAT([&] { backend->run(job); }, ThrowsMessage<Unsupported>(HasSubstr("STORAGE_BUFFER_BINDINGS")));
}

TEST_P(Gl, PassesOnWhatTheDriverSays) {
  const shader::Target& target = backend->info().target;
  const auto log = [&](const std::string& text) {
    return backend->compile_log(
        glsl::prepare({.units = {{"k.comp", "layout(local_size_x = 1) in;\n" + text, 10}}}, target));
  };
  EXPECT_EQ(log("void main() {}"), std::nullopt);
  EXPECT_THAT(log("void main() { nothing(); }").value_or(""), HasSubstr("k.comp:11"));

  Job job = job_of(increment, {{0}});
  job.memories.push_back(memory_of({1}));
  job.steps.emplace_back(runtime::Transfer{.from = 1, .to = 0, .to_offset = 1 << 20, .size = 4});
  EXPECT_THAT([&] { backend->run(job); }, ThrowsMessage<DriverError>(testing::ContainsRegex("GL_INVALID_VALUE.*\n.")));
}

TEST_P(Gl, KnowsWhereLoopsEnd) {
  const Words result =
      run(job_of(out + "void main() { uint n = 0u; for (uint h = o[1]; n < o[0]; ++n) o[1] = h *= h + n;"
                       "o[0] = n; }",
                 {{100000, 3}}));
  EXPECT_EQ(result[0], backend->info().loop_budget.value_or(100000));
}

/// Distinct values that the format holds exactly, negative ones too where it has a sign.
Words texels_of(const ImageShape& shape) {
  const ImageFormat& format = *shape.format;
  Words words(shape.texels_before(shape.levels) * format.channels);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const int code = static_cast<int>(i * 7 % (format.bits[i % format.channels] == 2 ? 4 : 61));
    const int value = format.host_scalar() == numeric::Scalar::u32 || format.channels == 3 ? code : code - 30;
    words[i] = format.host_scalar() == numeric::Scalar::f32 ? bits(static_cast<float>(value) / 4) : value;
  }
  return words;
}

std::string image_type(const ImageFormat& format, std::string_view dimension) {
  const bool is_signed = format.encoding == ImageFormat::Encoding::signed_integer;
  const bool is_unsigned = format.encoding == ImageFormat::Encoding::unsigned_integer;
  return fmt::format("highp {}image{}", is_signed ? "i" : (is_unsigned ? "u" : ""), dimension);
}

TEST_P(Gl, CopiesImagesOfEveryFormat) {
  int copied = 0;
  for (const ImageFormat& format : shader::image_formats()) {
    const bool in_es = format.name.starts_with("r32") ||
                       (format.name.starts_with("rgba") && format.name != "rgba16" && format.name != "rgba16_snorm");
    if (es() && !in_es) continue;
    const ImageShape shape{&format, ImageDimension::d2, {3, 2, 1}};
    const Words texels = texels_of(shape);
    const std::string text = fmt::format(R"(
      layout({0}) writeonly uniform {1} to; layout({0}) readonly uniform {1} from;
      void main() {{ for (int i = 0; i < 6; ++i) imageStore(to, ivec2(i % 3, i / 3), imageLoad(from, ivec2(i % 3, i / 3))); }})",
                                         format.name, image_type(format, "2D"));
    EXPECT_EQ(run(job_of(text, {Words(texels.size()), texels}, {shape})), texels) << format.name;
    ++copied;
  }
  EXPECT_EQ(copied, es() ? 13 : 39);
}

TEST_P(Gl, AddressesImagesOfEveryDimension) {
  struct Row {
    ImageDimension dimension;
    const char* name;
    std::array<std::uint32_t, 3> extent;
    const char* last_texel;
  };
  using enum ImageDimension;
  for (const Row& row : {Row{d3, "3D", {2, 3, 4}, "ivec3(1, 2, 3)"},
                         Row{d2_array, "2DArray", {2, 3, 4}, "ivec3(1, 2, 3)"}, Row{buffer, "Buffer", {5, 1, 1}, "4"},
                         Row{d1, "1D", {5, 1, 1}, "4"}, Row{d1_array, "1DArray", {2, 3, 1}, "ivec2(1, 2)"}}) {
    if (es() && row.name[0] == '1') continue;
    const ImageShape shape{shader::find_image_format("rgba8i"), row.dimension, row.extent};
    Words texels = texels_of(shape);
    const Job job =
        job_of(fmt::format("{}layout(rgba8i) writeonly uniform highp iimage{} im;"
                           "void main() {{ imageStore(im, {}, ivec4(-1, 2, 3, -128)); }}",
                           es() ? "#extension GL_EXT_texture_buffer : enable\n" : "", row.name, row.last_texel),
               {texels}, {shape});
    std::ranges::copy(Words{~0U, 2, 3, ~127U}, texels.end() - 4);
    EXPECT_EQ(run(job), texels) << row.name;
  }
}

TEST_P(Gl, SamplesLevelsWithTheirState) {
  shader::ImageView view{{shader::find_image_format("r16f"), ImageDimension::d2, {2, 2, 1}, 2}};
  view.sampler = {.filter = SamplerState::Filter::linear,
                  .wrap = {SamplerState::Wrap::repeat, SamplerState::Wrap::clamp_to_border},
                  .border = {32}};
  const Job job = job_of(out + R"(
    uniform highp sampler2D a; uniform highp sampler2D b;
    void main() {
      o[0] = uint(textureLod(a, vec2(0.5, 0.25), 0.0).r); o[1] = uint(textureLod(a, vec2(1.25, 0.75), 0.0).r);
      o[2] = uint(textureLod(a, vec2(0.25, 2.0), 0.0).r); o[3] = uint(texelFetch(b, ivec2(0), 1).r);
    })",
                         {Words(4), {bits(2), bits(4), bits(6), bits(8), bits(10)}, {0, 0, 0, 0, bits(12)}}, view);
  EXPECT_THAT(run(job), ElementsAre(3, 6, 32, 12));
}

INSTANTIATE_TEST_SUITE_P(Profiles, Gl, testing::Values("gles3.1", "gl4.3"));

TEST(GlDevices, ArePickedByIndexOrName) {
  std::vector<runtime::Device> devices;
  try {
    devices = gl_devices();
  } catch (const Unsupported& reason) {
    GTEST_SKIP() << reason.what();
  }
  EXPECT_EQ(pick_device(gl_api, "0").name, devices[0].name);
  EXPECT_EQ(pick_device(gl_api, devices[0].name.substr(1)).index, 0);
  EXPECT_THAT([&] { pick_device(gl_api, std::to_string(devices.size())); },
              ThrowsMessage<runtime::NoSuchDevice>(HasSubstr("this machine has 0: " + devices[0].name)));
}

}  // namespace
}  // namespace glparity::gl
