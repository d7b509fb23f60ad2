#include "harness/analysis/ranges/memory_rules.hpp"

#include <optional>
#include <utility>

#include "harness/analysis/ranges/as_written.hpp"
#include "harness/exec/touches.hpp"
#include "references/accuracy.hpp"
#include "references/range_fields.hpp"

namespace glparity::ranges {

using exec::Chunks;
using exec::Location;
using exec::MemoryAccess;
using exec::Operation;
using ir::Space;
using numeric::Scalar;
using references::Op;
using references::Range;

namespace {

using Written = Allowed::Written;

/// An index with more possible values than this could be any.
constexpr double max_indices = 256;

void loosen_table(const Space& space, Shadow& shadow) {
  shader::for_each_scalar(space.type, 0, 0, [&](const shader::Type& scalar, std::uint64_t offset) {
    if (const std::optional<Range> range =
            literal_as_written(numeric::Number::load(scalar.scalar, &space.table[offset]))) {
      shadow.store({static_cast<std::uint32_t>(offset), exec::word_bytes, scalar.scalar}, *range, Written::no, 1, true);
    }
  });
}

}  // namespace

MemoryRules::MemoryRules(const RuleContext& context, RangeState& state, Observations& seen,
                         const analysis::Slice& slice)
    : context_(context),
      seen_(seen),
      slice_(slice),
      code_(context.plain.program().code),
      packed_(context.plain.dispatch().batch_lanes / PackedBlock::lanes) {
  const exec::CpuDispatch& dispatch = context.plain.dispatch();
  for (std::uint32_t number = 0; number < code_.spaces.size(); ++number) {
    const Space& space = code_.spaces[number];
    if (space.kind == Space::Kind::resource && dispatch.launch.bindings[space.resource].memory) {
      shadows_.push_back(&state.shadows[dispatch.memory_of(number)]);
      continue;
    }
    const bool is_table = space.kind == Space::Kind::table;
    const std::size_t bytes = is_table ? space.table.size() : context.plain.memory().own_bytes(number);
    shadows_.push_back(&(is_table ? table_shadows_ : own_shadows_).emplace_back(bytes, is_table));
    if (is_table && state.inputs == Inputs::as_written) loosen_table(space, table_shadows_.back());
  }
  scan_code();
}

void MemoryRules::scan_code() {
  for (const ir::ValueInfo& value : code_.values) is_computed_.push_back(!value.constant);
  for (const ir::Block& block : code_.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.is<ir::Require>()) is_computed_[instruction.result] = is_computed_[instruction.operands[0]];
      if (instruction.address() == nullptr) continue;
      Shadow* const shadow = shadows_[instruction.address()->space];
      if (instruction.is<ir::Load>()) is_computed_[instruction.result] = !shadow->has_contents();
    }
  }
}

void MemoryRules::begin_batch() {
  for (Shadow& shadow : own_shadows_) shadow.reset();
  epoch_ = seen_.next_epoch();
}

bool MemoryRules::is_certain_access(const Operation& operation) const {
  return context_.ranges.is_plain(operation.operands[ir::index_operand]) &&
         context_.ranges.is_plain(operation.operands[ir::enabled_operand]);
}

Range MemoryRules::enabled_range(const Operation& operation, std::uint32_t lane) const {
  return operation.instruction->has_operand(ir::enabled_operand)
             ? context_.ranges.operand(operation, ir::enabled_operand, lane)
             : references::given(1, 0);
}

template <class Visit>
bool MemoryRules::for_each_location(const Operation& operation, std::uint32_t lane, Visit visit) const {
  const MemoryAccess access = context_.plain.access_of(operation);
  const Range index = references::as_integer(context_.ranges.operand(operation, ir::index_operand, lane), Scalar::u32);
  if (!(index.high - index.low < max_indices)) {
    if (is_contested(operation)) throw analysis::SlicesMeet();
    return false;
  }
  for (auto i = static_cast<std::uint64_t>(index.low); i <= static_cast<std::uint64_t>(index.high); ++i) {
    const std::uint32_t address = access.address_with(static_cast<std::uint32_t>(i), lane);
    if (address == MemoryAccess::outside) continue;
    slice_.claim(operation.address->space, access.location(address));
    visit(access.location(address));
  }
  return true;
}

