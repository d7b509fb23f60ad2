#include "harness/analysis/findings/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "harness/ir/visit.hpp"
#include "references/op_table.hpp"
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

namespace {

std::vector<bool> constant_expressions(const ir::Code& code) {
  std::vector<bool> is_constant(code.values.size());
  for (ir::Value value = 0; value < is_constant.size(); ++value)
    is_constant[value] = code.values[value].constant.has_value();
  for (const ir::Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (!instruction.is<ir::Compute, ir::Copy, ir::Require, ir::Narrow>()) continue;
      is_constant[instruction.result] = std::ranges::all_of(
          instruction.operands, [&](ir::Value operand) { return operand == ir::no_value || is_constant[operand]; });
    }
  }
  return is_constant;
}

bool is_nan(numeric::Number number) { return numeric::is_float(number.type) && std::isnan(number.to_double()); }

/// Looks at whole chunks first, which is faster than picking their lanes. Those that are off may well hold a NaN.
template <class T>
bool holds_nan(const Register& values, Chunks lanes) {
  return std::ranges::any_of(lanes, [&values](exec::Chunk chunk) {
    const T* const first = values.from<T>(chunk.first);
    int found = 0;
    for (std::size_t i = 0; i < exec::chunk_lanes; ++i) found |= std::isnan(first[i]) ? 1 : 0;
    if (found == 0) return false;
    bool is_on = false;
    exec::for_each_lane({&chunk, 1}, [&](std::uint32_t lane) { is_on |= std::isnan(values.at<T>(lane)); });
    return is_on;
  });
}

}  // namespace

Checker::Checker(const exec::CpuDispatch& dispatch, CheckedRun& run, WrittenWords& written, RaceLedger& ledger,
                 const analysis::Slice& slice)
    : dispatch_(dispatch),
      program_(*dispatch.program),
      log_(run.log),
      nans_(run.nans),
      edges_(run.passes.of(dispatch)),
      slice_(slice),
      plain_(dispatch),
      undefined_(dispatch, run.log, run.undefined_indices),
      races_(plain_, ledger, run.log),
      stalled_sums_(dispatch, plain_, run.log),
      taints_(dispatch, std::uint32_t{sizeof(Taint)}),
      is_constant_(constant_expressions(program_.code)) {
  for (std::uint32_t reg = 0; reg < program_.registers.size(); ++reg) {
    const ir::ValueInfo* const constant = program_.constant_in(reg);
    if (constant != nullptr && constant->unset) taints_.set_uniform(reg, numeric::Number::of(unset_taint));
  }
  for (std::uint32_t space = 0; space < program_.code.spaces.size(); ++space) {
    word_taints_.emplace_back(plain_.memory().own_bytes(space) / word_bytes);
    const bool is_bound =
        program_.code.spaces[space].kind == ir::Space::Kind::resource && plain_.memory()[space].bytes() != 0;
    written_.push_back(
        is_bound && !written[dispatch.memory_of(space)].empty() ? written[dispatch.memory_of(space)].data() : nullptr);
  }
}

void Checker::begin_batch(const exec::Batch& batch) {
  plain_.begin_batch(batch);
  edges_.begin(batch);
  undefined_.clear();
  races_.begin_batch(batch);
  stalled_sums_.begin_batch();
  for (std::vector<Taint>& taints : word_taints_) std::ranges::fill(taints, unset_taint);
  if (program_.has_loop()) turns_.assign(dispatch_.batch_lanes, 0);
}

void Checker::run_block(std::uint32_t block, Chunks lanes) {
  for (const Operation& operation : program_.stages[block].operations) {
    if (!operation.instruction->writes_memory()) plain_.execute(operation, lanes);
    check(operation, lanes);
  }
  steps_ += program_.stages[block].operations.size() * lanes.size();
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
  edges_.take(block, edge, lanes);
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

void Checker::report_index(std::uint32_t reg, Chunks lanes) {
  if (!is_clean(reg))
    exec::for_each_lane(lanes, [&](std::uint32_t lane) { undefined_.report_index(taint(reg, lane)); });
}

void Checker::report_nans(const Operation& operation, Chunks lanes) {
  const std::uint32_t data = operation.operands[ir::data_operand];
  const std::uint32_t space = operation.address->space;
  if (is_clean(data) || program_.code.spaces[space].kind != ir::Space::Kind::resource) return;
  const MemoryAccess access = plain_.access_of(operation);
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const std::uint32_t address = access.address(lane);
    if (!is_of_nan(taint(data, lane)) || address == MemoryAccess::outside) return;
    if (const std::optional<std::size_t> finding = undefined_.report_nan(taint(data, lane))) {
      std::vector<bool>& starts = nans_[{*finding, dispatch_.memory_of(space)}];
      starts.resize(access.storage.bytes());
      starts[address] = true;
    }
  });
}

