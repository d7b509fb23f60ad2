#include "harness/front/glsl/annotate.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "harness/base/errors.hpp"
#include "harness/front/glsl/front_end_text.hpp"
#include "harness/front/glsl/outline.hpp"
#include "harness/front/glsl/relaxed.hpp"
#include "harness/front/glsl/rewrite.hpp"
#include "harness/front/spirv/types.hpp"

namespace glparity::glsl {

using spirv::Id;
using spirv::Instruction;
using spirv::Program;
using spirv::Traits;
using enum spv::Op;

namespace {

bool is_made_by_glslang(const Program& program, const Instruction& instruction) {
  if (instruction.op != OpVariable || program.storage(instruction.result) != spv::StorageClass::Function) return false;
  const std::string& name = program.traits(instruction.result).name;
  return name.empty() || is_glslang_name(name);
}

/// All that the user declares, in an order that precisions do not change. They do change glslang's own variables, and
/// with them the ids.
std::vector<Traits*> declared_traits(Program& program) {
  std::vector<Traits*> all;
  for (const Instruction& instruction : program.instructions()) {
    const spv::Op op = instruction.op;
    if (op != OpTypeStruct && op != OpVariable && op != OpFunction && op != OpFunctionParameter) continue;
    if (is_made_by_glslang(program, instruction)) continue;
    all.push_back(&program.traits(instruction.result));
    for (Traits& member : program.members(instruction.result)) all.push_back(&member);
  }
  return all;
}

bool is_bool_type(std::string_view type) {
  return type == "bool" || type == "bvec2" || type == "bvec3" || type == "bvec4";
}

/// What the units say of a uniform, a block or a shared variable.
struct Declared {
  std::size_t position = 0;
  bool has_binding = false;
  shader::Layout layout = shader::Layout::std430;
};

class Declarations {
 public:
  Declarations() { add("uniform", loose_block, false).layout = shader::Layout::std140; }

  void read(const Outline& outline, bool is_vulkan) {
    std::map<std::string_view, std::string> packings{
        {"buffer", is_vulkan ? "std430" : ""}};  // the defaults, by storage
    for (const Declaration& declaration : outline.declarations()) {
      if (!declaration.is_global) continue;
      find_bools(outline, declaration);
      const std::string_view storage = outline.has_qualifier(declaration, "buffer") ? "buffer" : "uniform";
      if (!outline.has_qualifier(declaration, storage)) continue;
      const std::vector<std::string> ids = outline.layout_ids(declaration);
      std::string packing = std::ranges::count(ids, "push_constant") > 0 ? "std430" : packings[storage];
      bool has_binding = false;
      for (const std::string& id : ids) {
        if (id == "std140" || id == "std430" || id == "shared" || id == "packed" || id == "scalar") packing = id;
        has_binding = has_binding || id == "binding";
      }
      if (declaration.type.first == declaration.type.end) packings[storage] = packing;
      if (!declaration.members.empty() && outline.at(declaration.type.first) != "struct") {
        add(storage, declaration.type_name, has_binding).layout = packing == "scalar"   ? shader::Layout::scalar
                                                                  : packing == "std430" ? shader::Layout::std430
                                                                                        : shader::Layout::std140;
        continue;
      }
      for (const Declarator& declarator : declaration.declarators) {
        add("", outline.at(declarator.name), has_binding);
        if (is_bool_type(declaration.type_name)) bools_.emplace(loose_block, outline.at(declarator.name));
      }
    }
  }

  /// Null for a variable that is no resource.
  [[nodiscard]] const Declared* of(const Program& program, Id variable) const {
    const Traits& type = program.traits(without_arrays(program, program.pointee(variable)).result);
    const char* const storage = type.has(spv::Decoration::BufferBlock) ? "buffer" : "uniform";
    const auto found =
        resources_.find(is_block(program, program.pointee(variable)) ? Key{storage, type.name}
                                                                     : Key{"", program.traits(variable).name});
    return found == resources_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] bool is_bool(const std::string& structure, const std::string& member) const {
    return bools_.contains({structure, member});
  }

 private:
  using Key = std::pair<std::string, std::string>;

