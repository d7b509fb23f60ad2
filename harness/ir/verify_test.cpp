#include "harness/ir/verify.hpp"

#include <gmock/gmock.h>

#include <stdexcept>

#include "harness/ir/test_code.hpp"

namespace glparity::ir {
namespace {

using numeric::Scalar;
using references::Op;
using testing::HasSubstr;

/// What `verify` says of valid code after a change. code_builder_test.cpp shows the two kernels that are changed here.
template <class Change>
std::string complaint(Code code, Change change) {
  change(code);
  try {
    verify(code);
  } catch (const std::logic_error& error) {
    return error.what();
  }
  return "valid";
}

std::string in_branch(void (*change)(std::vector<Block>&)) {
  return complaint(TestCode::branch(), [change](Code& code) { change(code.blocks); });
}

std::string in_loop(void (*change)(std::vector<Block>&)) {
  return complaint(TestCode::loop(), [change](Code& code) { change(code.blocks); });
}

TEST(Verify, NamesTheInstruction) {
  EXPECT_EQ(in_branch([](auto& b) { b[1].instructions[1].action = Compute{Op::sin}; }),
            "invalid IR: the operands do not suit the instruction, in b1: %4 = int sin %3, 1");
}

TEST(Verify, WantsEachValueMadeOnce) {
  EXPECT_THAT(in_branch([](auto& b) { b[1].instructions.push_back(b[1].instructions[1]); }), HasSubstr("made twice"));
  EXPECT_THAT(in_branch([](auto& b) { b[1].edges[0].moves.push_back(b[1].edges[0].moves[0]); }),
              HasSubstr("made twice"));
  EXPECT_THAT(in_branch([](auto& b) { b[1].edges[0].moves[0].to = b[0].instructions[0].result; }),
              HasSubstr("made twice"));
  EXPECT_THAT(in_branch([](auto& b) { b[1].instructions.pop_back(); }),
              HasSubstr("never made, in b1: jump b2(%2 = %?)"));
  EXPECT_THAT(in_branch([](auto& b) { b[1].instructions[1].result = b[1].instructions[1].operands[1]; }),
              HasSubstr("no constant"));
  EXPECT_THAT(in_branch([](auto& b) { b[1].instructions[1].operands[0] = 9999; }), HasSubstr("does not exist"));
}

TEST(Verify, WantsAMoveOnEveryWayInButNotOnTheWayBack) {
  EXPECT_THAT(in_branch([](auto& b) { b[0].edges[1].moves.clear(); }), HasSubstr("lacks a move"));
  EXPECT_THAT(in_loop([](auto& b) { b[0].edges[0].moves.clear(); }), HasSubstr("lacks a move"));
  EXPECT_EQ(in_loop([](auto& b) { b[2].edges[0].moves.clear(); }), "valid");
}

TEST(Verify, WantsDefinitionsToDominateUses) {
  EXPECT_THAT(in_branch([](auto& b) { b[2].instructions[0].operands[data_operand] = b[1].instructions[1].result; }),
              HasSubstr("not made on every way to its use, in b2: store"));
  EXPECT_THAT(in_branch([](auto& b) { std::swap(b[0].instructions[0], b[0].instructions[1]); }),
              HasSubstr("not made on every way"));
  EXPECT_EQ(in_branch([](auto& b) { b[2].instructions[0].operands[data_operand] = b[0].instructions[0].result; }),
            "valid");
}

TEST(Verify, LetsAValueLeaveItsLoopOnlyThroughAMove) {
  EXPECT_THAT(in_loop([](auto& b) { b[3].instructions[0].operands[data_operand] = b[1].instructions[0].result; }),
              HasSubstr("leaves its loop without a move, in b3: store"));
}

TEST(Verify, WantsBlocksInOrder) {
  EXPECT_THAT(in_loop([](auto& b) { b[1].edges[0].target = 1; }), HasSubstr("only a jump may lead backwards"));
  EXPECT_THAT(in_loop([](auto& b) { b[2].edges[0].target = 0; }), HasSubstr("a block after b0"));
  EXPECT_THAT(in_loop([](auto& b) { b[3].edges.push_back({1, {}}); }), HasSubstr("one edge back"));
  EXPECT_THAT(in_loop([](auto& b) {
                b[0].condition = b[1].condition;
                b[0].edges.push_back({2, {}});
              }),
              HasSubstr("entered only at its start, in b0"));
  EXPECT_THAT(in_branch([](auto& b) { b[0].condition = no_value; }), HasSubstr("go together"));
}

TEST(Verify, ChecksTypes) {
  EXPECT_THAT(in_branch([](auto& b) { b[1].instructions[1].operands[1] = b[0].condition; }), HasSubstr("do not suit"));
  EXPECT_THAT(in_branch([](auto& b) { b[1].instructions[1].operands[1] = no_value; }), HasSubstr("do not suit"));
  EXPECT_THAT(in_branch([](auto& b) { b[0].instructions[0].type = Scalar::f32; }), HasSubstr("another type"));
  EXPECT_THAT(in_branch([](auto& b) { b[2].instructions[0].type = Scalar::f32; }), HasSubstr("do not suit"));
  EXPECT_THAT(in_branch([](auto& b) { b[0].condition = b[0].instructions[0].result; }), HasSubstr("must be a bool"));
  EXPECT_THAT(in_branch([](auto& b) { b[1].edges[0].moves[0].from = b[0].condition; }), HasSubstr("keep the type"));
}

TEST(Verify, ChecksAddresses) {
  EXPECT_THAT(in_branch([](auto& b) { b[0].instructions[0].action = Load{{.space = 1}}; }),
              HasSubstr("space does not"));
  EXPECT_THAT(in_branch([](auto& b) { b[0].instructions[0].action = Load{{.offset = 2}}; }), HasSubstr("aligned"));
  EXPECT_THAT(complaint(TestCode::branch(), [](Code& code) { code.spaces[0].kind = Space::Kind::table; }),
              HasSubstr("a table cannot be written"));
}

TEST(Verify, RunsWhenTheBuilderFinishes) {
  TestCode test;
  test.store(0, test.builder.truth(true));
  EXPECT_THROW(test.finished(), std::logic_error);
}

}  // namespace
}  // namespace glparity::ir
