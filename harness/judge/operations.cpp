#include "harness/judge/operations.hpp"

#include <algorithm>
#include <utility>

#include "harness/exec/program.hpp"

namespace glparity::judge {

bool any_float_operation(const runtime::Job& job, const std::function<bool(const ir::Compute&)>& is_such) {
  const auto is_one = [&](const ir::Instruction& instruction) {
    const auto* const compute = instruction.get_if<ir::Compute>();
    return compute != nullptr && numeric::is_float(instruction.type) && is_such(*compute);
  };
  const shader::Module* previous = nullptr;
  return std::ranges::any_of(job.steps, [&](const runtime::Step& step) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    if (launch == nullptr || std::exchange(previous, launch->module.get()) == launch->module.get()) return false;
    const std::shared_ptr<const exec::Program> program = exec::program_for(*launch, exec::Purpose::findings, {});
    return std::ranges::any_of(program->code.blocks,
                               [&](const ir::Block& block) { return std::ranges::any_of(block.instructions, is_one); });
  });
}

}  // namespace glparity::judge