  Declared& add(std::string_view storage, std::string_view name, bool has_binding) {
    Declared& declared = resources_.try_emplace(Key(storage, name), Declared{resources_.size()}).first->second;
    declared.has_binding = declared.has_binding || has_binding;
    return declared;
  }

  void find_bools(const Outline& outline, const Declaration& structure) {
    for (const Declaration& member : structure.members) {
      if (!is_bool_type(member.type_name)) continue;
      for (const Declarator& declarator : member.declarators) {
        bools_.emplace(structure.type_name, outline.at(declarator.name));
      }
    }
  }

  std::map<Key, Declared> resources_;  ///< blocks by storage and name; the others by name alone
  std::set<Key> bools_;                ///< by structure or block, and member
};

}  // namespace

void mark_lowp(Program& program, Program& without_mediump) {
  const std::vector<Traits*> own = declared_traits(program);
  const std::vector<Traits*> others = declared_traits(without_mediump);
  if (!std::ranges::equal(own, others, {}, &Traits::name, &Traits::name)) {
    throw std::logic_error("precisions have changed what a kernel declares");
  }
  for (std::size_t i = 0; i < own.size(); ++i) {
    // Some builtin variables are mediump in any text.
    own[i]->is_lowp = others[i]->has(spv::Decoration::RelaxedPrecision) && !others[i]->name.starts_with("gl_");
  }
}

void mark_variables(Program& program) {
  const std::vector<Traits*> declared = declared_traits(program);
  for (const Instruction& instruction : program.instructions()) {
    if (is_made_by_glslang(program, instruction)) program.traits(instruction.result) = {.is_temporary = true};
  }
  for (Traits* traits : declared) {
    traits->is_nothing = names_nothing(traits->name);
    traits->is_mark = names_a_mark(traits->name);
    traits->name = std::string(original_name(traits->name));
    if (traits->name == local_size_stand_in) {
      traits->decorations[spv::Decoration::BuiltIn] = static_cast<std::uint32_t>(spv::BuiltIn::WorkgroupSize);
    }
  }
  for (const Instruction& instruction : program.instructions()) {
    const std::span<const std::uint32_t> operands = instruction.operands;
    if (instruction.op == OpStore && program.traits(operands[0]).is_temporary && program.is_constant(operands[1])) {
      // The sides of `?:` are stored at the end of their blocks; a constant array is stored just before it is indexed.
      const Instruction& next = *std::next(&instruction);
      program.traits(operands[0]).is_table = next.op == OpAccessChain && next.operands[0] == operands[0] &&
                                             program[program.pointee(operands[0])].op == OpTypeArray;
    }
    if (instruction.op != OpFunctionCall) continue;
    // The variable for an `out` argument is the parameter, as the user sees it.
    const std::vector<Id>& parameters = program.functions().at(operands[0]).parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      Traits& argument = program.traits(operands[i + 1]);
      if (!argument.is_temporary) continue;
      argument = program.traits(parameters[i]);
      argument.is_temporary = true;
    }
  }
}

void mark_resources(Program& program, const std::vector<std::string>& units) {
  Declarations declarations;
  for (const std::string& unit : units) declarations.read(Outline(unit), program.vulkan);
  for (const Id variable : program.variables) {
    const Declared* const declared = declarations.of(program, variable);
    if (declared == nullptr) continue;
    if (!declared->has_binding) program.traits(variable).decorations.erase(spv::Decoration::Binding);
    const Id type = program.pointee(variable);
    if (is_block(program, type)) program.traits(without_arrays(program, type).result).layout = declared->layout;
  }
  std::ranges::stable_sort(program.variables, {}, [&](Id variable) {
    const Declared* const declared = declarations.of(program, variable);
    return declared == nullptr ? SIZE_MAX : declared->position;
  });
  for (const Instruction& structure : program.instructions()) {
    if (structure.op != OpTypeStruct) continue;
    for (Traits& member : program.members(structure.result)) {
      // Only a structure with offsets is part of a block.
      member.is_bool = member.has(spv::Decoration::Offset) &&
                       declarations.is_bool(program.traits(structure.result).name, member.name);
    }
  }
}

}  // namespace glparity::glsl
