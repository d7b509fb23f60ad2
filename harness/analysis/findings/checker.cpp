#include "harness/analysis/findings/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/ir/visit.hpp"
#include "references/precision_limits.hpp"

namespace glparity::findings {

using exec::Chunks;
using exec::Mask;
using exec::MemoryAccess;
using exec::Register;
using exec::word_bytes;
using ir::Instruction;
using ir::OneOf;
using numeric::Scalar;
using references::Op;

Checker::Checker(const exec::CpuDispatch& dispatch, WrittenWords& written, analysis::FindingLog& log)
    : dispatch_(dispatch),
      program_(*dispatch.program),
      log_(log),
      plain_(dispatch),
      undefined_(dispatch, log),
      races_(dispatch, log),
      taints_(dispatch, std::uint32_t{sizeof(Taint)}) {
  for (std::uint32_t reg = 0; reg < program_.registers.size(); ++reg) {
    const ir::ValueInfo* const constant = program_.constant_in(reg);
    if (constant != nullptr && constant->unset) taints_.set_uniform(reg, numeric::Number::of(unset_taint));
  }
  for (std::uint32_t space = 0; space < program_.code.spaces.size(); ++space) {
    word_taints_.emplace_back(plain_.memory().own_bytes(space) / word_bytes);
    const bool is_bound =
        program_.code.spaces[space].kind == ir::Space::Kind::resource && plain_.memory()[space].size != 0;
    written_.push_back(
        is_bound && !written[dispatch.memory_of(space)].empty() ? written[dispatch.memory_of(space)].data() : nullptr);
  }
}

void Checker::begin_batch(const exec::Batch& batch) {
  plain_.begin_batch(batch);
  undefined_.clear();
  races_.begin_batch(batch);
  for (std::vector<Taint>& taints : word_taints_) std::ranges::fill(taints, unset_taint);
  if (program_.has_loop()) turns_.assign(dispatch_.batch_lanes, 0);
}

void Checker::run_block(std::uint32_t block, Chunks lanes) {
  for (const Operation& operation : program_.stages[block].operations) {
    if (!operation.instruction->is<ir::Store>()) plain_.execute(operation, lanes);
    check(operation, lanes);
  }
  if (block + 1 == program_.stages.size() && !turns_.empty()) {
    loop_turns_ = std::max<std::uint64_t>(loop_turns_, std::ranges::max(turns_));
  }
}

exec::Domain::Branch Checker::branch(std::uint32_t block, Chunks lanes, exec::Partition& sides) {
  report_taints(program_.stages[block].condition, lanes);
  return plain_.branch(block, lanes, sides);
}

void Checker::take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, Chunks waiting) {
  for (const exec::Assignment& assignment : program_.stages[block].assignments[edge]) {
    taints_.assign(assignment.to, assignment.from, Scalar::u32, lanes, waiting);
  }
  plain_.take_edge(block, edge, lanes, waiting);
  if (program_.code.blocks[block].edges[edge].target <= block) count_turn(lanes);
}

void Checker::count_turn(Chunks lanes) {
  for (const exec::Chunk chunk : lanes) {
    if (chunk.bits == exec::whole_chunk) {
      for (std::uint32_t& turns : std::span<std::uint32_t, exec::chunk_lanes>(&turns_[chunk.first], exec::chunk_lanes))
        ++turns;
    } else {
      exec::for_each_lane({&chunk, 1}, [this](std::uint32_t lane) { ++turns_[lane]; });
    }
  }
}

template <class TaintOf>
void Checker::set_taints(const Operation& operation, Chunks lanes, TaintOf taint_of) {
  auto* const out = reinterpret_cast<Taint*>(taints_[operation.result].make_varying());
  Taint any = 0;
  exec::for_each_lane(lanes, [&](std::uint32_t lane) { any |= out[lane] = taint_of(lane); });
  if (any == 0) set_clean(operation);
}

void Checker::report_taints(std::uint32_t reg, Chunks lanes) {
  if (!is_clean(reg)) exec::for_each_lane(lanes, [&](std::uint32_t lane) { undefined_.report(taint(reg, lane)); });
}

void Checker::check(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  ir::match(
      instruction,
      [&](const OneOf<ir::Compute, ir::Fused, ir::Copy, ir::Either, ir::Pinned, ir::Assume> auto&) {
        propagate(operation, lanes);
      },
      [&](const OneOf<ir::ReadInput, ir::SpaceSize> auto&) { set_clean(operation); },
      [&](const OneOf<ir::Load, ir::AtomicUpdate> auto&) { check_read(operation, check_address(operation, lanes)); },
      [&](const ir::Store&) { check_and_store(operation, check_address(operation, lanes)); },
      [&](const ir::Barrier&) {
        check_barrier(instruction, lanes);
        races_.synchronize(instruction, lanes);
      },
      [&](const OneOf<ir::SubgroupBarrier, ir::Fence> auto&) { races_.synchronize(instruction, lanes); },
      [&](const ir::Ballot&) {
        report_taints(operation.operands[0], lanes);
        set_clean(operation);
      },
      [&](const ir::Shuffle&) { check_shuffle(operation, lanes); },
      [&](const ir::InBounds&) { check_index(operation, lanes); },
      [&](const ir::Require&) { check_requirement(operation, lanes); },
      [&](const ir::Narrow& narrow) { check_precision(narrow.precision, operation, lanes); },
      [&](const ir::Use&) { check_use(operation, lanes); },  //
      [](const ir::Cancel&) {});
}

