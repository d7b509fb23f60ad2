#include <gtest/gtest.h>

#include "harness/ir/place.hpp"
#include "harness/ir/test_code.hpp"
#include "references/builtins.hpp"

namespace glparity::ir {
namespace {

using numeric::Scalar;
using references::Term;

TEST(CodeBuilder, FoldsIntegersButNoFloatThatRounds) {
  TestCode test;
  const Term tenth = test.builder.constant(numeric::Number::of(0.1F));
  test.store(0, (test.builder.word(6) * 7) + 1);
  test.store(1, -tenth);
  test.store(2, tenth + 1);
  test.store(3, (test.load(Scalar::u32, 3) + 0) % 8);
  EXPECT_EQ(printed_blocks(test.finished()), R"(
b0:
  store @0[0u * 0 + 0], 43u
  store @0[0u * 0 + 4], -0.1f
  %0 = float add 0.1f, 1f
  store @0[0u * 0 + 8], %0
  %1 = uint load @0[0u * 0 + 12]
  %2 = uint bit_and %1, 7u
  store @0[0u * 0 + 12], %2
  end
)");
}

TEST(CodeBuilder, ReusesALoadOnlyUntilMemoryMayChange) {
  TestCode test;
  const Term first = test.load(Scalar::f32, 0) * 3;
  EXPECT_EQ((test.load(Scalar::f32, 0) * 3).value, first.value);
  test.builder.barrier();
  EXPECT_NE((test.load(Scalar::f32, 0) * 3).value, first.value);
}

TEST(CodeBuilder, MergesVariablesAndRefinesThemInABranch) {
  EXPECT_EQ(printed_blocks(TestCode::branch()), R"(
b0:
  %0 = int load @0[0u * 0 + 0]
  %1 = bool less %0, 5
  branch %1, b1, b2(%2 = %0)
b1:
  %3 = int assume.less %0, 5
  %4 = int add %3, 1
  jump b2(%2 = %4)
b2:
  store @0[0u * 0 + 4], %2
  end
)");
}

TEST(CodeBuilder, CarriesVariablesRoundALoopAndOutOfIt) {
  EXPECT_EQ(printed_blocks(TestCode::loop()), R"(
b0:
  jump b1(%0 = 0u)
b1:
  %1 = uint load @0[0u * 0 + 0]
  %2 = bool less %0, %1
  branch %2, b2, b3(%3 = %0)
b2:
  %4 = uint assume.less %0, %1
  %5 = uint add %4, 1u
  jump b1(%0 = %5)
b3:
  store @0[0u * 0 + 4], %3
  end
)");
}

TEST(CodeBuilder, NarrowsOperandsAndResultOnlyOnEs) {
  const auto square_at_mediump = [](bool es) {
    TestCode test(es);
    const Term x = test.load(Scalar::f32, 0);
    test.builder.context().precision = numeric::Precision::medium;
    test.builder.context().precise = true;
    test.store(0, x * x);
    return printed_blocks(test.finished());
  };
  EXPECT_EQ(square_at_mediump(true), R"(
b0:
  %0 = float load @0[0u * 0 + 0]
  %1 = float narrow.mediump %0
  %2 = float multiply.mediump.precise %1, %1
  %3 = float narrow.mediump %2
  store @0[0u * 0 + 0], %3
  end
)");
  EXPECT_EQ(square_at_mediump(false).find("mediump"), std::string::npos);
}

TEST(CodeBuilder, NotesEachReadingOfAnUnsetVariable) {
  TestCode test;
  const CodeBuilder::Slot first = test.builder.add_slots(2);
  test.store(0, test.builder.read(first, Scalar::f32));
  test.store(1, test.builder.read(first + 1, Scalar::f32));
  EXPECT_EQ(printed_blocks(test.finished()), R"(
b0:
  %0 = float use unset
  store @0[0u * 0 + 0], %0
  %1 = float use unset
  store @0[0u * 0 + 4], %1
  end
)");
}

TEST(Place, AddressesBytes) {
  TestCode test;
  const shader::Type array = shader::array_type(shader::vector_type(Scalar::f32, 3), 0, shader::Layout::std430);
  const Place place = Place::in_spaces(test.builder, array, 0, 1, 32, "data");
  const Term index = test.builder.input(Input::local_index);
  test.store(0, place.element(index).element(test.builder.word(2)).read()[0]);
  EXPECT_EQ(printed_blocks(test.simplified()), R"(
b0:
  %0 = uint input local_index
  %1 = uint size @0
  %2 = uint max %1, 32u
  %3 = uint subtract %2, 32u
  %4 = uint shift_right %3, 4u
  %5 = bool in_bounds %0, %4
  %6 = float load @0[%0 * 16 + 40] if %5
  %7 = float require %6, %5
  store @0[0u * 0 + 0], %7
  end
)");
}

TEST(Subject, TakesItsKindFromWhatItIsAndNeverFromItsName) {
  Subject subject = Subject::of(references::builtin_named("mod"));
  EXPECT_EQ(subject.kind, Subject::Kind::sawtooth);
  subject = "mod";
  EXPECT_EQ(subject.kind, Subject::Kind::ordinary);
  EXPECT_EQ(Subject::result_of("f").name, "the result of f()");
  EXPECT_EQ(Subject::result_of("f").kind, Subject::Kind::function_result);
}

}  // namespace
}  // namespace glparity::ir
