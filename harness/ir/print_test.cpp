#include <gtest/gtest.h>

#include "harness/ir/subgroup.hpp"
#include "harness/ir/test_code.hpp"

namespace glparity::ir {
namespace {

using numeric::Number;
using numeric::Scalar;
using references::Term;

TEST(Print, ShowsSpacesSitesAndSynchronisation) {
  TestCode test;
  CodeBuilder& builder = test.builder;
  builder.code().spaces[0].coherent = true;
  builder.code().spaces.push_back({Space::Kind::shared, "tile", shader::vector_type(Scalar::u32, 4)});
  const Subgroup subgroup(builder, 8);
  const Term x = test.load(Scalar::u32, 0);
  const Term is_small = x < 4;
  builder.fence(fence_shared | fence_images, Scope::group);
  builder.barrier();
  subgroup.barrier();
  builder.ballot(is_small);
  builder.atomic({{1, 4, 0}, Atomic::compare_exchange}, x, is_small, builder.shuffle(x, builder.word(3)), x);
  builder.context().site = {.file = 1, .line = 7, .subject = "%"};
  builder.require(x, is_small, {references::Hazard::Kind::integer, "for a large x"}, {x});
  EXPECT_EQ(print(test.finished()), R"(@0 = coherent resource `data`
@1 = shared `tile`, 16 bytes
b0:
  %0 = uint load @0[0u * 0 + 0]
  %1 = bool less %0, 4u
  group_fence.shared.images
  barrier
  subgroup_barrier
  %2 = uint64_t ballot %1
  %3 = uint shuffle %0, 3u
  %4 = uint atomic.compare_exchange @1[%0 * 4 + 0], %3, %0 if %1
  %5 = uint require %0, %1, %0  // line 7 of file 1 `%`, undefined for a large x
  end
)");
}

TEST(Print, KeepsEveryBitOfAConstant) {
  const auto stored = [](Number number) {
    TestCode test;
    test.store(0, test.builder.constant(number));
    const std::string line = print_line(test.finished(), 0, 0);
    return line.substr(line.find(", ") + 2);
  };
  EXPECT_EQ(stored(Number::of(1.0000001F)), "1.0000001f");
  EXPECT_EQ(stored(Number::of(-0.0)), "-0lf");
  EXPECT_EQ(stored({Scalar::f32, 0x7fc00001}), "float(0x7fc00001)");
  EXPECT_EQ(stored(Number::of(std::int64_t{-3})), "-3l");
  EXPECT_EQ(stored(Number::of(~std::uint64_t{0})), "18446744073709551615ul");
}

}  // namespace
}  // namespace glparity::ir
