#include "harness/analysis/findings/late_atomics.hpp"

#include <algorithm>

#include "harness/analysis/findings/footprint.hpp"
#include "harness/exec/schedule.hpp"

namespace glparity::findings {

LateAtomics::LateAtomics(const exec::CpuDispatch& dispatch) {
  if (!exec::Schedule(dispatch.schedule).has_late_atomics()) return;
  const std::vector<SharedAccess> accesses = shared_accesses(dispatch);
  for (const SharedAccess& access : accesses) {
    const ir::Instruction& instruction = *access.instruction;
    if (!instruction.is<ir::AtomicUpdate>() || instruction.result != ir::no_value) continue;
    if (dispatch.program->code.spaces[instruction.address()->space].kind != ir::Space::Kind::resource) continue;
    // Beside plain accesses a missing memory barrier is a race, and where nothing reads the word it cannot show.
    bool is_read = false;
    bool is_plain = false;
    for (const SharedAccess& other : accesses) {
      if (!access.may_meet(other)) continue;
      is_read = is_read || other.instruction->result != ir::no_value;
      is_plain =
          is_plain || !other.instruction->is<ir::AtomicUpdate>() || other.footprint.width != access.footprint.width;
    }
    if (is_read && !is_plain) eligible_.insert(&instruction);
  }
}

bool LateAtomics::holds_back(const exec::Machine& plain, const exec::Operation& operation, std::uint32_t lane,
                             std::uint32_t word, std::uint64_t key) {
  constexpr std::size_t most_held = 1 << 16;
  const std::uint64_t invocation = plain.batch().invocation(lane);
  const ir::Instruction& instruction = *operation.instruction;
  if (eligible_.contains(&instruction)) {
    if (held_.size() == most_held) complete_all();
    const std::uint64_t expected =
        instruction.has_operand(ir::expected_operand) ? plain.operand(operation, ir::expected_operand, lane).bits : 0;
    held_[{key, invocation}].push_back({&instruction, plain.memory()[operation.address->space], word,
                                        plain.operand(operation, ir::data_operand, lane).bits, expected});
    keys_.insert({invocation, key});
    return true;
  }
  complete(key, invocation);
  const auto first = held_.lower_bound({key, 0});
  const auto last = held_.lower_bound({key + 1, 0});
  if (first != last && !missed_.insert(key).second) {
    complete(first, last);
    missed_.erase(key);
  }
  return false;
}

void LateAtomics::complete(Held::iterator first, Held::iterator last) {
  const auto holding = [](const std::uint64_t& bits) {
    return exec::Register{reinterpret_cast<const std::byte*>(&bits)};
  };
  constexpr std::uint64_t zero = 0;
  for (; first != last; first = held_.erase(first)) {
    keys_.erase({first->first.second, first->first.first});
    for (const Update& update : first->second) {
      exec::run_atomics(nullptr, *update.instruction->get_if<ir::AtomicUpdate>(),
                        {update.storage, holding(zero), 0, update.word, update.instruction->type}, holding(update.data),
                        holding(update.expected), exec::single_lane(0), false);
    }
  }
}

void LateAtomics::complete(std::uint64_t key, std::uint64_t invocation) {
  const auto [first, last] = held_.equal_range({key, invocation});
  complete(first, last);
}

void LateAtomics::complete(std::uint64_t invocation) {
  for (auto own = keys_.lower_bound({invocation, 0}); own != keys_.end() && own->first == invocation;) {
    complete((own++)->second, invocation);
  }
}

void LateAtomics::complete_all() { complete(held_.begin(), held_.end()); }

}  // namespace glparity::findings