void Checker::check(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  ir::match(
      instruction,
      [&](const ir::Compute&) {
        propagate(operation, lanes);
        find_new_nans(operation, lanes);
        stalled_sums_.follow(operation, lanes);
        if (instruction.computes(Op::tanh)) check_tanh(operation, lanes);
      },
      [&](const OneOf<ir::Fused, ir::Copy, ir::Either, ir::Pinned, ir::Assume> auto&) { propagate(operation, lanes); },
      [&](const OneOf<ir::ReadInput, ir::SpaceSize> auto&) { set_clean(operation); },
      [&](const ir::Load&) {
        const Chunks enabled = check_address(operation, lanes);
        races_.watch_load(operation, touches_);
        check_read(operation, enabled);
      },
      [&](const ir::AtomicUpdate&) {
        const Chunks enabled = check_address(operation, lanes);
        races_.run_atomic(operation, lanes, touches_);
        check_read(operation, enabled);
      },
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
      [&](const ir::Narrow& narrow) {
        if (instruction.rounds_to_half()) return propagate(operation, lanes);
        check_precision(narrow.precision, operation, lanes);
      },
      [&](const ir::Use&) { check_use(operation, lanes); },  //
      [&](const ir::Forget& forget) {
        const exec::Storage& storage = plain_.memory()[forget.space];
        for (std::uint32_t word = 0; word < storage.size; ++word) {
          Taint* const first = &word_taints_[forget.space][std::size_t{word} * storage.stride];
          exec::for_each_lane(lanes, [&](std::uint32_t lane) { first[storage.bases[lane]] = unset_taint; });
        }
      },
      [](const OneOf<ir::Cancel, ir::Rewrite> auto&) {});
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
    const Taint joined = undefined_.join(undefined_.join(taint(a, lane), taint(b, lane)), taint(c, lane));
    if (!is_of_nan(joined) || is_nan(plain_.result(operation, lane))) return joined;
    // A NaN that is encoded for an image, or packed, is still what is stored. One whose bits are taken is being
    // handled.
    const bool is_encoded = !numeric::is_float(instruction.type) || instruction.computes(Op::from_half);
    return is_encoded && instruction.type != Scalar::boolean && !instruction.computes(Op::bitcast) ? joined : 0;
  });
}

void Checker::find_new_nans(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const references::OpInfo& info = references::info_of(instruction.get_if<ir::Compute>()->op);
  const bool can_make_one = info.is(references::OpInfo::rounds) || instruction.computes(Op::fract);
  if (!numeric::is_float(instruction.type) || !can_make_one || is_constant_[instruction.result]) return;
  // The processor raises this flag for a sum or product that makes a NaN, so its lanes need no look without it.
  if (info.is(references::OpInfo::regroupable)) {
    if (std::fetestexcept(FE_INVALID) == 0) return;
    std::feclearexcept(FE_INVALID);
  }
  const Register& values = plain_.registers()[operation.result];
  if (!(instruction.type == Scalar::f32 ? holds_nan<float>(values, lanes) : holds_nan<double>(values, lanes))) return;
  const bool was_clean = is_clean(operation.result);
  set_taints(operation, lanes, [&](std::uint32_t lane) {
    const Taint known = was_clean ? 0 : taint(operation.result, lane);
    if (known != 0 || !is_nan(plain_.result(operation, lane))) return known;
    UndefinedValues::Cause cause{&instruction, invocation(lane)};
    for (std::size_t i = 0; i < info.arity(); ++i) {
      const numeric::Number operand = plain_.operand(operation, i, lane);
      if (is_nan(operand)) return Taint{0};
      if (i < cause.operands.size()) cause.operands.at(i) = operand.bits;
    }
    return undefined_.add(cause);
  });
}

/// The defining quotient overflows only from 89 up, so no range shows this.
void Checker::check_tanh(const Operation& operation, Chunks lanes) {
  exec::for_each_lane(lanes, [&](std::uint32_t lane) {
    const numeric::Number x = plain_.operand(operation, 0, lane);
    if (!(std::fabs(x.to_double()) > references::tanh_overflow) || taint(operation.result, lane) != 0) return;
    log_.add(analysis::FindingKind::unstable, dispatch_, operation.instruction->site, invocation(lane), [&] {
      return fmt::format("`tanh` gets {} in {}; {}", x.decimal(), log_.name_of(dispatch_, invocation(lane)),
                         references::tanh_advice);
    });
  });
}

