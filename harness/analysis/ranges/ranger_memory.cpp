// Loads, stores and atomics on ranges.
#include "harness/analysis/ranges/ranger.hpp"
#include "references/accuracy.hpp"
#include "references/range_fields.hpp"

namespace glparity::ranges {

using exec::Chunks;
using exec::MemoryAccess;
using exec::Storage;
using ir::Atomic;
using ir::Instruction;
using ir::Space;
using numeric::Scalar;
using references::Range;

namespace {

using Written = Allowed::Written;

/// An index with more possible values than this could be any.
constexpr double max_indices = 256;

numeric::Number plain_at(const Storage& storage, Shadow::Spot spot) {
  const std::uint64_t upper = numeric::size_of(spot.type) == 8 ? storage.words[spot.address + spot.stride] : 0;
  return {spot.type, storage.words[spot.address] | (upper << 32)};
}

void set_plain(const Storage& storage, Shadow::Spot spot, numeric::Number value) {
  storage.words[spot.address] = static_cast<std::uint32_t>(value.bits);
  if (numeric::size_of(spot.type) == 8)
    storage.words[spot.address + spot.stride] = static_cast<std::uint32_t>(value.bits >> 32);
}

}  // namespace

bool Ranger::is_certain_access(const Operation& operation) const {
  return is_plain(operation.operands[ir::index_operand]) && is_plain(operation.operands[ir::enabled_operand]);
}

/// Visits the places that a lane may access; false if they are too many to know.
template <class Visit>
bool Ranger::for_each_spot(const Operation& operation, std::uint32_t lane, Visit visit) const {
  const Instruction& instruction = *operation.instruction;
  const Storage& storage = storages_[instruction.address()->space];
  const Range index = references::as_integer(operand_range(operation, ir::index_operand, lane), Scalar::u32);
  if (!(index.high - index.low < max_indices)) return false;
  for (auto i = static_cast<std::uint64_t>(index.low); i <= static_cast<std::uint64_t>(index.high); ++i) {
    const auto word = static_cast<std::uint32_t>(((i * operation.address->stride) + operation.address->offset) / 4);
    const std::uint32_t address = storage.address(word, numeric::size_of(instruction.type) / 4, lane);
    if (address != Storage::outside) visit(Shadow::Spot{address, storage.stride, instruction.type});
  }
  return true;
}

Range Ranger::stored_range(std::uint32_t space, Shadow::Spot spot, std::uint8_t epoch) const {
  // No barrier keeps a compiler from holding an invocation's own array in registers.
  const bool is_local = program_.code.spaces[space].kind == Space::Kind::local;
  return shadows_[space]->load(spot, plain_at(storages_[space], spot), is_local ? Shadow::any_epoch : epoch);
}

Range Ranger::loaded(const Operation& operation, std::uint32_t lane) const {
  const Instruction& instruction = *operation.instruction;
  const Range enabled = instruction.operands[ir::enabled_operand] == ir::no_value
                            ? references::given(1, 0)
                            : operand_range(operation, ir::enabled_operand, lane);
  std::optional<Range> result;
  if (enabled.low <= 0) result = references::given(0, 0);
  if (enabled.high == 0) return *result;
  const bool is_known = for_each_spot(operation, lane, [&](Shadow::Spot spot) {
    const Range range = stored_range(instruction.address()->space, spot, epoch_);
    result = result ? references::join(*result, range, instruction.type) : range;
  });
  Range range = is_known ? result.value_or(references::any_value()) : references::any_value();
  if (range.origin == 0 && range.computed && is_wide(range)) {
    range.origin =
        is_plain(operation.operands[ir::index_operand]) ? 0 : operand_range(operation, ir::index_operand, lane).origin;
    if (range.origin == 0 && range.anything) range.origin = first_origin_ + instruction.site;
  }
  return range;
}

void Ranger::run_load_ranges(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const Shadow& shadow = *shadows_[instruction.address()->space];
  const MemoryAccess access = access_of(operation);
  run_plain(operation, lanes);
  const bool is_certain = is_certain_access(operation);
  if (is_certain && shadow.is_plain()) {
    bool all_have_values = true;
    if (!shadow.has_contents()) {
      exec::for_each_lane(enabled_lanes(operation, lanes), [&](std::uint32_t lane) {
        const std::uint32_t address = access.address(lane, numeric::size_of(instruction.type) / 4);
        all_have_values = all_have_values && address != Storage::outside && shadow.has_value(address);
      });
    }
    if (all_have_values) return;
  }
  if (is_certain && registers_[operation.result].is_uniform() && ghosts_ == 0) {
    return make_uniform(operation.result, loaded(operation, exec::first_lane(lanes)));
  }
  RangeColumn& out = make_varying(operation.result);
  const bool is_direct = is_certain && instruction.operands[ir::enabled_operand] == ir::no_value;
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t address =
        is_direct ? access.address(lane, numeric::size_of(instruction.type) / 4) : Storage::outside;
    const Range range =
        address != Storage::outside && shadow.has_value(address)
            ? stored_range(instruction.address()->space, {address, access.storage.stride, instruction.type}, epoch_)
            : loaded(operation, lane);
    out.set(lane, range);
    if (!is_real(lane)) keep_inside(operation, lane, range);
  });
}

