#include "harness/judge/view_scalars.hpp"

#include <gmock/gmock.h>

#include "harness/backends/cpu/test_kernel.hpp"

namespace glparity::judge {
namespace {

TEST(ViewScalars, ComeInTheOrderOfTheirType) {
  const cpu::TestKernel kernel(R"(layout(local_size_x = 1) in;
      struct Small { vec3 v; int n[3]; };
      struct Large { uint first; Small many[900]; bool last; };
      layout(std140, row_major) buffer B { float head; mat2x3 m; Small few[5]; Large large[3]; double one[1]; int tail; };
      void main() { head = 1.0; })");
  const shader::Type& type = std::get<runtime::Launch>(kernel.job.steps.front()).module->resources.front().type;
  std::vector<std::pair<std::uint64_t, numeric::Scalar>> expected;
  shader::for_each_scalar(type, 32, 0, [&](const shader::Type& scalar, std::uint64_t offset) {
    expected.emplace_back(offset, scalar.scalar);
  });
  const model::View view{.name = "b", .offset = 32, .type = type};
  const ViewScalars scalars(view);
  ASSERT_EQ(scalars.size(), expected.size());
  std::uint64_t index = 0;
  scalars.for_each([&](const ViewSite& site) {
    ASSERT_EQ(site.index, index);
    ASSERT_EQ(std::pair(site.offset, site.type), expected.at(index++));
    const std::string& slot = scalars.slots().at(site.slot).name;
    EXPECT_EQ(slot.starts_with("b.large.many.v."),
              path_of(view, site.offset).find("].many[") != std::string::npos && site.type == numeric::Scalar::f32);
  });
  EXPECT_EQ(index, expected.size());
}

}  // namespace
}  // namespace glparity::judge
