#include "harness/front/spirv/addresses.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/accesses.hpp"
#include "harness/front/spirv/types.hpp"
#include "harness/front/spirv/values.hpp"

namespace glparity::spirv {

using numeric::Scalar;
using references::Term;
using references::Terms;
using shader::Resource;
using enum spv::Op;

namespace {

/// A block's variable, and one of its members.
using Holder = std::pair<Id, std::size_t>;

/// For a pointer to a whole member of a uniform block.
std::optional<Holder> holder_at(const Program& program, Id pointer) {
  const Instruction& chain = program[pointer];
  if (chain.op != OpAccessChain || chain.operands.size() != 2 || !program.places.contains(chain.operands[0]))
    return std::nullopt;
  const Id block = program.pointee(chain.operands[0]);
  if (program[block].op != OpTypeStruct || program.traits(block).has(spv::Decoration::BufferBlock)) return std::nullopt;
  return Holder{chain.operands[0], program.literal(chain.operands[1])};
}

bool may_be_address(const Program& program, Id type) {
  const Instruction& made = program[type];
  if (made.op == OpTypeVector) return made.operands[1] == 2 && component_type(program, type) == Scalar::u32;
  return program.is_reference(type) || (made.op == OpTypeInt && made.operands[0] == 64);
}

/// Follows the members that may be addresses through the code, without regard to its order.
class Flow {
 public:
  explicit Flow(const Program& program) : program_(program) {
    while (std::exchange(grew_, false)) {
      for (const auto& [id, function] : program.functions()) {
        for (const Instruction& instruction : function.body) follow(instruction, id);
      }
    }
  }

  /// Beside a member that is declared as a reference, an integer is only an offset.
  [[nodiscard]] std::set<Holder> holders_of(Id address) {
    std::set<Holder> holders = sources_[address];
    const auto is_integer = [this](const Holder& holder) {
      return !program_.is_reference(part_type(program_, program_.pointee(holder.first), holder.second));
    };
    if (!std::ranges::all_of(holders, is_integer)) {
      std::erase_if(holders, is_integer);
    } else if (holders.size() != 1) {
      throw Unsupported(
          "glparity follows a buffer reference only if it comes from one member of a uniform block or of the push "
          "constants");
    }
    return holders;
  }

 private:
  void pass(Id from, Id to) {
    if (const auto found = sources_.find(from); found != sources_.end() && from != to) {
      for (const Holder& holder : found->second) grew_ = sources_[to].insert(holder).second || grew_;
    }
  }

  void follow(const Instruction& instruction, Id function) {
    const std::span<const Id> operands = instruction.operands;
    switch (instruction.op) {
      case OpLoad:
        if (const auto holder = holder_at(program_, operands[0]); holder && may_be_address(program_, instruction.type))
          grew_ = sources_[instruction.result].insert(*holder).second || grew_;
        if (program_.is_logical(program_[operands[0]].type))
          pass(path_of(program_, operands[0]).root, instruction.result);
        return;
      case OpStore:
        if (program_.is_logical(program_[operands[0]].type)) pass(operands[1], path_of(program_, operands[0]).root);
        return;
      case OpReturnValue:
        return pass(operands[0], function);
      case OpFunctionCall:
        for (std::size_t i = 1; i < operands.size(); ++i) {
          const Id parameter = program_.functions().at(operands[0]).parameters[i - 1];
          pass(operands[i], parameter);
          if (program_.is_logical(program_[parameter].type)) pass(parameter, operands[i]);
        }
        return pass(operands[0], instruction.result);
      case OpAccessChain:
      case OpPtrAccessChain:
      case OpCompositeExtract:
      case OpISub:
        return pass(operands[0], instruction.result);
      case OpConvertUToPtr:
      case OpConvertPtrToU:
      case OpBitcast:
      case OpCopyObject:
      case OpIAdd:
      case OpIAddCarry:
      case OpSelect:
      case OpPhi:
      case OpCompositeConstruct:
        for (const Id operand : operands) pass(operand, instruction.result);
        return;
      default:
        return;
    }
  }