void Checker::check_use(const Operation& operation, Chunks lanes) {
  const std::uint32_t value = operation.operands[0];
  if (is_clean(value)) return set_clean(operation);
  set_taints(operation, lanes, [&](std::uint32_t lane) {
    const Taint found = taint(value, lane);
    return found == unset_taint ? undefined_.add({operation.instruction, invocation(lane)}) : found;
  });
}

void Checker::check_shuffle(const Operation& operation, Chunks lanes) {
  const std::uint32_t value = operation.operands[0];
  report_taints(operation.operands[1], lanes);
  if (is_clean(value)) return set_clean(operation);
  set_taints(operation, lanes, [&](std::uint32_t lane) {
    const std::uint32_t source = plain_.shuffle_source(operation, lane);
    return exec::contains(lanes, source) ? taint(value, source) : 0;
  });
}

void Checker::propagate(const Operation& operation, Chunks lanes) {
  const std::uint32_t a = operation.operands[0];
  const std::uint32_t b = operation.operands[1];
  const std::uint32_t c = operation.operands[2];
  if (is_clean(a) && is_clean(b) && is_clean(c)) return set_clean(operation);
  const Instruction& instruction = *operation.instruction;
  const bool is_logic =
      instruction.type == Scalar::boolean && (instruction.computes(Op::bit_and) || instruction.computes(Op::bit_or));
  set_taints(operation, lanes, [&](std::uint32_t lane) {
    const auto is_true = [&](std::uint32_t reg) { return plain_.registers().is_true(reg, lane); };
    const auto decides = [&](std::uint32_t reg) {
      return taint(reg, lane) == 0 && is_true(reg) == (instruction.computes(Op::bit_or));
    };
    if (instruction.computes(Op::select)) return undefined_.join(taint(a, lane), taint(is_true(a) ? b : c, lane));
    if (is_logic && (decides(a) || decides(b))) return Taint{0};
    return undefined_.join(undefined_.join(taint(a, lane), taint(b, lane)), taint(c, lane));
  });
}

void Checker::check_requirement(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const std::uint32_t value = operation.operands[0];
  const std::uint32_t holds = operation.operands[1];
  plain_.partition(holds, lanes, holds_);
  if (holds_.no.empty() && is_clean(value) && is_clean(holds)) return set_clean(operation);
  const bool only_warns = program_.code.sites[instruction.site].hazard.kind == references::Hazard::Kind::portability;
  set_taints(operation, lanes, [&](std::uint32_t lane) {
    // An operand that was undefined already is the cause, whatever value it happens to have.
    const Taint inherited = undefined_.join(taint(value, lane), taint(holds, lane));
    if (taint(holds, lane) != 0 || plain_.registers().is_true(holds, lane)) return inherited;
    UndefinedValues::Cause cause{&instruction, invocation(lane)};
    for (std::size_t i = 0; i < 2 && instruction.has_operand(2 + i); ++i) {
      cause.operands[i] = plain_.operand(operation, 2 + i, lane).bits;
    }
    if (!only_warns) return undefined_.join(inherited, undefined_.add(cause));
    undefined_.report_now(cause);
    return inherited;
  });
}

void Checker::check_precision(numeric::Precision precision, const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const std::uint32_t value = operation.operands[0];
  const references::Bounds bounds = references::guaranteed_range(instruction.type, precision);
  const Register& source = plain_.registers()[value];
  set_taints(operation, lanes, [&](std::uint32_t lane) {
    const double x = instruction.type == Scalar::f32   ? double{source.at<float>(lane)}
                     : instruction.type == Scalar::i32 ? double(source.at<std::int32_t>(lane))
                                                       : double(source.at<std::uint32_t>(lane));
    if (taint(value, lane) != 0 || !std::isfinite(x) || (x >= bounds.low && x <= bounds.high))
      return taint(value, lane);
    return undefined_.add({&instruction, invocation(lane), {source.at<std::uint32_t>(lane)}});
  });
}

