#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// glslang reads an `inout` argument after all others have been evaluated. GLSL 4.60, section 6.1.1, has it read in its
/// turn, which is at the mark that follows it.
class EarlyReads {
 public:
  explicit EarlyReads(const Program& program);

  /// Whether it has been carried out at a mark.
  [[nodiscard]] bool is_moved(const Instruction& instruction) const { return moved_.contains(&instruction); }
  /// What to carry out after an instruction; empty unless that is a mark.
  [[nodiscard]] std::span<const Instruction* const> after(const Instruction& instruction) const;

 private:
  std::map<Id, std::vector<const Instruction*>> by_mark_;
  std::set<const Instruction*> moved_;
};

}  // namespace glparity::spirv
