#include "harness/analysis/exact/exact_code.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/lower.hpp"
#include "harness/ir/simplify.hpp"
#include "references/evaluate.hpp"

namespace glparity::exact {

using ir::Block;
using ir::Input;
using ir::Instruction;
using ir::Space;
using shader::Type;

namespace {

using Kind = Instruction::Kind;

/// The array of a block that the kernel generator made, or null.
const Type* array_of(const shader::Resource& resource) {
  const bool generated =
      resource.kind == shader::Resource::Kind::storage_block && resource.name.starts_with("glparity_");
  return generated ? &resource.type.members.front().type : nullptr;
}

std::uint32_t words_of(const Space& space, const shader::Module& module) {
  if (space.kind == Space::Kind::table) return static_cast<std::uint32_t>(space.table.size());
  if (space.kind == Space::Kind::local) return static_cast<std::uint32_t>(space.type.size / 4);
  const Type* const array = space.kind == Space::Kind::resource ? array_of(module.resources[space.resource]) : nullptr;
  return array == nullptr ? 0 : static_cast<std::uint32_t>(array->stride / 4);
}

/// What an instruction gives in the first invocation, if that is an integer that needs no argument.
std::optional<std::uint64_t> known_result(const ExactCode& exact, const Instruction& instruction) {
  if (instruction.kind == Kind::space_words) return exact.space_words[instruction.space];
  if (instruction.kind == Kind::input) {
    const auto input = static_cast<Input>(instruction.variant);
    return input == Input::group_count || input == Input::local_size ? 1 : 0;
  }
  std::vector<numeric::Number> operands;
  for (const ir::Value operand : instruction.operands) {
    if (operand == ir::no_value) continue;
    const ir::ValueInfo& info = exact.code.values[operand];
    if (!info.constant || info.unset || numeric::is_float(info.type)) return std::nullopt;
    operands.push_back({info.type, *info.constant});
  }
  if (numeric::is_float(instruction.type)) return std::nullopt;
  if (instruction.kind == Kind::compute) return references::evaluate(instruction.op, instruction.type, operands).bits;
  if (instruction.kind == Kind::in_bounds) return operands[0].bits < operands[1].bits;
  if (instruction.kind == Kind::require && operands[1].bits != 0) return operands[0].bits;
  return std::nullopt;
}

void require_lone_invocation(const ExactCode& exact, const Instruction& instruction) {
  const bool accesses = instruction.kind == Kind::load || instruction.kind == Kind::store;
  if (accesses && exact.space_words[instruction.space] == 0) {
    throw Unsupported(fmt::format("`{}` has no value in real numbers; pass it as an argument",
                                  exact.code.spaces[instruction.space].name));
  }
  if (instruction.kind >= Kind::atomic && instruction.kind <= Kind::shuffle) {
    throw Unsupported(
        fmt::format("`{}` cannot be evaluated in real numbers", exact.code.sites[instruction.site].subject));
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
}

/// The instruction that makes a value, past the notes on its domain.
const Instruction* source_of(const ir::Code& code, ir::Value value) {
  for (const Block& block : code.blocks) {
    const auto found = std::ranges::find(block.instructions, value, &Instruction::result);
    if (found == block.instructions.end()) continue;
    return found->kind == Kind::require || found->kind == Kind::copy ? source_of(code, found->operands[0]) : &*found;
  }
  return nullptr;
}

}  // namespace

ExactCode::ExactCode(const shader::Module& module)
    : code(glsl::lower(module, {.images = std::vector<shader::ImageView>(module.resources.size())})) {
  ir::drop_notes(code, {Kind::use, Kind::narrow, Kind::either, Kind::pinned, Kind::assume});
  for (const Space& space : code.spaces) space_words.push_back(words_of(space, module));
  fold_addressing(*this);
  for (std::size_t i = 0; i < module.resources.size(); ++i) {
    const Type* const array = array_of(module.resources[i]);
    if (array == nullptr) continue;
    Port port{.resource = i, .stride = array->stride};
    for (std::uint32_t space = 0; space < code.spaces.size(); ++space) {
      if (code.spaces[space].kind == Space::Kind::resource && code.spaces[space].resource == i) port.space = space;
    }
    shader::for_each_scalar(array->element(), 0, 0, [&](const Type& scalar, std::uint64_t offset) {
      port.word = static_cast<std::uint32_t>(offset / 4);
      port.type = scalar.scalar;
      (module.resources[i].written ? results : arguments).push_back(port);
    });
  }
}

std::optional<references::Op> ExactCode::sole_operation() const {
  const auto is_at = [](const Instruction* access, Kind kind, const Port& port) {
    return access != nullptr && access->kind == kind && access->space == port.space && access->offset == port.word;
  };
  const Instruction* operation = nullptr;
  for (const Block& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (is_at(&instruction, Kind::store, results.front())) {
        operation = source_of(code, instruction.operands[ir::data_operand]);
      }
    }
  }
  if (operation == nullptr || operation->kind != Kind::compute) return std::nullopt;
  for (std::size_t i = 0; i < operation->operands.size() && operation->operands[i] != ir::no_value; ++i) {
    if (i >= arguments.size() || !is_at(source_of(code, operation->operands[i]), Kind::load, arguments[i])) {
      return std::nullopt;
    }
  }
  return operation->op;
}

}  // namespace glparity::exact