void Ranger::note_output(const Instruction& instruction, const Range& range) {
  if (!range.anything || program_.code.spaces[instruction.address()->space].kind != Space::Kind::resource) return;
  const auto edge = state_.edges.find(range.origin);
  if (edge != state_.edges.end()) edge->second.second = true;
}

/// Gives each place that a lane may write the range `update(spot)`, joined with the old one unless the write is
/// certain.
template <class Update>
void Ranger::write(const Operation& operation, std::uint32_t lane, Update update) {
  const Instruction& instruction = *operation.instruction;
  Shadow& shadow = *shadows_[instruction.address()->space];
  const Range enabled = instruction.operands[ir::enabled_operand] == ir::no_value
                            ? references::given(1, 0)
                            : operand_range(operation, ir::enabled_operand, lane);
  if (enabled.high == 0) return;
  const Range index = operand_range(operation, ir::index_operand, lane);
  const bool is_certain = copies_[lane].count == 1 && enabled.low > 0 && index.is_point();
  const std::uint32_t doubt = copies_[lane].count > 1 ? copies_[lane].origin
                              : index.origin != 0     ? index.origin
                                                      : first_origin_ + instruction.site;
  const bool exactly =
      instruction.is<ir::Store>() && program_.code.spaces[instruction.address()->space].kind != Space::Kind::local;
  const bool is_known = for_each_spot(operation, lane, [&](Shadow::Spot spot) {
    Range range = is_wild(lane) ? references::any_value() : update(spot);
    Written written = Written::yes;
    if (!is_certain && shadow.has_value(spot.address)) {
      range = references::join(stored_range(instruction.address()->space, spot, Shadow::any_epoch), range, spot.type);
    } else if (!is_certain) {
      // It has no old value to join. A certain value is kept as the plain one, also if only a ghost stores it.
      if (instruction.is<ir::Store>())
        set_plain(storages_[instruction.address()->space], spot,
                  number_at(operation.operands[ir::data_operand], spot.type, lane));
      range.computed = true;
    }
    if (!is_certain && shadow.mark(spot.address).written != Written::yes) written = Written::maybe;
    if (!is_certain && range.origin == 0 && is_wide(range)) range.origin = doubt;
    note_output(instruction, range);
    shadow.store(spot, range, written, epoch_, exactly);
  });
  if (!is_known) shadow.smear(doubt);
}