void Checker::check_index(const Operation& operation, Chunks lanes) {
  const std::uint32_t index = operation.operands[0];
  report_taints(index, lanes);
  set_clean(operation);
  plain_.partition(operation.result, lanes, holds_);
  const std::uint32_t site = operation.instruction->site;
  exec::for_each_lane(holds_.no, [&](std::uint32_t lane) {
    if (taint(index, lane) != 0) return;
    log_.add(analysis::FindingKind::out_of_bounds, dispatch_, site, invocation(lane), [&] {
      return fmt::format("{} uses index {} of `{}`, whose length is {}",
                         analysis::invocation_name(dispatch_, invocation(lane)),
                         plain_.operand(operation, 0, lane).decimal(), program_.code.sites[site].subject.name,
                         plain_.operand(operation, 1, lane).bits);
    });
  });
}

void Checker::check_barrier(const Instruction& instruction, Chunks lanes) {
  exec::for_each_group(lanes, dispatch_.group_lanes, [&](std::uint32_t group, std::uint32_t count) {
    if (count == dispatch_.group_lanes) return;
    std::uint32_t absent = group * dispatch_.group_lanes;
    while (exec::contains(lanes, absent)) ++absent;
    log_.add(analysis::FindingKind::barrier_divergence, dispatch_, instruction.site, invocation(absent), [&] {
      return fmt::format("only {} of the {} invocations of a work group reach this barrier(); {} does not", count,
                         dispatch_.group_lanes, analysis::invocation_name(dispatch_, invocation(absent)));
    });
  });
}

Chunks Checker::check_address(const Operation& operation, Chunks lanes) {
  const Chunks enabled = plain_.enabled_lanes(operation, lanes, enabled_);
  report_taints(operation.operands[ir::enabled_operand], lanes);
  report_taints(operation.operands[ir::index_operand], enabled);
  races_.begin_access(*operation.instruction, enabled);
  return enabled;
}

void Checker::check_read(const Operation& operation, Chunks lanes) {
  const MemoryAccess access = plain_.access_of(operation);
  const std::uint32_t space = operation.address->space;
  const auto* const update = operation.instruction->get_if<ir::AtomicUpdate>();
  const bool is_atomic = update != nullptr;
  const bool is_watched = races_.watches(space);
  Taint* const word_taints = word_taints_[space].data();
  std::uint8_t* const written = written_[space];
  if (is_atomic) {
    report_taints(operation.operands[ir::data_operand], lanes);
    report_taints(operation.operands[ir::expected_operand], lanes);
  }
  if (!is_watched && word_taints == nullptr && written == nullptr) return set_clean(operation);

  const bool replaces = is_atomic && update->atomic == ir::Atomic::exchange;
  const auto read = [&](std::uint32_t lane) -> Taint {
    const std::uint32_t address = access.address(lane);
    if (address == MemoryAccess::outside) return 0;
    if (is_watched) races_.read(lane, address);
    const std::uint32_t word = address / word_bytes;
    Taint found = word_taints != nullptr                     ? word_taints[word]
                  : written != nullptr && written[word] == 0 ? unset_taint
                                                             : 0;
    if (found == 0) return 0;
    if (found == unset_taint) found = undefined_.add({operation.instruction, invocation(lane), {access.offset(lane)}});
    if (is_atomic && word_taints != nullptr) word_taints[word] = replaces ? 0 : found;
    if (is_atomic && written != nullptr) {
      if (!replaces) undefined_.report(found);
      written[word] = written[access.location(address).last() / word_bytes] = 1;
    }
    return found;
  };
  if (!operation.has_result()) return exec::for_each_lane(lanes, read);
  set_taints(operation, lanes, read);
  if (!taints_[operation.result].is_uniform()) {
    taints_.assign(operation.result, exec::zero_register, Scalar::u32, enabled_.no, lanes);
  }
}

/// Where races are possible it stores lane by lane, to see whether each changes what the one before has left.
void Checker::check_and_store(const Operation& operation, Chunks lanes) {
  const MemoryAccess access = plain_.access_of(operation);
  const std::uint32_t space = operation.address->space;
  const std::uint32_t data = operation.operands[ir::data_operand];
  const bool is_watched = races_.watches(space);
  Taint* const word_taints = word_taints_[space].data();
  std::uint8_t* const written = written_[space];
  const Register values = plain_.registers()[data];
  if (word_taints == nullptr) report_taints(data, lanes);
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const exec::Location at = access.location(access.address(lane));
    if (at.address == MemoryAccess::outside) return;
    if (word_taints != nullptr) word_taints[at.address / word_bytes] = taint(data, lane);
    if (written != nullptr) written[at.address / word_bytes] = written[at.last() / word_bytes] = 1;
    if (!is_watched) return;
    const std::uint64_t bits = at.is_wide() ? values.at<std::uint64_t>(lane) : values.at<std::uint32_t>(lane);
    const bool changes = access.storage.load(at).bits != bits;
    access.storage.store(at, bits);
    races_.write(lane, at.address, changes);
  });
  if (!is_watched) plain_.execute(operation, lanes);
}

}  // namespace glparity::findings
