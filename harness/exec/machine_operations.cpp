#include <algorithm>
#include <atomic>
#include <ranges>

#include "harness/exec/machine.hpp"
#include "references/semantics.hpp"

namespace glparity::exec {

using ir::Atomic;
using ir::Input;
using ir::Instruction;
using numeric::Number;
using references::Op;

namespace {

template <class T>
T combined(const ir::AtomicUpdate& instruction, T old, T data, T expected) {
  const auto atomic = instruction.atomic;
  if (atomic != Atomic::combine) return atomic == Atomic::exchange || old == expected ? data : old;
  if (instruction.op == Op::min) return std::min(old, data);
  if (instruction.op == Op::max) return std::max(old, data);
  if constexpr (std::is_integral_v<T>) {
    if (instruction.op == Op::bit_and) return old & data;
    if (instruction.op == Op::bit_or) return old | data;
    if (instruction.op == Op::bit_xor) return old ^ data;
    using Bits = std::make_unsigned_t<T>;
    return static_cast<T>(instruction.op == Op::add ? Bits(old) + Bits(data) : Bits(old) - Bits(data));
  } else {
    return references::semantics::quiet(old + data);
  }
}

/// Gives the old value.
template <class T>
T update(std::uint32_t* word, bool concurrent, const ir::AtomicUpdate& instruction, T data, T expected) {
  if (!concurrent) {
    T old;
    std::memcpy(&old, word, sizeof old);
    const T next = combined(instruction, old, data, expected);
    std::memcpy(word, &next, sizeof next);
    return old;
  }
  const std::atomic_ref<T> cell(*reinterpret_cast<T*>(word));
  if constexpr (std::is_integral_v<T>) {
    if (instruction.atomic == Atomic::combine && instruction.op == Op::add) return cell.fetch_add(data);
  }
  T old = cell.load();
  while (!cell.compare_exchange_weak(old, combined(instruction, old, data, expected))) {
  }
  return old;
}

}  // namespace

void Machine::run_block(std::uint32_t block, const Mask& lanes) {
  const Program::Stage& stage = program_.stages[block];
  const std::span<const Operation> operations = stage.operations;
  for (const Operation& operation : operations.first(operations.size() - (stage.ends_in_and ? 1 : 0))) {
    execute(operation, lanes);
  }
  if (!stage.ends_in_and) return;
  // In `i < n && ...` one side is the same in all lanes, and the branch can read the other one in place.
  const Operation& last = operations.back();
  const Register& a = registers_[last.operands[0]];
  const Register& b = registers_[last.operands[1]];
  if (!a.is_uniform() && !b.is_uniform()) return execute(last, lanes);
  const Register& deciding = a.is_uniform() ? (a.at<references::semantics::Bool>(0) != 0 ? b : a)
                                            : (b.at<references::semantics::Bool>(0) != 0 ? a : b);
  registers_[last.result].data = deciding.data;
  registers_[last.result].lane_mask = deciding.lane_mask;
}

void Machine::execute(const Operation& operation, Chunks lanes) {
  if (operation.kernel == nullptr) return run_without_kernel(operation, lanes);
  Register& result = registers_[operation.result];
  const Register& a = registers_[operation.operands[0]];
  const Register& b = registers_[operation.operands[1]];
  const Register& c = registers_[operation.operands[2]];
  const bool uniform = (a.lane_mask | b.lane_mask | c.lane_mask) == 0;
  operation.kernel(uniform ? result.make_uniform() : result.make_varying(), a, b, c,
                   uniform ? Chunks(&uniform_chunk, 1) : lanes);
}

[[gnu::noinline]] void Machine::run_without_kernel(const Operation& operation, Chunks lanes) {
  Register& result = registers_[operation.result];
  const Register& a = registers_[operation.operands[0]];
  const Register& c = registers_[operation.operands[2]];
  const Instruction& instruction = *operation.instruction;
  if (instruction.is<ir::Load>()) return run_load(operation, lanes);
  if (instruction.is<ir::Store>())
    return moves_of(instruction.type).store(c, access_of(operation), enabled_lanes(operation, lanes));
  if (instruction.is<ir::ReadInput>()) return run_input(operation, lanes);
  if (const auto* size = instruction.get_if<ir::SpaceSize>())
    return set_uniform(result, Number::of(storages_[size->space].size * 4));
  if (instruction.is<ir::AtomicUpdate>()) return run_atomic(operation, lanes);
  if (instruction.is<ir::Ballot>()) return run_ballot(operation, lanes);
  if (instruction.is<ir::Shuffle>()) return run_shuffle(operation, lanes);
  if (!instruction.has_effect()) assign(result, a, instruction.type, lanes, {});
}

void Machine::run_input(const Operation& operation, Chunks lanes) {
  Register& result = registers_[operation.result];
  const Input input = operation.instruction->get_if<ir::ReadInput>()->input;
  const std::uint32_t axis = operation.instruction->get_if<ir::ReadInput>()->axis;
  const std::uint32_t size = dispatch_.local_size[axis];
  const auto share = [&result](const std::vector<std::uint32_t>& table) {
    result.make_varying();
    result.data = reinterpret_cast<const std::byte*>(table.data());
  };
  if (input == Input::group_count) return set_uniform(result, Number::of(dispatch_.groups[axis]));
  if (input == Input::local_size) return set_uniform(result, Number::of(size));
  if (input == Input::local_index) return dispatch_.group_lanes == 1 ? set_uniform(result, {}) : share(local_index_of_);
  if (input == Input::local_id) return size == 1 ? set_uniform(result, {}) : share(local_id_of_[axis]);

  const bool is_global = input == Input::global_id;
  const std::uint32_t groups = lanes_ / dispatch_.group_lanes;
  Axes group = dispatch_.group_id(first_group_);
  const bool in_one_row = group[0] + groups <= dispatch_.groups[0];
  const std::uint32_t start = group[axis] * (is_global ? size : 1);
  if (in_one_row && (axis != 0 || groups == 1) && (!is_global || size == 1))
    return set_uniform(result, Number::of(start));
  auto* const out = reinterpret_cast<std::uint32_t*>(result.make_varying());
  if (in_one_row) {
    const Register table{.data = reinterpret_cast<const std::byte*>((!is_global  ? group_of_
                                                                     : axis == 0 ? row_x_of_
                                                                                 : local_id_of_[axis])
                                                                        .data()),
                         .lane_mask = ~std::size_t{0}};
    set_uniform(scratch_, Number::of(start));
    program_.add_words(result.make_varying(), table, scratch_, scratch_, lanes);
    return;
  }
  for (std::uint32_t first = 0; first < lanes_; first += dispatch_.group_lanes) {
    for (std::uint32_t lane = first; lane < first + dispatch_.group_lanes; ++lane) {
      out[lane] = is_global ? (group[axis] * size) + local_id_of_[axis][lane] : group[axis];
    }
    for (std::size_t i = 0; i < 3 && ++group[i] == dispatch_.groups[i]; ++i) group[i] = 0;
  }
}

Chunks Machine::enabled_lanes(const Operation& operation, Chunks lanes) {
  disabled_.clear();
  if (operation.instruction->operands[ir::enabled_operand] == ir::no_value) return lanes;
  program_.kernels.split(registers_[operation.operands[ir::enabled_operand]], lanes, enabled_, disabled_);
  return enabled_;
}

void Machine::run_load(const Operation& operation, Chunks lanes) {
  Register& result = registers_[operation.result];
  const numeric::Scalar type = operation.instruction->type;
  const MemoryAccess access = access_of(operation);
  const Chunks enabled = enabled_lanes(operation, lanes);
  if (access.index.is_uniform() && access.storage.bases == nullptr && disabled_.empty()) {
    const std::uint32_t address = access.address(0, numeric::size_of(type) / 4);
    set_uniform(result,
                address == Storage::outside ? Number{type, 0} : Number::load(type, access.storage.words + address));
    return;
  }
  std::byte* const out = result.make_varying();
  moves_of(type).load(out, access, enabled);
  moves_of(type).blend(out, registers_[0], disabled_);
}

void Machine::run_atomic(const Operation& operation, Chunks lanes) {
  const Instruction instruction = *operation.instruction;
  const MemoryAccess access = access_of(operation);
  const Chunks enabled = enabled_lanes(operation, lanes);
  const bool concurrent =
      order_.concurrent && program_.code.spaces[instruction.address()->space].kind == ir::Space::Kind::resource;
  std::byte* const out = operation.result == 0 ? nullptr : registers_[operation.result].make_varying();
  const Register data = registers_[operation.operands[ir::data_operand]];
  const Register expected = registers_[operation.operands[ir::expected_operand]];
  references::semantics::with_type(instruction.type, [&]<class T>(T) {
    const auto run_lane = [&](std::size_t lane) {
      const std::uint32_t address = access.address(lane, sizeof(T) / 4);
      const T old = address == Storage::outside
                        ? T{}
                        : update(access.storage.words + address, concurrent, *instruction.get_if<ir::AtomicUpdate>(),
                                 data.at<T>(lane), expected.at<T>(lane));
      if (out != nullptr) std::memcpy(out + (lane * sizeof old), &old, sizeof old);
    };
    if (!order_.backwards) return for_each_lane(enabled, run_lane);
    for (const Chunk chunk : enabled | std::views::reverse) {
      for (std::size_t i = chunk_lanes; i-- > 0;) {
        if (((chunk.bits >> i) & 1) != 0) run_lane(chunk.first + i);
      }
    }
  });
  if (out != nullptr) moves_of(instruction.type).blend(out, registers_[0], disabled_);
}

std::pair<std::uint32_t, std::uint32_t> Machine::subgroup_of(std::uint32_t lane) const {
  const std::uint32_t size = program_.code.subgroup_size;
  const std::uint32_t position = local_index_of_[lane] & (size - 1);
  return {lane - position, std::min(size, dispatch_.group_lanes - (local_index_of_[lane] - position))};
}

void Machine::run_ballot(const Operation& operation, Chunks lanes) {
  auto* const out = reinterpret_cast<std::uint64_t*>(registers_[operation.result].make_varying());
  const Register& condition = registers_[operation.operands[0]];
  // Each subgroup gathers its votes in its first lane.
  for_each_lane(lanes, [&](std::uint32_t lane) { out[subgroup_of(lane).first] = 0; });
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t first = subgroup_of(lane).first;
    out[first] |= std::uint64_t{condition.at<std::uint32_t>(lane) & 1} << (lane - first);
  });
  for_each_lane(lanes, [&](std::uint32_t lane) { out[lane] = out[subgroup_of(lane).first]; });
}

std::uint32_t Machine::shuffle_source(const Operation& operation, std::uint32_t lane) const {
  const auto [first, size] = subgroup_of(lane);
  const auto from = registers_[operation.operands[1]].at<std::uint32_t>(lane);
  return from < size ? first + from : lane;
}

void Machine::run_shuffle(const Operation& operation, Chunks lanes) {
  const numeric::Scalar type = operation.instruction->type;
  std::byte* const out = registers_[operation.result].make_varying();
  for_each_lane(lanes, [&](std::uint32_t lane) {
    number_at(operation.operands[0], type, shuffle_source(operation, lane))
        .store(out + (std::size_t{lane} * size_of(type)));
  });
}

}  // namespace glparity::exec