void Checker::check_requirement(const Operation& operation, Chunks lanes) {
  const Instruction& instruction = *operation.instruction;
  const std::uint32_t value = operation.operands[0];
  const std::uint32_t holds = operation.operands[1];
  plain_.partition(holds, lanes, holds_);
  if (holds_.no.empty() && is_clean(value) && is_clean(holds)) return set_clean(operation);
  const bool only_warns = program_.code.sites[instruction.site].hazard.only_warns();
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
  report_index(index, lanes);
  set_clean(operation);
  plain_.partition(operation.result, lanes, holds_);
  const std::uint32_t site = operation.instruction->site;
  exec::for_each_lane(holds_.no, [&](std::uint32_t lane) {
    if (taint(index, lane) != 0 && !is_of_nan(taint(index, lane))) return;
    log_.add(analysis::FindingKind::out_of_bounds, dispatch_, site, invocation(lane), [&] {
      return fmt::format("{} uses index {} of `{}`, whose length is {}", log_.name_of(dispatch_, invocation(lane)),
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
  report_index(operation.operands[ir::index_operand], enabled);
  if (operation.instruction->writes_memory()) report_nans(operation, enabled);
  const std::uint32_t space = operation.address->space;
  const bool is_followed = races_.watches(space) || !word_taints_[space].empty() || written_[space] != nullptr ||
                           operation.instruction->is<ir::AtomicUpdate>();
  touches_ = exec::touches_of(program_.kernels, plain_.access_of(operation), is_followed ? enabled : Chunks{},
                              touch_room_, operation.instruction->is<ir::AtomicUpdate>());
  slice_.claim(space, plain_.access_of(operation), touches_);
  return enabled;
}

void Checker::check_read(const Operation& operation, Chunks lanes) {
  const MemoryAccess access = plain_.access_of(operation);
  const std::uint32_t space = operation.address->space;
  const auto* const update = operation.instruction->get_if<ir::AtomicUpdate>();
  const bool is_atomic = update != nullptr;
  Taint* const word_taints = word_taints_[space].data();
  std::uint8_t* const written = written_[space];
  if (is_atomic) {
    report_taints(operation.operands[ir::data_operand], lanes);
    report_taints(operation.operands[ir::expected_operand], lanes);
  }
  const auto is_defined = [=](Touch touch) {
    return word_taints != nullptr ? word_taints[touch.word] == 0 : written[touch.word] != 0;
  };
  if ((word_taints == nullptr && written == nullptr) || std::ranges::all_of(touches_, is_defined))
    return set_clean(operation);

  const bool replaces = is_atomic && update->atomic == ir::Atomic::exchange;
  const auto read = [&](std::uint32_t lane) -> Taint {
    const std::uint32_t address = access.address(lane);
    if (address == MemoryAccess::outside) return 0;
    const int shift = access.storage.granule_shift;
    const std::uint32_t word = address >> shift;
    const std::uint32_t granules = std::max(size_of(access.stored) >> shift, 1U);
    Taint found = word_taints != nullptr                                          ? word_taints[word]
                  : std::count(written + word, written + word + granules, 0) != 0 ? unset_taint
                                                                                  : 0;
    if (found == 0) return 0;
    if (found == unset_taint) found = undefined_.add({operation.instruction, invocation(lane), {access.offset(lane)}});
    if (is_atomic && word_taints != nullptr) word_taints[word] = replaces ? 0 : found;
    if (is_atomic && written != nullptr) {
      if (!replaces) undefined_.report(found);
      std::fill_n(written + word, granules, 1);
    }
    return found;
  };
  if (!operation.has_result()) return exec::for_each_lane(lanes, read);
  set_taints(operation, lanes, read);
  if (!taints_[operation.result].is_uniform()) {
    taints_.assign(operation.result, exec::zero_register, Scalar::u32, enabled_.no, lanes);
  }
}

void Checker::check_and_store(const Operation& operation, Chunks lanes) {
  const std::uint32_t space = operation.address->space;
  const std::uint32_t data = operation.operands[ir::data_operand];
  Taint* const word_taints = word_taints_[space].data();
  std::uint8_t* const written = written_[space];
  if (word_taints == nullptr) report_taints(data, lanes);
  if (!lanes.empty()) races_.run_store(operation, lanes, touches_);
  const Register taints = taints_[data];
  const std::uint32_t upper =
      numeric::size_of(operation.instruction->type) == 8 && plain_.memory()[space].granule_shift == 2 ? 1 : 0;
  for (const auto [lane, word] : touches_) {
    if (word_taints != nullptr) word_taints[word] = taints.at<Taint>(lane);
    if (written != nullptr) written[word] = written[word + upper] = 1;
  }
}

}  // namespace glparity::findings
