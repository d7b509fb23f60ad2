#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// Replaces the notes that `is_dropped` picks by their plain values, and simplifies.
void drop_notes_if(Code& code, const std::function<bool(const Instruction&)>& is_dropped);

template <class... Notes>
void drop_notes(Code& code) {
  drop_notes_if(code, [](const Instruction& instruction) { return instruction.is<Notes...>(); });
}

/// Removes the moves, instructions and blocks that change nothing, and joins blocks that always follow each other.
void simplify(Code& code);

/// By value: those that are moved into it.
std::vector<std::vector<Value>> move_sources(const Code& code);

/// By value: whether it is one of `open`, or a chain of `next` leads to it from one.
std::vector<bool> reached_from(std::vector<Value> open, const std::vector<std::vector<Value>>& next);

/// By value: how often it is read.
std::vector<std::uint32_t> use_counts(const Code& code);

/// Calls `visit` with a reference to every operand, condition and source of a move.
template <class AnyBlock, class Visit>
void for_each_use(AnyBlock& block, Visit visit) {
  for (auto& instruction : block.instructions) {
    for (auto& operand : instruction.operands) {
      if (operand != no_value) visit(operand);
    }
  }
  if (block.condition != no_value) visit(block.condition);
  for (auto& edge : block.edges) {
    for (auto& move : edge.moves) visit(move.from);
  }
}

}  // namespace glparity::ir
