#include "harness/analysis/exact/exact_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/lower.hpp"
#include "harness/ir/simplify.hpp"
#include "harness/ir/verify.hpp"
#include "references/evaluate.hpp"

namespace glparity::exact {

using ir::Block;
using ir::Input;
using ir::Instruction;
using ir::Space;
using shader::Type;

namespace {

const Type& array_of(const shader::Resource& resource) { return resource.type.members.front().type; }

ir::Code lowered(const runtime::Launch& launch) {
  spirv::Specialization specialization;
  for (const runtime::Binding& binding : launch.bindings) specialization.images.push_back(binding.image);
  return spirv::lower(*launch.module, specialization);
}

void add_space(ExactCode& exact, const Space& space, const runtime::Job& job, std::span<const std::size_t> arrays) {
  std::vector<std::byte>& constants = exact.constants.emplace_back(space.table);
  std::uint64_t& size = exact.space_sizes.emplace_back();
  if (space.kind == Space::Kind::table || space.kind == Space::Kind::local) size = space.type.size;
  if (space.kind != Space::Kind::resource) return;
  const auto& launch = std::get<runtime::Launch>(job.steps.front());
  const shader::Resource& resource = launch.module->resources[space.resource];
  const std::optional<std::size_t> memory = launch.bindings[space.resource].memory;
  if (std::ranges::count(arrays, space.resource) != 0) {
    size = array_of(resource).stride;
  } else if (memory && !job.writes(*memory) && job.memories[*memory]->has_contents()) {
    std::ranges::copy(job.memories[*memory]->read(), std::back_inserter(constants));
    size = constants.size();
  }
}

/// What an instruction gives in the first invocation, if that is an integer that needs no argument.
std::optional<std::uint64_t> known_result(const ExactCode& exact, const Instruction& instruction) {
  if (const auto* size = instruction.get_if<ir::SpaceSize>()) return exact.space_sizes[size->space];
  if (const auto* read = instruction.get_if<ir::ReadInput>()) {
    return read->input == Input::group_count || read->input == Input::local_size ? 1 : 0;
  }
  std::vector<numeric::Number> operands;
  for (const ir::Value operand : instruction.operands) {
    if (operand == ir::no_value) continue;
    const ir::ValueInfo& info = exact.code.values[operand];
    if (!info.constant || info.unset || numeric::is_float(info.type)) return std::nullopt;
    operands.push_back(info.number());
  }
  if (numeric::is_float(instruction.type)) return std::nullopt;
  if (const auto* compute = instruction.get_if<ir::Compute>())
    return references::evaluate(compute->op, instruction.type, operands).bits;
  if (instruction.is<ir::InBounds>()) return operands[0].bits < operands[1].bits;
  if (instruction.is<ir::Require>() && operands[1].bits != 0) return operands[0].bits;
  return std::nullopt;
}

void require_lone_invocation(const ExactCode& exact, const Instruction& instruction) {
  const bool accesses = instruction.is<ir::Load, ir::Store>();
  if (accesses && exact.space_sizes[instruction.address()->space] == 0) {
    throw Unsupported(
        fmt::format("`{}` has no value in real numbers, as it is written, shared or empty; pass it as an argument",
                    exact.code.spaces[instruction.address()->space].name));
  }
  if (instruction.is<ir::AtomicUpdate, ir::Barrier, ir::SubgroupBarrier, ir::Fence, ir::Ballot, ir::Shuffle>()) {
    throw Unsupported(
        fmt::format("`{}` cannot be evaluated in real numbers", exact.code.sites[instruction.site].subject.name));
  }
}

void fold_addressing(ExactCode& exact) {
  for (Block& block : exact.code.blocks) {
    std::erase_if(block.instructions, [&](Instruction& instruction) {
      require_lone_invocation(exact, instruction);
      const std::optional<std::uint64_t> known = known_result(exact, instruction);
      if (known) exact.code.values[instruction.result].constant = known;
      return known.has_value();
    });
  }
  ir::verify(exact.code);
}

/// The instruction that makes a value, past the notes on its domain.
const Instruction* source_of(const ir::Code& code, ir::Value value) {
  for (const Block& block : code.blocks) {
    const auto found = std::ranges::find(block.instructions, value, &Instruction::result);
    if (found == block.instructions.end()) continue;
    return found->is<ir::Require, ir::Copy>() ? source_of(code, found->operands[0]) : &*found;
  }
  return nullptr;
}

}  // namespace

ExactCode::ExactCode(const runtime::Job& job, std::span<const std::size_t> arrays)
    : code(lowered(std::get<runtime::Launch>(job.steps.front()))) {
  const shader::Module& module = *std::get<runtime::Launch>(job.steps.front()).module;
  ir::drop_notes<ir::Use, ir::Narrow, ir::Either, ir::Pinned, ir::Assume>(code);
  for (const Space& space : code.spaces) add_space(*this, space, job, arrays);
  fold_addressing(*this);
  for (const std::size_t i : arrays) {
    const Type& array = array_of(module.resources[i]);
    Port port{.resource = i, .stride = array.stride};
    for (std::uint32_t space = 0; space < code.spaces.size(); ++space) {
      if (code.spaces[space].kind == Space::Kind::resource && code.spaces[space].resource == i) port.space = space;
    }
    shader::for_each_scalar(array.element(), 0, 0, [&](const Type& scalar, std::uint64_t offset) {
      port.offset = offset;
      port.type = scalar.scalar;
      (module.resources[i].written ? results : arguments).push_back(port);
    });
  }
}

std::optional<references::Op> ExactCode::sole_operation() const {
  const auto is_at = [](const ir::Address& address, const Port& port) {
    return address.space == port.space && address.offset == port.offset;
  };
  const Instruction* operation = nullptr;
  for (const Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.is<ir::Store>() && is_at(*instruction.address(), results.front())) {
        operation = source_of(code, instruction.operands[ir::data_operand]);
      }
    }
  }
  if (operation == nullptr || !operation->is<ir::Compute>()) return std::nullopt;
  for (std::size_t i = 0; i < operation->operands.size() && operation->operands[i] != ir::no_value; ++i) {
    const Instruction* const load = source_of(code, operation->operands[i]);
    if (i >= arguments.size() || load == nullptr || !load->is<ir::Load>() || !is_at(*load->address(), arguments[i])) {
      return std::nullopt;
    }
  }
  return operation->get_if<ir::Compute>()->op;
}

}  // namespace glparity::exact
