#pragma once

#include <cstdint>
#include <vector>

#include "harness/exec/dispatch.hpp"

namespace glparity::exec {

/// Runs batches of a dispatch, on one thread. All lanes of a batch take each operation together, so a barrier costs
/// nothing.
///
/// Each block has a mask of the lanes that wait for it, and the first block with any runs next. So lanes that part at a
/// branch meet again where its sides do, and those that leave a loop wait until the last one has.
///
/// By itself it computes plain values. The analyses derive from it, and keep more beside each register and word.
class Machine {
 public:
  /// With `backwards`, atomics take effect in the opposite order of the lanes. `concurrent`: other threads run too.
  struct Order {
    bool backwards = false;
    bool concurrent = false;
  };

  Machine(const CpuDispatch& dispatch, Order order);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  /// Throws LimitExceeded if the loops pass the budget.
  void run_batch(std::uint64_t batch);
  void run_all();

 protected:
  using Operation = Program::Operation;
  using Assignment = Program::Assignment;

  virtual void begin_batch() {}
  virtual void run_block(std::uint32_t block, const Mask& lanes);
  /// Gives the lanes for the two edges of a block, or false if the condition is uniform and none part.
  virtual bool split(std::uint32_t block, const Mask& lanes, Mask& yes, Mask& no);
  /// Carries out the moves of an edge. `waiting` are the lanes that are at its target already.
  virtual void take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, const Mask& waiting);

  void execute(const Operation& operation, Chunks lanes);
  /// Copies a value into `lanes` of a register, and keeps that of the `kept` ones.
  void assign(Register& to, const Register& from, numeric::Scalar type, Chunks lanes, Chunks kept);
  /// Those of `lanes` for which a load, store or atomic is enabled. Valid until the next call.
  Chunks enabled_lanes(const Operation& operation, Chunks lanes);
  /// The others, of the same call.
  [[nodiscard]] Chunks disabled_lanes() const { return disabled_; }
  /// Those that run the current block.
  [[nodiscard]] Chunks current_lanes() const { return current_; }
  void run_atomic(const Operation& operation, Chunks lanes);

  [[nodiscard]] MemoryAccess access_of(const Operation& operation) const {
    const ir::Address& address = *operation.address;
    return {storages_[address.space], registers_[operation.operands[ir::index_operand]], address.stride / 4,
            static_cast<std::uint32_t>(address.offset / 4)};
  }
  [[nodiscard]] const MoveKernels& moves_of(numeric::Scalar type) const {
    return numeric::size_of(type) == 4 ? program_.kernels.narrow : program_.kernels.wide;
  }
  [[nodiscard]] numeric::Number number_at(std::uint32_t reg, numeric::Scalar type, std::size_t lane) const {
    const Register& source = registers_[reg];
    return {type, numeric::size_of(type) == 4 ? source.at<std::uint32_t>(lane) : source.at<std::uint64_t>(lane)};
  }
  [[nodiscard]] numeric::Scalar operand_type(const Operation& operation, std::size_t i) const {
    return program_.code.values[operation.instruction->operands.at(i)].type;
  }
  /// The first lane of a lane's subgroup, and how many lanes that has.
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> subgroup_of(std::uint32_t lane) const;
  /// The lane that a shuffle reads.
  [[nodiscard]] std::uint32_t shuffle_source(const Operation& operation, std::uint32_t lane) const;
  /// A register of the machine's own, for a derived class to keep something in.
  Register extra_register(std::uint32_t width);
  static void set_uniform(Register& reg, numeric::Number value);
  /// The words that all lanes of a batch have of a shared or local space.
  [[nodiscard]] std::size_t batch_words(std::uint32_t space) const { return own_words_[space].size(); }

  const CpuDispatch& dispatch_;
  const Program& program_;
  std::vector<Register> registers_;
  std::vector<Storage> storages_;              ///< by space
  std::uint64_t first_group_ = 0;              ///< of the current batch
  std::uint32_t lanes_ = 0;                    ///< in the current batch
  std::vector<std::uint32_t> group_of_;        ///< by lane: its group in the batch
  std::vector<std::uint32_t> local_index_of_;  ///< by lane

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  void number_lanes();
  void set_up_spaces();
  void send(std::uint32_t block, std::size_t edge, Mask& lanes);
  void charge_turn(std::uint32_t block, const Mask& lanes);
  void run_without_kernel(const Operation& operation, Chunks lanes);
  void run_input(const Operation& operation, Chunks lanes);
  void run_load(const Operation& operation, Chunks lanes);
  void run_ballot(const Operation& operation, Chunks lanes);
  void run_shuffle(const Operation& operation, Chunks lanes);

  Order order_;
  std::vector<std::vector<Line>> register_storage_;
  std::vector<std::vector<std::uint32_t>> own_words_;  ///< by space
  std::vector<std::vector<std::uint32_t>> bases_;      ///< by space
  std::array<std::vector<std::uint32_t>, 3> local_id_of_;
  std::vector<std::uint32_t> row_x_of_;  ///< by lane: gl_GlobalInvocationID.x if the batch starts a row of groups
  std::vector<Mask> waiting_;            ///< by block
  Mask current_, yes_, no_, merged_, enabled_, disabled_;
  std::uint64_t turns_ = 0;
  Register scratch_;
};

}  // namespace glparity::exec
