#include "harness/front/spirv/points.hpp"

#include <algorithm>

#include "harness/front/spirv/accesses.hpp"

namespace glparity::spirv {

using ir::Point;
using enum spv::Op;

namespace {

bool has_effect(const Program& program, const Instruction& instruction) {
  if (instruction.op == OpStore) return !program.traits(path_of(program, instruction.operands[0]).root).is_temporary;
  return instruction.op == OpFunctionCall || instruction.op == OpImageWrite || instruction.op == OpControlBarrier ||
         is_atomic(instruction.op);
}

/// 0 unless the user would call it a branch: `&&` and `||`, which end in an OpPhi, are often computed without one.
std::size_t sides_of(const Program& program, const Structure& structure, const Block& block) {
  if (block.terminator->op == OpSwitch) return targets_of(program, block).size();
  if (block.terminator->op != OpBranchConditional) return 0;
  if (program.is_foreign || block.merge == nullptr || block.merge->op != OpSelectionMerge) return 2;
  const std::span<const Instruction> merged = structure.block(block.merge->operands[0]).instructions;
  return !merged.empty() && merged.front().op == OpPhi ? 0 : 2;
}

class BlockReader {
 public:
  BlockReader(const Program& program, std::vector<Point>& points) : program_(program), points_(points) {}

  BlockPoints read(const Block& block, std::size_t sides) && {
    for (const Instruction& instruction : block.instructions) add_line(instruction);
    add_line(*block.terminator);
    if (sides < 2 || block.terminator->location.line <= 0) return found_;
    const auto [file, line] = program_.origin(block.terminator->location, "");
    found_.start.push_back(
        add({block.terminator->op == OpSwitch ? Point::Kind::selection : Point::Kind::branch, file, line}));
    for (std::size_t side = 1; side < sides; ++side) found_.rests.push_back(add({Point::Kind::rest, file, line}));
    return found_;
  }

 private:
  std::uint32_t add(Point point) {
    points_.push_back(point);
    return static_cast<std::uint32_t>(points_.size() - 1);
  }

  void add_line(const Instruction& instruction) {
    if (instruction.location.line <= 0 || instruction.op == OpVariable || instruction.op == OpUnreachable) return;
    // What the compiler adds where two sides meet has the last line of one side, which need not have run.
    const Location before = std::prev(&instruction)->location;
    has_own_line_ =
        has_own_line_ || before.line != instruction.location.line || before.file != instruction.location.file;
    const bool is_effect = has_effect(program_, instruction);
    if (!has_own_line_ && !is_effect) return;
    const shader::PreparedSource::Origin at =
        program_.origin(instruction.location, instruction.op == OpStore ? "=" : "");
    auto known = std::find_if(found_.start.rbegin(), found_.start.rend(), [&](std::uint32_t point) {
      return points_[point].file == at.file && points_[point].line == at.line;
    });
    const std::uint32_t point =
        known != found_.start.rend() ? *known : found_.start.emplace_back(add({Point::Kind::code, at.file, at.line}));
    if (is_effect) points_[point].kind = Point::Kind::effect;
  }

  const Program& program_;
  std::vector<Point>& points_;
  BlockPoints found_;
  bool has_own_line_ = false;
};

}  // namespace

std::map<Id, BlockPoints> add_points(const Program& program, const Structure& structure, std::vector<Point>& points) {
  std::map<Id, BlockPoints> by_label;
  for (const Block* const block : structure.order())
    by_label[block->label] = BlockReader(program, points).read(*block, sides_of(program, structure, *block));
  return by_label;
}

}  // namespace glparity::spirv
