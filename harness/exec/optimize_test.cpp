#include "harness/exec/optimize.hpp"

#include <gtest/gtest.h>

#include "harness/ir/test_code.hpp"

namespace glparity::exec {
namespace {

using numeric::Scalar;
using references::Term;

TEST(FuseArithmetic, JoinsAProductWithItsOnlyUser) {
  ir::TestCode test;
  const Term x = test.load(Scalar::f32, 0);
  test.store(1, 1 - (x * 2));
  const Term shared = x * 3;
  test.store(2, shared + 1);
  test.store(3, shared);
  ir::Code code = test.simplified();
  fuse_arithmetic(code);
  EXPECT_EQ(printed_blocks(code), R"(
b0:
  %0 = float load @0[0u * 0 + 0]
  %1 = float fused.subtract(_, multiply) %0, 2f, 1f
  store @0[0u * 0 + 4], %1
  %2 = float multiply %0, 3f
  %3 = float add %2, 1f
  store @0[0u * 0 + 8], %3
  store @0[0u * 0 + 12], %2
  end
)");
}

TEST(ValuesWhoseNanShows, AreThoseThatMoreThanArithmeticReads) {
  ir::TestCode test;
  const Term hidden = test.load(Scalar::f32, 0) * 2;
  const Term stored = hidden + 1;
  test.store(1, stored);
  const std::vector<bool> shows = values_whose_nan_shows(test.simplified());
  EXPECT_FALSE(shows[hidden.value]);
  EXPECT_TRUE(shows[stored.value]);
}

/// A local `uint[2]` that gets constants at these byte offsets, and is then read.
ir::Code array_stored_at(const std::vector<std::uint64_t>& offsets) {
  ir::TestCode test;
  ir::CodeBuilder& builder = test.builder;
  const shader::Type type = shader::array_type(shader::scalar_type(Scalar::u32), 2, shader::Layout::std430);
  builder.code().spaces.push_back({ir::Space::Kind::local, "t", type});
  for (const std::uint64_t offset : offsets) builder.store({1, 0, offset}, builder.word(0), {}, builder.word(7));
  test.store(0, builder.load(Scalar::u32, {1, 4, 0}, builder.input(ir::Input::local_index), {}));
  ir::Code code = test.simplified();
  share_constant_arrays(code);
  return code;
}

TEST(ShareConstantArrays, MakesATableOfAnArrayThatIsFilledOnce) {
  const ir::Code code = array_stored_at({0, 4});
  EXPECT_EQ(print(code), R"(@0 = resource `data`
@1 = table `t`, 8 bytes
b0:
  %0 = uint input local_index
  %1 = uint load @1[%0 * 4 + 0]
  store @0[0u * 0 + 0], %1
  end
)");
  EXPECT_EQ(numeric::Number::load(Scalar::u32, &code.spaces[1].table[4]).bits, 7);
}

TEST(ShareConstantArrays, LeavesAnArrayWithAGapOrAStorePastItsEnd) {
  EXPECT_EQ(array_stored_at({0}).spaces[1].kind, ir::Space::Kind::local);
  EXPECT_EQ(array_stored_at({0, 4, 4000}).spaces[1].kind, ir::Space::Kind::local);
}

}  // namespace
}  // namespace glparity::exec
