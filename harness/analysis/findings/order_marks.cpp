#include "harness/analysis/findings/order_marks.hpp"

#include <algorithm>
#include <utility>

#include "harness/analysis/finding_log.hpp"
#include "harness/ir/dependence.hpp"

namespace glparity::findings {

using ir::Instruction;

namespace {

using Marks = std::map<std::size_t, std::set<Footprint>>;

bool is_marked(const Marks& marks, std::size_t memory, const Footprint& footprint) {
  const auto found = marks.find(memory);
  return found != marks.end() && std::ranges::any_of(found->second, [&footprint](const Footprint& mark) {
           return mark.may_overlap(footprint);
         });
}

/// Whether what `write` leaves depends on its order with `rival`.
bool order_stays(const Instruction& write, const Instruction& rival) {
  if (!rival.writes_memory()) return false;
  const auto* const a = write.get_if<ir::AtomicUpdate>();
  const auto* const b = rival.get_if<ir::AtomicUpdate>();
  return a == nullptr || b == nullptr || !commute(*a, *b);
}

/// Marks what contested accesses leave, and gives those whose order shows. A run sees only some of the pairs that
/// contest a word, so all accesses that may meet one count: to a contested atomic only other atomics.
std::vector<const Instruction*> mark_contests(const std::vector<SharedAccess>& accesses,
                                              const std::set<const Instruction*>& contested, Marks& marks) {
  std::vector<const SharedAccess*> seen;
  for (const SharedAccess& access : accesses) {
    if (contested.contains(access.instruction)) seen.push_back(&access);
  }
  std::vector<const SharedAccess*> open;
  for (const SharedAccess& access : accesses) {
    const auto meets = [&access](const SharedAccess* other) {
      return access.may_meet(*other) &&
             (access.instruction->is<ir::AtomicUpdate>() || !other->instruction->is<ir::AtomicUpdate>());
    };
    if (std::ranges::any_of(seen, meets)) open.push_back(&access);
  }
  std::vector<const Instruction*> showing;
  for (const SharedAccess* const access : open) {
    const Instruction& instruction = *access->instruction;
    const auto stays = [&](const SharedAccess* other) {
      return access->may_meet(*other) && order_stays(instruction, *other->instruction);
    };
    const bool leaves_mark = instruction.writes_memory() && std::ranges::any_of(open, stays);
    if (leaves_mark) marks[access->memory].insert(access->footprint);
    if (leaves_mark || instruction.result != ir::no_value) showing.push_back(&instruction);
  }
  return showing;
}

}  // namespace

bool commute(const ir::AtomicUpdate& a, const ir::AtomicUpdate& b) {
  const auto family = [](references::Op op) { return op == references::Op::subtract ? references::Op::add : op; };
  return a.atomic == ir::Atomic::combine && b.atomic == ir::Atomic::combine && family(a.op) == family(b.op);
}

void OrderMarks::follow(const exec::CpuDispatch& dispatch, const std::set<const Instruction*>& contested) {
  if (contested.empty() && marks_.empty()) return;
  const std::vector<SharedAccess> accesses = shared_accesses(dispatch);
  std::vector<ir::Value> sources;
  for (const Instruction* const instruction : mark_contests(accesses, contested, marks_)) {
    if (instruction->result != ir::no_value) sources.push_back(instruction->result);
    if (entry_) continue;
    entry_ = analysis::finding_at(analysis::FindingKind::order_dependent, *dispatch.launch.module,
                                  dispatch.program->code.sites[instruction->site]);
    entry_->message = instruction->is<ir::AtomicUpdate>() ? "the output depends on the order of atomics"
                                                          : "the output depends on who wins a race";
  }
  const std::optional<runtime::IndirectGroups>& indirect = dispatch.launch.indirect;
  const bool has_open_size =
      indirect && is_marked(marks_, indirect->memory, {indirect->offset, indirect->offset + sizeof(exec::Axes)});
  const ir::Dependence dependence(dispatch.program->code, ir::Dependence::Through::local_memory);
  for (bool grew = true; std::exchange(grew, false);) {
    for (const SharedAccess& access : accesses) {
      const ir::Value result = access.instruction->result;
      if (result != ir::no_value && is_marked(marks_, access.memory, access.footprint)) sources.push_back(result);
    }
    const std::vector<bool> depends = dependence.effects(sources);
    const auto is_open = [&depends](ir::Value value) { return value != ir::no_value && depends[value]; };
    for (const SharedAccess& access : accesses) {
      if (!access.instruction->writes_memory()) continue;
      if (has_open_size || depends[dependence.running(access.block)] ||
          std::ranges::any_of(access.instruction->operands, is_open)) {
        grew = marks_[access.memory].insert(access.footprint).second || grew;
      }
    }
  }
  marks_.erase(marks_.lower_bound(~dispatch.program->code.spaces.size()), marks_.end());
}

void OrderMarks::follow(const runtime::Transfer& transfer) {
  if (is_marked(marks_, transfer.from, {transfer.from_offset, transfer.from_offset + transfer.size})) {
    marks_[transfer.to].insert({transfer.to_offset, transfer.to_offset + transfer.size});
  }
}

bool OrderMarks::contains(std::size_t memory, std::uint64_t offset) const {
  const auto found = marks_.find(memory);
  return found != marks_.end() &&
         std::ranges::any_of(found->second, [offset](const Footprint& mark) { return mark.contains(offset); });
}

}  // namespace glparity::findings