Range MemoryRules::stored_range(const Operation& operation, Location at, std::uint8_t epoch) const {
  // No barrier keeps a compiler from holding an invocation's own array in registers.
  return shadow_of(operation).load(context_.plain.memory()[operation.address->space], at,
                                   is_in(Space::Kind::local, operation) ? Shadow::any_epoch : epoch);
}

Range MemoryRules::loaded_range(const Operation& operation, std::uint32_t lane) const {
  const Range enabled = enabled_range(operation, lane);
  std::optional<Range> result;
  if (enabled.low <= 0) result = references::given(0, 0);
  if (enabled.high == 0) return *result;
  const bool is_known = for_each_location(operation, lane, [&](Location at) {
    const Range range = stored_range(operation, at, epoch_);
    result = result ? references::join(*result, range, at.type) : range;
  });
  Range range = is_known ? result.value_or(references::any_value()) : references::any_value();
  if (range.origin == 0 && range.computed && is_wide(range)) {
    range.origin = context_.ranges.operand(operation, ir::index_operand, lane).origin;
    if (range.origin == 0 && range.anything) range.origin = context_.origin_at(operation);
  }
  return range;
}

std::span<const exec::Touch> MemoryRules::touch(const Operation& operation, Chunks enabled) {
  const MemoryAccess access = context_.plain.access_of(operation);
  const std::span<const exec::Touch> touches =
      exec::touches_of(context_.plain.program().kernels, access, enabled, touch_room_, true);
  slice_.claim(operation.address->space, access, touches);
  return touches;
}

bool MemoryRules::suits_packing(const Operation& operation, std::size_t lanes) const {
  const Scalar type = operation.instruction->stored_type();
  return lanes > 1 && !shadow_of(operation).is_fine() && size_of(type) == exec::word_bytes && type != Scalar::boolean;
}

void MemoryRules::load(const Operation& operation, Chunks lanes) {
  RangeRegisters& ranges = context_.ranges;
  const Shadow& shadow = shadow_of(operation);
  const MemoryAccess access = context_.plain.access_of(operation);
  ranges.evaluate_plain(operation, lanes);
  const bool is_certain = is_certain_access(operation);
  if (is_certain && !is_contested(operation) && shadow.is_plain() && shadow.has_contents()) return;
  std::span<const exec::Touch> touches;
  if (is_certain) {
    const Chunks enabled = context_.plain.enabled_lanes(operation, lanes, enabled_);
    touches = touch(operation, enabled);
    const bool all_inside = touches.size() == exec::count_lanes(enabled);
    // What a lane outside gets depends on whether the memory has any range yet.
    if (!all_inside && is_contested(operation) && shadow.has_contents()) throw analysis::SlicesMeet();
    if (all_inside && !shadow.is_clobbered() && shadow.are_certain(touches, access)) return;
  }
  const bool any_forked = context_.paths.any_forked();
  if (is_certain && ranges.is_uniform(operation.result) && !any_forked) {
    return ranges.make_uniform(operation.result, loaded_range(operation, exec::first_lane(lanes)));
  }
  RangeColumn& out = ranges.make_varying(operation.result);
  Chunks by_themselves = lanes;
  if (access.type == Scalar::f32 && suits_packing(operation, touches.size()) && !any_forked && !shadow.is_clobbered() &&
      touches.size() == exec::count_lanes(lanes)) {
    left_.clear();
    shadow.load_packed(touches, is_in(Space::Kind::local, operation) ? Shadow::any_epoch : epoch_, packed_.data(),
                       left_);
    ranges.set_given(out, operation.result, access.type, lanes);
    unpack(out, packed_.data(), lanes, context_.plain.program().instruction_set);
    by_themselves = left_;
  }
  const bool always_enabled = !operation.instruction->has_operand(ir::enabled_operand);
  exec::for_each_lane(by_themselves, [&](std::uint32_t lane) {
    const bool is_direct = is_certain && (always_enabled || context_.plain.registers().is_true(
                                                                operation.operands[ir::enabled_operand], lane));
    const std::uint32_t address = is_direct ? access.address(lane) : MemoryAccess::outside;
    const Range range = address != MemoryAccess::outside && shadow.has_value(address)
                            ? stored_range(operation, access.location(address), epoch_)
                            : loaded_range(operation, lane);
    out.set(lane, range);
    if (any_forked && context_.paths.is_speculative(lane)) ranges.keep_inside(operation, lane, range, lanes);
  });
}

