#include "harness/analysis/findings/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "references/precision_limits.hpp"

namespace glparity::findings {

using exec::Chunks;
using exec::Mask;
using exec::Register;
using ir::Instruction;
using numeric::Scalar;
using references::Op;

Checker::Checker(const exec::CpuDispatch& dispatch, WrittenWords& written, analysis::FindingLog& log)
    : exec::Machine(dispatch, {}), log_(log), undefined_(dispatch, log), races_(dispatch, log) {
  for (const exec::Program::RegisterInfo& info : program_.registers) {
    const bool is_constant = info.constant != ir::no_value;
    Register& reg = taints_.emplace_back(extra_register(is_constant ? 0 : 4));
    if (is_constant && program_.code.values[info.constant].unset) set_uniform(reg, numeric::Number::of(unset_taint));
  }
  for (std::uint32_t space = 0; space < program_.code.spaces.size(); ++space) {
    word_taints_.emplace_back(batch_words(space));
    const bool is_bound = program_.code.spaces[space].kind == ir::Space::Kind::resource && storages_[space].size != 0;
    written_.push_back(
        is_bound && !written[dispatch.memory_of(space)].empty() ? written[dispatch.memory_of(space)].data() : nullptr);
  }
}

void Checker::begin_batch() {
  undefined_.clear();
  races_.begin_batch(first_group_, lanes_);
  for (std::vector<Taint>& taints : word_taints_) std::ranges::fill(taints, unset_taint);
  if (program_.has_loop()) turns_.assign(dispatch_.batch_lanes, 0);
}

void Checker::run_block(std::uint32_t block, const Mask& lanes) {
  const exec::Program::Stage& stage = program_.stages[block];
  for (const Operation& operation : stage.operations) {
    check(operation, lanes);
    execute(operation, lanes);
  }
  report_taints(stage.condition, lanes);
  if (block + 1 == program_.stages.size() && !turns_.empty()) {
    loop_turns_ = std::max<std::uint64_t>(loop_turns_, std::ranges::max(turns_));
  }
}

void Checker::take_edge(std::uint32_t block, std::size_t edge, Mask& lanes, const Mask& waiting) {
  for (const Assignment& assignment : program_.stages[block].assignments[edge]) {
    assign(taints_[assignment.to], taints_[assignment.from], Scalar::u32, lanes, waiting);
  }
  exec::Machine::take_edge(block, edge, lanes, waiting);
  if (program_.code.blocks[block].edges[edge].target > block) return;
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

void Checker::set_clean(const Operation& operation) { set_uniform(taints_[operation.result], {}); }

void Checker::report_taints(std::uint32_t reg, Chunks lanes) {
  if (!is_clean(reg)) exec::for_each_lane(lanes, [&](std::uint32_t lane) { undefined_.report(taint(reg, lane)); });
}

void Checker::check(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const std::uint32_t first = operation.operands[0];
  if (instruction.address() != nullptr) {
    report_taints(operation.operands[ir::enabled_operand], lanes);
    report_taints(first, enabled_lanes(operation, lanes));
    return instruction.is<ir::Store>() ? check_store(operation, lanes) : check_read(operation, lanes);
  }
  if (instruction.is<ir::Barrier>()) check_barrier(instruction, lanes);
  if (instruction.has_effect()) return races_.synchronize(instruction, lanes);
  if (instruction.is<ir::InBounds>()) return check_index(operation, lanes);
  if (instruction.is<ir::Require>()) return check_requirement(operation, lanes);
  if (instruction.is<ir::Narrow>()) return check_precision(operation, lanes);
  if (instruction.is<ir::Use>()) {
    if (is_clean(first)) return set_clean(operation);
    return set_taints(operation, lanes, [&](std::uint32_t lane) {
      return taint(first, lane) == unset_taint ? undefined_.add({&instruction, invocation(lane)}) : taint(first, lane);
    });
  }
  if (instruction.is<ir::Ballot>()) {
    report_taints(first, lanes);
    return set_clean(operation);
  }
  if (!instruction.is<ir::Shuffle>()) return propagate(operation, lanes);
  report_taints(operation.operands[1], lanes);
  if (is_clean(first)) return set_clean(operation);
  set_taints(operation, lanes, [&](std::uint32_t lane) {
    const std::uint32_t source = shuffle_source(operation, lane);
    return exec::contains(lanes, source) ? taint(first, source) : 0;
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
    const auto is_true = [&](std::uint32_t reg) { return registers_[reg].at<std::uint32_t>(lane) != 0; };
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
  program_.kernels.split(registers_[holds], lanes, passing_, failing_);
  if (failing_.empty() && is_clean(value) && is_clean(holds)) return set_clean(operation);
  const bool only_warns = program_.code.sites[instruction.site].hazard.kind == references::Hazard::Kind::portability;
  set_taints(operation, lanes, [&](std::uint32_t lane) {
    // An operand that was undefined already is the cause, whatever value it happens to have.
    const Taint inherited = undefined_.join(taint(value, lane), taint(holds, lane));
    if (taint(holds, lane) != 0 || registers_[holds].at<std::uint32_t>(lane) != 0) return inherited;
    UndefinedValues::Cause cause{&instruction, invocation(lane)};
    for (std::size_t i = 0; i < 2 && instruction.operands[2 + i] != ir::no_value; ++i) {
      cause.operands[i] = number_at(operation.operands[2 + i], operand_type(operation, 2 + i), lane).bits;
    }
    if (!only_warns) return undefined_.join(inherited, undefined_.add(cause));
    undefined_.report_now(cause);
    return inherited;
  });
}

void Checker::check_precision(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const std::uint32_t value = operation.operands[0];
  const references::Bounds bounds =
      references::guaranteed_range(instruction.type, instruction.get_if<ir::Narrow>()->precision);
  const Register& source = registers_[value];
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
  execute(operation, lanes);
  program_.kernels.split(registers_[operation.result], lanes, passing_, failing_);
  const std::uint32_t site = operation.instruction->site;
  exec::for_each_lane(failing_, [&](std::uint32_t lane) {
    if (taint(index, lane) != 0) return;
    log_.add(analysis::FindingKind::out_of_bounds, dispatch_, site, invocation(lane), [&] {
      return fmt::format(
          "{} uses index {} of `{}`, whose length is {}", analysis::invocation_name(dispatch_, invocation(lane)),
          number_at(index, operand_type(operation, 0), lane).decimal(), program_.code.sites[site].subject.name,
          registers_[operation.operands[1]].at<std::uint32_t>(lane));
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

void Checker::check_read(const Operation& operation, Chunks all_lanes) {
  const Instruction& instruction = *operation.instruction;
  const Chunks lanes = enabled_lanes(operation, all_lanes);
  const exec::MemoryAccess access = access_of(operation);
  const std::uint32_t width = numeric::size_of(instruction.type) / 4;
  const bool is_atomic = instruction.is<ir::AtomicUpdate>();
  const bool is_watched = races_.watches(instruction.address()->space);
  Taint* const word_taints = word_taints_[instruction.address()->space].data();
  std::uint8_t* const written = written_[instruction.address()->space];
  races_.begin_access(instruction, lanes);
  if (is_atomic) {
    report_taints(operation.operands[ir::data_operand], lanes);
    report_taints(operation.operands[ir::expected_operand], lanes);
  }
  if (!is_watched && word_taints == nullptr && written == nullptr) return set_clean(operation);

  const bool replaces = is_atomic && instruction.get_if<ir::AtomicUpdate>()->atomic == ir::Atomic::exchange;
  const auto read = [&](std::uint32_t lane) -> Taint {
    const std::uint32_t address = access.address(lane, width);
    if (address == exec::Storage::outside) return 0;
    if (is_watched) races_.read(lane, address);
    Taint found = word_taints != nullptr                        ? word_taints[address]
                  : written != nullptr && written[address] == 0 ? unset_taint
                                                                : 0;
    if (found == 0) return 0;
    if (found == unset_taint)
      found = undefined_.add({&instruction, invocation(lane), {std::uint64_t{access.word(lane)} * 4}});
    if (is_atomic && word_taints != nullptr) word_taints[address] = replaces ? 0 : found;
    if (is_atomic && written != nullptr) {
      if (!replaces) undefined_.report(found);
      std::fill_n(written + address, width, 1);
    }
    return found;
  };
  if (operation.result == 0) return exec::for_each_lane(lanes, read);
  set_taints(operation, lanes, read);
  if (!taints_[operation.result].is_uniform())
    assign(taints_[operation.result], taints_[0], Scalar::u32, disabled_lanes(), lanes);
}

void Checker::check_store(const Operation& operation, Chunks all_lanes) {
  const Instruction& instruction = *operation.instruction;
  const Chunks lanes = enabled_lanes(operation, all_lanes);
  const exec::MemoryAccess access = access_of(operation);
  const std::uint32_t data = operation.operands[ir::data_operand];
  const std::uint32_t width = numeric::size_of(instruction.type) / 4;
  const bool is_watched = races_.watches(instruction.address()->space);
  Taint* const word_taints = word_taints_[instruction.address()->space].data();
  std::uint8_t* const written = written_[instruction.address()->space];
  const Register values = registers_[data];
  races_.begin_access(instruction, lanes);
  if (word_taints == nullptr) report_taints(data, lanes);
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t address = access.address(lane, width);
    if (address == exec::Storage::outside) return;
    if (word_taints != nullptr) word_taints[address] = taint(data, lane);
    if (written != nullptr) written[address] = written[address + width - 1] = 1;
    if (!is_watched) return;
    // Stored at once, so that the next lane is compared with this one.
    std::uint32_t* const target = access.storage.words + address;
    const std::uint32_t* const value = values.from<std::uint32_t>(std::size_t{lane} * width);
    const bool changes = target[0] != value[0] || target[width - 1] != value[width - 1];
    target[0] = value[0];
    target[width - 1] = value[width - 1];
    races_.write(lane, address, changes);
  });
}

}  // namespace glparity::findings