  const Program& program_;
  std::map<Id, std::set<Holder>> sources_;  ///< by value, variable or function
  bool grew_ = true;
};

/// With arithmetic on its address, a buffer is an array of what that points to.
shader::Type buffer_type(const Program& program, Id pointee, const std::string& name) {
  shader::Type type = as_decorated(program, pointee, {});
  const bool moves = std::ranges::any_of(program.instructions(), [&program](const Instruction& instruction) {
    return instruction.op == OpConvertUToPtr || instruction.op == OpPtrAccessChain ||
           (instruction.op == OpBitcast && program.is_reference(instruction.type));
  });
  if (type.kind == shader::Type::Kind::structure && (type.is_unsized() || !moves)) return type;
  if (type.kind == shader::Type::Kind::structure && type.members.size() == 1) type = shader::Type(type.members[0].type);
  return structure_type(name, {{name, 0, array_type(std::move(type), 0, shader::Layout::scalar)}},
                        shader::Layout::scalar);
}

}  // namespace

void reflect_addresses(Program& program, shader::Module& module) {
  const auto is_reference = [&program](const Instruction& type) {
    return type.op == OpTypePointer && program.is_reference(type.result);
  };
  if (std::ranges::none_of(program.instructions(), is_reference)) return;
  Flow flow(program);
  std::map<Holder, std::size_t> resources;
  const auto resource_for = [&](const Holder& holder, Id address) {
    const auto [known, is_new] = resources.try_emplace(holder, module.resources.size());
    if (!is_new) return known->second;
    const Id block = program.pointee(holder.first);
    const Id member = part_type(program, block, holder.second);
    const std::string& name = program.members(block)[holder.second].name;
    const std::size_t holding = program.places.at(holder.first).resource;
    module.resources[holding].uses[holder.second].is_address = true;
    shader::Type type = buffer_type(
        program, program.is_reference(member) ? program[member].operands[1] : program.pointee(address), name);
    const std::size_t members = type.members.size();
    module.resources.push_back({.name = name,
                                .instance = name,
                                .type = std::move(type),
                                .uses = std::vector<Resource::Use>(members),
                                .address_in = Resource::AddressHolder{holding, holder.second}});
    return known->second;
  };
  for (const Instruction& instruction : program.instructions()) {
    for (const Access& access : accesses_of(program, instruction)) {
      const Id address = path_of(program, access.pointer).root;
      if (!program.is_reference(program[address].type)) continue;
      std::vector<std::size_t>& referents = program.referents[address];
      referents.clear();
      for (const Holder& holder : flow.holders_of(address)) {
        Resource& resource = module.resources[referents.emplace_back(resource_for(holder, address))];
        resource.read = resource.read || access.read;
        resource.written = resource.written || access.written;
        for (Resource::Use& use : resource.uses) use = {resource.read, resource.written};
      }
      std::ranges::sort(referents);
    }
  }
}

std::optional<Terms> address_at(Values& values, Id pointer) {
  const std::optional<Holder> holder = holder_at(values.program, pointer);
  for (std::uint32_t i = 0; holder && i < values.module.resources.size(); ++i) {
    const std::optional<Resource::AddressHolder>& in = values.module.resources[i].address_in;
    if (!in || in->resource != values.program.places.at(holder->first).resource || in->member != holder->second)
      continue;
    // The upper word is the number of the resource, and the lower one a byte in it.
    const Id type = values.program.pointee(pointer);
    if (part_count(values.program, type) == 2) return Terms{values.builder.word(0), values.builder.word(i + 1)};
    return Terms{values.builder.constant({component_type(values.program, type), std::uint64_t{i + 1} << 32})};
  }
  return std::nullopt;
}

ir::Place referent_of(Values& values, Id address) {
  const std::vector<std::size_t>& referents = values.program.referents.at(address);
  const auto first = static_cast<std::uint32_t>(referents.front());
  const auto count = static_cast<std::uint32_t>(referents.back() - first + 1);
  const Id pointee = values.program.pointee(address);
  for (const std::size_t space : referents) values.note_coherence(space, pointee, {});
  const Term whole = values.scalar(address);
  const Term number = convert(Scalar::u32, whole >> 32) - (first + 1);
  const ir::Place place = ir::Place::in_spaces(values.builder, values.keep(as_decorated(values.program, pointee, {})),
                                               first, count, 0, values.module.resources[first].name);
  return (count == 1 ? place : place.space_element(number, count))
      .moved_by(convert(Scalar::u32, whole), number < count);
}

}  // namespace glparity::spirv