void MemoryRules::forget(std::uint32_t space, Chunks lanes) {
  const exec::Storage& storage = context_.plain.memory()[space];
  for (std::uint32_t word = 0; word < storage.size; ++word) {
    exec::for_each_lane(lanes, [&](std::uint32_t lane) {
      shadows_[space]->forget(((word * storage.stride) + storage.bases[lane]) * exec::word_bytes);
    });
  }
}

void MemoryRules::note_output(const Operation& operation, const Range& range) {
  if (range.anything && is_in(Space::Kind::resource, operation)) seen_.warnings.note_output(range.origin);
}

template <class RangeAt>
void MemoryRules::write(const Operation& operation, std::uint32_t lane, RangeAt range_at) {
  const Paths& paths = context_.paths;
  Shadow& shadow = shadow_of(operation);
  const Range enabled = enabled_range(operation, lane);
  if (enabled.high == 0) return;
  const Range index = context_.ranges.operand(operation, ir::index_operand, lane);
  const bool is_weak = paths.is_forked(lane) || enabled.low <= 0 || !index.is_point();
  const std::uint32_t origin = paths.is_forked(lane) ? paths.origin(lane)
                               : index.origin != 0   ? index.origin
                                                     : context_.origin_at(operation);
  const bool is_store = operation.instruction->is<ir::Store>();
  const bool exactly = is_store && !is_in(Space::Kind::local, operation);
  const bool is_known = for_each_location(operation, lane, [&](Location at) {
    Range range = paths.is_widened(lane) ? references::any_value() : range_at(at);
    if (is_weak && shadow.has_value(at.address)) {
      range = references::join(stored_range(operation, at, Shadow::any_epoch), range, at.type);
    } else if (is_weak) {
      // It has no old value to join. A certain value is kept as the plain one, also from a speculative path.
      const exec::Storage& storage = context_.plain.memory()[operation.address->space];
      if (is_store) storage.store(at, context_.plain.operand(operation, ir::data_operand, lane).bits);
      range.computed = true;
    }
    const bool is_written = !is_weak || shadow.mark(at.address).written == Written::yes;
    if (is_weak && range.origin == 0 && is_wide(range)) range.origin = origin;
    note_output(operation, range);
    shadow.store(at, range, is_written ? Written::yes : Written::maybe, epoch_, exactly);
  });
  if (!is_known) shadow.clobber(origin);
}

void MemoryRules::store(const Operation& operation, Chunks lanes) {
  exec::Machine& plain = context_.plain;
  RangeRegisters& ranges = context_.ranges;
  if (context_.paths.any_forked() || !is_certain_access(operation)) {
    exec::for_each_lane(lanes, [&](std::uint32_t lane) {
      write(operation, lane, [&](Location /*at*/) { return ranges.operand(operation, ir::data_operand, lane); });
      if (!context_.paths.is_speculative(lane)) plain.execute(operation, exec::single_lane(lane));
    });
    return;
  }
  Shadow& shadow = shadow_of(operation);
  const MemoryAccess access = plain.access_of(operation);
  const bool computed = is_computed_[operation.instruction->operands[ir::data_operand]];
  const bool exactly = !is_in(Space::Kind::local, operation);
  const std::uint32_t data = operation.operands[ir::data_operand];
  const Chunks enabled = plain.enabled_lanes(operation, lanes, enabled_);
  std::span<const exec::Touch> touches = touch(operation, enabled);
  const bool is_packed = !ranges.is_plain(data) && suits_packing(operation, touches.size());
  if (is_packed)
    pack(packed_.data(), ranges.column(data), plain.registers()[data], access.type, exactly, enabled,
         plain.program().instruction_set);
  if (ranges.is_plain(data)) shadow.store_plain(std::exchange(touches, {}), access, computed);
  // In the order of the lanes, since the last one to write a place decides.
  while (!touches.empty()) {
    if (is_packed) {
      touches = touches.subspan(shadow.store_packed(touches, {access.type, packed_.data(), computed, epoch_}));
      if (touches.empty()) break;
    }
    const std::uint32_t lane = touches.front().lane;
    touches = touches.subspan(1);
    const Location at = access.location(access.address(lane));
    const Range range = ranges.column(data).get(lane);
    if (range.computed) {
      note_output(operation, range);
      shadow.store(at, range, Written::yes, epoch_, exactly);
    } else {
      shadow.store_plain(at, computed);
    }
  }
  plain.execute(operation, lanes);
}

