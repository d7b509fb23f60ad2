#include "harness/exec/strand.hpp"

#include <utility>

#include "harness/base/mix.hpp"

namespace glparity::exec {

bool Strand::is_at_barrier() const {
  if (is_done()) return false;
  const std::vector<Operation>& operations = domain_->plain().program().stages[flow_.block()].operations;
  return !operations.empty() && operations.front().instruction->is<ir::Barrier>();
}

Strand::Step Strand::step() {
  const Program& program = domain_->plain().program();
  const std::uint32_t block = flow_.block();
  domain_->use_registers(bank_);
  domain_->run_block(block, flow_.lanes());
  Step result = Step::onward;
  if (program.waits.any() && program.waits.inside[block]) {
    note_poll(block);
    const std::vector<ir::Edge>& edges = program.code.blocks[block].edges;
    result = edges.size() == 1 && edges[0].target <= block ? end_turn(block) : Step::inside;
  }
  flow_.leave_block();
  return result;
}

void Strand::pass_barrier() {
  domain_->use_registers(bank_);
  flow_.leave_block();
}

Strand Strand::split(Chunks lanes, std::uint32_t bank) {
  domain_->use_registers(bank_);
  domain_->copy_registers(bank);
  return {flow_.split(lanes), *domain_, bank};
}

std::uint64_t Strand::hash_of(std::uint32_t reg, numeric::Scalar type, std::uint64_t salt) const {
  const RegisterFile& registers = domain_->plain().registers();
  const std::uint64_t step = base::mix(salt + 1) | 1;
  std::uint64_t hash = salt;
  for_each_lane(flow_.lanes(), [&](std::uint32_t lane) {
    hash = (hash * step) + (std::uint64_t{lane} << 32) + registers.number_at(reg, type, lane).bits + 1;
  });
  return base::mix(hash);
}

void Strand::note_poll(std::uint32_t block) {
  const Program& program = domain_->plain().program();
  for (const Operation& operation : program.stages[block].operations) {
    if (operation.address == nullptr || !operation.has_result()) continue;
    if (!program.waits.steers[operation.instruction->result]) continue;
    // An access that can meet another ends its block, so its registers are intact. Any other reads what never changes,
    // or an invocation's own array, whose stores are not watched: then no turn is taken for a repetition.
    if (program.code.spaces[operation.address->space].kind == ir::Space::Kind::local) {
      polls_ += base::mix(polls_ + 1);
    } else if (&operation == &program.stages[block].operations.back()) {
      const std::uint64_t place = hash_of(operation.operands[ir::index_operand], numeric::Scalar::u32, block);
      polls_ += hash_of(operation.result, operation.instruction->type, place);
    }
  }
}

Strand::Step Strand::end_turn(std::uint32_t block) {
  const Program& program = domain_->plain().program();
  Turn& last = turns_[block];
  Turn turn{polls_, polls_ - last.polls_before, hash_of(zero_register, numeric::Scalar::u32, 0)};
  const std::vector<ir::Move>& moves = program.code.blocks[block].edges[0].moves;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const Assignment& assignment = program.stages[block].assignments[0][i];
    if (program.waits.steers[moves[i].to]) turn.variables = hash_of(assignment.from, assignment.type, turn.variables);
  }
  const Turn before = std::exchange(last, turn);
  if (turn.polls == 0) return Step::inside;  // of an inner loop that only passes the time
  if (turn.polls != before.polls) return Step::onward;
  return turn.variables == before.variables ? Step::idle : Step::counting;
}

}  // namespace glparity::exec
