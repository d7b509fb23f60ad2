#include <gtest/gtest.h>

#include "harness/ir/cancellation.hpp"
#include "harness/ir/test_code.hpp"

namespace glparity::ir {
namespace {

using numeric::Scalar;
using references::Term;

TEST(Simplify, RemovesDeadValuesButKeepsEffects) {
  TestCode test;
  const Term x = test.load(Scalar::u32, 0);
  const Term unused = x * 3;
  test.builder.atomic({}, test.builder.word(0), {}, test.builder.word(1), {});
  test.builder.pinned(unused);
  EXPECT_EQ(printed_blocks(test.simplified()), R"(
b0:
  atomic.add @0[0u * 0 + 0], 1u
  end
)");
}

TEST(Simplify, JoinsBlocksAroundAConstantCondition) {
  TestCode test;
  CodeBuilder::Label end;
  test.store(0, test.builder.word(1));
  test.builder.continue_if(test.builder.truth(false), true, end);
  test.store(1, test.builder.word(2));
  test.builder.enter(end);
  test.store(2, test.builder.word(3));
  EXPECT_EQ(printed_blocks(test.simplified()), R"(
b0:
  store @0[0u * 0 + 0], 1u
  store @0[0u * 0 + 8], 3u
  end
)");
}

TEST(Simplify, DoesNotCarryWhatALoopLeavesAlone) {
  TestCode test;
  CodeBuilder& builder = test.builder;
  const CodeBuilder::Slot x = builder.add_slots(1);
  builder.write(x, test.load(Scalar::f32, 0));
  CodeBuilder::Label end;
  builder.begin_loop(std::array{std::pair{x, Scalar::f32}});
  builder.continue_if(convert(Scalar::boolean, test.load(Scalar::u32, 1)), true, end);
  builder.end_loop();
  builder.enter(end);
  test.store(2, builder.read(x, Scalar::f32));
  EXPECT_EQ(printed_blocks(test.simplified()), R"(
b0:
  %0 = float load @0[0u * 0 + 0]
  jump b1
b1:
  %1 = uint load @0[0u * 0 + 4]
  %2 = bool convert %1
  branch %2, b2, b3
b2:
  jump b1
b3:
  store @0[0u * 0 + 8], %0
  end
)");
}

TEST(DropNotes, LeavesThePlainValuesAndEnablesAccesses) {
  TestCode test;
  CodeBuilder& builder = test.builder;
  const Term index = builder.input(Input::global_id, 1);
  const Term inside = builder.in_bounds(index, builder.word(8));
  const Term x = builder.require(builder.load(Scalar::f32, {.stride = 4}, index, inside), inside, {}, {});
  test.store(0, builder.pinned(builder.either(x, x * 2)));
  Code code = test.simplified();
  drop_notes<InBounds, Require, Either>(code);
  EXPECT_EQ(printed_blocks(code), R"(
b0:
  %0 = uint input global_id.y
  %1 = float load @0[%0 * 4 + 0]
  %2 = float pinned %1
  store @0[0u * 0 + 0], %2
  end
)");
}

TEST(NoteCancellations, GivesBothSlopesOfALoadThatMeetsItself) {
  TestCode test;
  const Term u = test.load(Scalar::f32, 0);
  test.store(1, u - (u * 0.25));
  Code code = test.simplified();
  note_cancellations(code);
  EXPECT_EQ(printed_blocks(code), R"(
b0:
  %0 = float load @0[0u * 0 + 0]
  %1 = float multiply %0, 0.25f
  %2 = float subtract %0, %1
  %3 = float multiply 1f, 0.25f
  %4 = float negate %3
  cancel %2, %0, 1f, %4
  store @0[0u * 0 + 4], %2
  end
)");
}

TEST(NoteCancellations, IgnoresTermsOfOneSign) {
  TestCode test;
  const Term u = test.load(Scalar::f32, 0);
  test.store(1, u + (u * 0.25));
  Code code = test.simplified();
  const std::string before = print(code);
  note_cancellations(code);
  EXPECT_EQ(print(code), before);
}

}  // namespace
}  // namespace glparity::ir
