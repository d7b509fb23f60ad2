#include "harness/api/tests/support.hpp"

namespace glparity {
namespace {

using testing::ElementsAre;

GLPARITY_TEST(Draws, FillAnImageThatADispatchReads) {
  const Image<float> ramp({"r32f", 4, 1});
  const Buffer<float> sum(1);
  Kernel fragment =
      Kernel::from_source("in float x; out float ramp; uniform float gain; void main() { ramp = gain * x; }");
  fragment.bind("ramp", ramp).varying("x", {0.0F, 8.0F}).set("gain", 2.0F);
  KernelBuilder add;
  add.argument("ramp", ramp, Sampler{}).argument("sum", sum)
      << "sum[0] = texelFetch(ramp, ivec2(0, 0), 0).r + texelFetch(ramp, ivec2(2, 0), 0).r;";
  const Pipeline both = draw(fragment) >> add.over(1);
  EXPECT_THAT(backend.verify(both, Checks().equals(ramp, {2.0F, 6.0F, 10.0F, 14.0F})), Passes());
  EXPECT_FALSE(backend.verify(both, Checks().equals(ramp, {2.0F, 6.0F, 10.0F, 14.001F})).passed());
  backend.run(both);
  EXPECT_THAT(sum, WithinAbs({12.0F}, 1e-4));
}

GLPARITY_TEST(Draws, TakeTheirCornersFromAVertexShader) {
  const std::array<std::int32_t, 4> before{9, 9, 9, 9};
  const Image<std::int32_t> target({"r32i", 4, 1}, before);
  Kernel vertex =
      Kernel::from_source("in vec2 at; flat out int n; void main() { gl_Position = vec4(at, 0.0, 1.0); n = 5; }");
  vertex.bind("at", Buffer<glm::vec2>{{0, -1}, {1, -1}, {0, 1}, {1, 1}});
  Kernel fragment = Kernel::from_source("flat in int n; out int target; void main() { target = n; }");
  backend.run(draw(vertex, fragment.bind("target", target)));
  EXPECT_THAT(target, ElementsAre(9, 9, 5, 5));
}

GLPARITY_TEST(Draws, RunAVertexShaderAloneOnALevelAndARange) {
  const std::array<float, 5> texels{1, 2, 3, 6, 0};
  Image<float> levels({.format = "r32f", .width = 2, .height = 2, .levels = 2}, texels);
  levels.generate_mipmaps();
  const Buffer<float> y(2);
  Kernel vertex = Kernel::from_source(
      "uniform highp sampler2D t; in float x; out float y; void main() { y = x * texelFetch(t, ivec2(0), 0).r; }");
  vertex.bind_level("t", levels, 1).bind_range("x", Buffer<float>{1, 2, 4}, 4, 8).bind("y", y);
  backend.run(draw(vertex, Vertices{2}));
  EXPECT_THAT(y, ElementsAre(6, 12));
  EXPECT_THROW(vertex.bind_level("t", levels, 2), InputError);
  EXPECT_THROW(vertex.bind_range("y", y, 4, 8), InputError);
}

}  // namespace
}  // namespace glparity