Range MemoryRules::updated_range(const ir::AtomicUpdate& update, const Operation& operation, std::uint32_t lane,
                                 Location at) const {
  const Range data = context_.ranges.operand(operation, ir::data_operand, lane);
  if (update.atomic == ir::Atomic::exchange) return data;
  const Scalar type = at.type;
  const bool combines = update.atomic == ir::Atomic::combine;
  const Range old = stored_range(operation, at, Shadow::any_epoch);
  const Range expected = combines ? Range{} : context_.ranges.operand(operation, ir::expected_operand, lane);
  const auto is_known = [type](const Range& x) { return !numeric::is_float(type) && x.is_point(); };
  const bool is_huge = std::max({old.magnitude(), data.magnitude(), expected.magnitude()}) >= 0x1p52;
  if (is_huge && is_known(old) && is_known(data) && is_known(expected)) {
    return references::given(0x1p63, 0);  // any point will do: the plain value tells which it is
  }
  const references::Arithmetic& arithmetic = references::arithmetic_of(type, numeric::Precision::high, code_.rules);
  if (combines) return references::range_of({update.op, type, type, arithmetic, false, false, {old, data}});
  const Range matches =
      references::range_of({Op::equal, type, Scalar::boolean, arithmetic, false, false, {old, expected}});
  return references::range_of({Op::select, type, type, arithmetic, false, false, {matches, data, old}});
}

/// Atomics take effect in one order, that of the plain run. A sum of floats allows for all others, as any sum does.
void MemoryRules::atomic(const ir::AtomicUpdate& update, const Operation& operation, Chunks lanes) {
  exec::Machine& plain = context_.plain;
  RangeRegisters& ranges = context_.ranges;
  Shadow& shadow = shadow_of(operation);
  const MemoryAccess access = plain.access_of(operation);
  RangeColumn* const out = operation.has_result() ? &ranges.make_varying(operation.result) : nullptr;
  const bool only_counts = out == nullptr && !numeric::is_float(access.type) && ranges.has_plain_operands(operation);
  const bool always_enabled = !operation.instruction->has_operand(ir::enabled_operand);
  const auto run_pending = [&] {
    if (!pending_atomics_.empty()) plain.execute(operation, pending_atomics_);
    pending_atomics_.clear();
  };
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t address = access.address(lane);
    if (only_counts && !context_.paths.is_forked(lane) && shadow.is_plain() && address != MemoryAccess::outside &&
        shadow.has_value(address)) {
      if (always_enabled || plain.registers().is_true(operation.operands[ir::enabled_operand], lane)) {
        shadow.store_plain(access.location(address), true);
      }
      return exec::add_lane(pending_atomics_, lane);
    }
    run_pending();
    Range before = out == nullptr ? Range{} : loaded_range(operation, lane);
    before.computed = true;
    if (out != nullptr) out->set(lane, before);
    write(operation, lane, [&](Location at) { return updated_range(update, operation, lane, at); });
    if (!context_.paths.is_speculative(lane)) {
      plain.execute(operation, exec::single_lane(lane));
    } else if (out != nullptr) {
      plain.registers()[operation.result].make_varying();
      ranges.keep_inside(operation, lane, before, lanes);
    }
  });
  run_pending();
}

}  // namespace glparity::ranges