void Ranger::run_store_ranges(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const std::uint32_t data = operation.operands[ir::data_operand];
  if (ghosts_ != 0 || !is_certain_access(operation)) {
    exec::for_each_lane(lanes, [&](std::uint32_t lane) {
      write(operation, lane, [&](Shadow::Spot /*spot*/) { return range_at(data, instruction.type, lane); });
      if (is_real(lane)) execute(operation, exec::single_lane(lane));
    });
    return;
  }
  Shadow& shadow = *shadows_[instruction.address()->space];
  const MemoryAccess access = access_of(operation);
  const bool computed = is_computed_[instruction.operands[ir::data_operand]];
  const bool exactly = program_.code.spaces[instruction.address()->space].kind != Space::Kind::local;
  const Ranges& ranges = ranges_[data];
  exec::for_each_lane(enabled_lanes(operation, lanes), [&](std::uint32_t lane) {
    const Shadow::Spot spot{access.address(lane, numeric::size_of(instruction.type) / 4), access.storage.stride,
                            instruction.type};
    if (spot.address == Storage::outside) return;
    if (ranges.is_plain) return shadow.store_plain(spot, computed);
    const Range range = ranges.column.get(lane);
    if (!range.computed) return shadow.store_plain(spot, computed);
    note_output(instruction, range);
    shadow.store(spot, range, Written::yes, epoch_, exactly);
  });
  execute(operation, lanes);
}

/// Atomics take effect in one order, that of the plain run. A sum of floats allows for all others, as any sum does.
void Ranger::run_atomic_ranges(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const Scalar type = instruction.type;
  Shadow& shadow = *shadows_[instruction.address()->space];
  const MemoryAccess access = access_of(operation);
  const Atomic atomic = instruction.get_if<ir::AtomicUpdate>()->atomic;
  RangeColumn* const out = operation.result == 0 ? nullptr : &make_varying(operation.result);
  const bool is_simple = !numeric::is_float(type) &&
                         std::ranges::all_of(operation.operands, [this](std::uint32_t reg) { return is_plain(reg); });
  moved_.clear();  // the lanes whose plain atomic has yet to run
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t address = access.address(lane, numeric::size_of(type) / 4);
    if (is_simple && out == nullptr && copies_[lane].count == 1 && shadow.is_plain() && address != Storage::outside &&
        shadow.has_value(address)) {
      if (instruction.operands[ir::enabled_operand] == ir::no_value ||
          registers_[operation.operands[ir::enabled_operand]].at<std::uint32_t>(lane) != 0) {
        shadow.store_plain({address, access.storage.stride, type}, true);
      }
      return exec::add_lane(moved_, lane);
    }
    if (!moved_.empty()) run_atomic(operation, moved_);
    moved_.clear();
    Range before = out == nullptr ? Range{} : loaded(operation, lane);
    before.computed = true;
    if (out != nullptr) out->set(lane, before);
    const Range data = operand_range(operation, ir::data_operand, lane);
    write(operation, lane, [&](Shadow::Spot spot) {
      if (atomic == Atomic::exchange) return data;
      const Range old = stored_range(instruction.address()->space, spot, Shadow::any_epoch);
      const references::Arithmetic& arithmetic = references::arithmetic_of(type, numeric::Precision::high);
      const Range expected = atomic == Atomic::combine ? Range{} : operand_range(operation, ir::expected_operand, lane);
      const auto is_known = [type](const Range& x) { return !numeric::is_float(type) && x.is_point(); };
      const bool is_huge = std::max({old.magnitude(), data.magnitude(), expected.magnitude()}) >= 0x1p52;
      if (is_huge && is_known(old) && is_known(data) && is_known(expected))
        return references::given(0x1p63, 0);  // the plain value tells
      if (atomic == Atomic::combine)
        return references::range_of(
            {instruction.get_if<ir::AtomicUpdate>()->op, type, type, arithmetic, false, false, {old, data}});
      const Range matches = references::range_of(
          {references::Op::equal, type, Scalar::boolean, arithmetic, false, false, {old, expected}});
      return references::range_of({references::Op::select, type, type, arithmetic, false, false, {matches, data, old}});
    });
    if (is_real(lane)) {
      run_atomic(operation, exec::single_lane(lane));
    } else if (out != nullptr) {
      registers_[operation.result].make_varying();
      keep_inside(operation, lane, before);
    }
  });
  if (!moved_.empty()) run_atomic(operation, moved_);
}

}  // namespace glparity::ranges
