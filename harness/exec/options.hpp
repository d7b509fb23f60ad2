#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/shader/target.hpp"

namespace glparity::exec {

enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

std::string_view name_of(InstructionSet set);
/// Those that this processor has, the best last.
std::vector<InstructionSet> available_instruction_sets();

/// The cores that this process may use, which in a container is often fewer than the machine has.
unsigned usable_cores();

struct CpuOptions {
  unsigned threads = 0;                           ///< 0: one for each core
  std::optional<InstructionSet> instruction_set;  ///< unset: the best available
  std::uint32_t subgroup_size = shader::Limits{}.subgroup_size;
  /// The turns that one batch of work groups may make in all its loops, before LimitExceeded names the loop. A turn
  /// counts once for every 64 invocations that make it.
  std::uint64_t loop_budget = std::uint64_t{1} << 25;
  shader::OperandOrder operand_order = shader::OperandOrder::as_written;
  std::uint32_t schedule = 0;    ///< the seed of a Schedule
  bool measures_images = false;  ///< see spirv::Specialization
};

}  // namespace glparity::exec
