#include "harness/random/generator.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "harness/random/kernel_case.hpp"
#include "harness/random/specimen.hpp"
#include "references/builtins.hpp"

namespace glparity::random {
namespace {

using testing::IsEmpty;
using testing::IsSupersetOf;

TEST(RandomKernel, ReachesEveryBuiltinAndEveryKindOfStatement) {
  std::set<std::string_view> used;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    const auto note = [&](const Tree& part) {
      used.insert(part.family);
      return false;
    };
    ASSERT_FALSE(random_kernel(seed, {}).contains(note));
  }
  for (const references::Builtin& builtin : references::builtins())
    EXPECT_TRUE(used.contains(builtin.name)) << builtin.name;
  EXPECT_THAT(used, IsSupersetOf({"for", "while", "do", "switch", "continue", "return", "in", "out", "inout",
                                  "assignment", "chain", "shared", "atomic", "image"}));
}

TEST(RandomKernel, DependsOnItsSeedAlone) {
  EXPECT_EQ(case_text(random_kernel(5, {})), case_text(random_kernel(5, {})));
  EXPECT_NE(case_text(random_kernel(5, {})), case_text(random_kernel(6, {})));
}

TEST(RandomKernel, ProgramsHaveNoUndefinedBehaviour) {
  const shader::Target target{.language = {true, 310}};
  for (std::uint64_t seed = 0, programs = 0; programs < 60; ++seed) {
    const TreeKernel kernel = random_kernel(seed, dialect_of(target));
    if (!kernel.is_program()) continue;
    ++programs;
    EXPECT_THAT(Specimen(kernel, target).findings(), IsEmpty()) << seed;
  }
}

TEST(KernelCase, KeepsEveryBitOfAnInput) {
  using numeric::Number;
  for (const Number value : {Number::of(0x1p-140F), Number::of(-0.0F), Number::of(-HUGE_VALF), Number::of(0.1),
                             Number::of(~std::uint64_t{0}), Number::of(INT64_MIN), Number::of(true)}) {
    Input input{.values = std::vector(lanes, value)};
    input.values.back().bits = 0;
    const Tree leaf{.shape = {value.type}, .input = std::make_shared<Input>(input)};
    EXPECT_EQ(values_of(leaf, {}, {}), input.values) << value.decimal();
  }
}

}  // namespace
}  // namespace glparity::random
