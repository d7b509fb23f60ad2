#pragma once

#include <bit>
#include <cstdint>

#include "harness/exec/atomics.hpp"
#include "harness/exec/batch_memory.hpp"
#include "harness/exec/domain.hpp"
#include "harness/exec/lane_ids.hpp"
#include "harness/exec/register_file.hpp"

namespace glparity::exec {

/// The domain of plain values: the registers and memory of a batch, and what each operation does to them.
///
/// An analysis is a domain of its own that has a Machine, and has it `execute` one operation at a time.
class Machine final : public PausableDomain {
 public:
  /// `dispatch` must outlive it. With `concurrent`, other threads use the same resources.
  explicit Machine(const CpuDispatch& dispatch, bool concurrent = false);

  void begin_batch(const Batch& batch) override;
  void run_block(std::uint32_t block, Chunks lanes) override;
  Branch branch(std::uint32_t block, Chunks lanes, Partition& sides) override;
  void take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, Chunks waiting) override;
  [[nodiscard]] const Machine& plain() const override { return *this; }
  [[nodiscard]] const Machine* steering() const override { return this; }
  [[nodiscard]] bool has_register_banks() const override { return true; }
  void use_registers(std::uint32_t bank) override { registers_.use_bank(bank); }
  void copy_registers(std::uint32_t bank) override { registers_.copy_to_bank(bank); }

  /// It may write the result in any lane of these chunks, but touches memory only for the lanes that are on.
  void execute(const Operation& operation, Chunks lanes);

  [[nodiscard]] const CpuDispatch& dispatch() const { return dispatch_; }
  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] const LaneIds& ids() const { return ids_; }
  [[nodiscard]] const BatchMemory& memory() const { return memory_; }
  [[nodiscard]] const RegisterFile& registers() const { return registers_; }
  RegisterFile& registers() { return registers_; }

  [[nodiscard]] numeric::Number operand(const Operation& operation, std::size_t i, std::size_t lane) const {
    return registers_.number_at(operation.operands[i], program_.operand_type(operation, i), lane);
  }
  [[nodiscard]] numeric::Number result(const Operation& operation, std::size_t lane) const {
    return registers_.number_at(operation.result, operation.instruction->type, lane);
  }
  /// Sorts lanes by the bool in a register.
  void partition(std::uint32_t condition, Chunks lanes, Partition& out) const {
    program_.kernels.split(registers_[condition], lanes, out.yes, out.no);
  }

  [[nodiscard]] MemoryAccess access_of(const Operation& operation) const {
    const ir::Address& address = *operation.address;
    const numeric::Scalar type = operation.instruction->type;
    const int shift = address.small ? std::countr_zero(size_of(*address.small)) : 2;
    return {memory_[address.space],
            registers_[operation.operands[ir::index_operand]],
            address.stride >> shift,
            static_cast<std::uint32_t>(address.offset >> shift),
            type,
            address.small.value_or(type)};
  }
  /// Those of `lanes` for which a load, store or atomic is enabled. They may lie in `room`, whose `no` are the others.
  Chunks enabled_lanes(const Operation& operation, Chunks lanes, Partition& room) const;
  /// The lane that a shuffle reads.
  [[nodiscard]] std::uint32_t shuffle_source(const Operation& operation, std::uint32_t lane) const;

 private:
  void run_without_kernel(const Operation& operation, Chunks lanes);
  void run_load(const Operation& operation, Chunks lanes);
  void run_four(const Operation& first, Chunks lanes);
  void run_store(const Operation& operation, Chunks lanes);
  void run_atomic(const ir::AtomicUpdate& update, const Operation& operation, Chunks lanes);
  void run_ballot(const Operation& operation, Chunks lanes);
  void run_shuffle(const Operation& operation, Chunks lanes);

  const CpuDispatch& dispatch_;
  const Program& program_;
  bool concurrent_;
  RegisterFile registers_;
  LaneIds ids_;
  BatchMemory memory_;
  Batch batch_;
  Partition enabled_;
};

}  // namespace glparity::exec
