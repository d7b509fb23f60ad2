#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "harness/exec/arithmetic_kernels.hpp"
#include "harness/exec/lane_kernels.hpp"
#include "harness/exec/waits.hpp"
#include "harness/ir/code.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::exec {

/// What a program is run on, which decides the notes that it keeps.
enum class Purpose : std::uint8_t { values, findings, ranges };

/// It is a uniform 0, and stands for an absent operand or result.
inline constexpr std::uint32_t zero_register = 0;

/// An instruction with its registers.
struct Operation {
  ArithmeticKernel kernel = nullptr;
  std::uint32_t result = zero_register;
  std::array<std::uint32_t, 4> operands{};
  const ir::Instruction* instruction = nullptr;
  const ir::Address* address = nullptr;  ///< the instruction's, if it has one
  /// Four loads or stores of consecutive words are all carried out by the first, and the others then do nothing.
  enum class Role : std::uint8_t { alone, leads_four, follows } role = Role::alone;

  [[nodiscard]] bool has_result() const { return result != zero_register; }
};

/// A move with its registers.
struct Assignment {
  std::uint32_t to;
  std::uint32_t from;
  numeric::Scalar type;
  bool last_use;  ///< `from` is free afterwards, so the two registers may just trade their storage
};

/// Code that is ready to run: its values have registers, and its operations kernels.
struct Program {
  struct Stage {
    std::vector<Operation> operations;
    std::uint32_t condition = 0;
    bool ends_in_and = false;                            ///< the last operation is an `&&` that only the branch reads
    std::array<std::vector<Assignment>, 2> assignments;  ///< by edge
  };

  struct RegisterInfo {
    std::uint32_t width = 4;            ///< in bytes
    ir::Value constant = ir::no_value;  ///< the one value that it always holds
  };

  ir::Code code;
  std::vector<Stage> stages;  ///< by block
  std::vector<RegisterInfo> registers;
  InstructionSet instruction_set;
  LaneKernels kernels;
  ArithmeticKernel add_words;
  Waits waits;
  /// It may wait, or is for a seeded schedule. Its blocks are split at meetings, and each batch is one group.
  bool is_interleaved = false;

  [[nodiscard]] bool has_loop() const;
  [[nodiscard]] numeric::Scalar operand_type(const Operation& operation, std::size_t i) const {
    return code.values[operation.instruction->operands[i]].type;
  }
  [[nodiscard]] const ir::Site& site_of(const Operation& operation) const {
    return code.sites[operation.instruction->site];
  }
  /// Null for a register that holds no constant.
  [[nodiscard]] const ir::ValueInfo* constant_in(std::uint32_t reg) const {
    return registers[reg].constant == ir::no_value ? nullptr : &code.values[registers[reg].constant];
  }
};

/// Lowers the kernel of a launch. Recent programs are cached. Throws Unsupported.
std::shared_ptr<const Program> program_for(const runtime::Launch& launch, Purpose purpose, const CpuOptions& options);

/// A program for plain values, from the kernel as `change` leaves it. That gets all notes, and must drop `InBounds`.
std::shared_ptr<const Program> changed_program(const runtime::Launch& launch, const CpuOptions& options,
                                               const std::function<void(ir::Code&)>& change);

}  // namespace glparity::exec
