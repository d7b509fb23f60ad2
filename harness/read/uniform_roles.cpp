#include "harness/read/uniform_roles.hpp"

#include <algorithm>
#include <vector>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/lower.hpp"
#include "harness/ir/dependence.hpp"
#include "harness/ir/simplify.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::read {

using ir::Instruction;
using references::Op;

namespace {

/// Any image of the right kind will do.
ir::Code code_of(const shader::Module& module) {
  spirv::Specialization specialization;
  for (const shader::Resource& resource : module.resources) {
    shader::ImageShape& shape = specialization.images.emplace_back().shape;
    if (!runtime::is_image(resource)) continue;
    const numeric::Scalar texel = resource.type.scalar;
    shape.dimension = resource.dimension;
    shape.format = shader::find_image_format(texel == numeric::Scalar::f32   ? "rgba32f"
                                             : texel == numeric::Scalar::i32 ? "rgba32i"
                                                                             : "rgba32ui");
  }
  ir::Code code = spirv::lower(module, specialization);
  ir::drop_notes<ir::Require, ir::Use, ir::Narrow, ir::Either, ir::Pinned, ir::Assume>(code);
  return code;
}

class RoleFinder {
 public:
  explicit RoleFinder(ir::Code code) : code_(std::move(code)), definitions_(code_.values.size()) {}

  Roles find() && {
    for (const ir::Block& block : code_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.result != ir::no_value) definitions_[instruction.result] = &instruction;
        const bool compares = instruction.computes(Op::less) || instruction.computes(Op::less_equal);
        const bool scales = instruction.computes(Op::multiply) && !numeric::is_float(instruction.type);
        if (!compares && !scales) continue;
        const Role::Kind kind = compares ? Role::Kind::bound : Role::Kind::factor;
        note(kind, instruction.operands[0], instruction.operands[1]);
        note(kind, instruction.operands[1], instruction.operands[0]);
      }
    }
    find_loop_bounds();
    return std::move(roles_);
  }

 private:
  void find_loop_bounds() {
    const ir::Dependence dependence(code_, ir::Dependence::Through::local_memory);
    std::vector<ir::Dependence::Node> exits;
    for (const ir::Loop loop : ir::loops_of(code_))
      std::ranges::copy(dependence.exits(loop), std::back_inserter(exits));
    const std::vector<bool> is_cause = dependence.causes(std::move(exits));
    for (const Instruction* const load : definitions_) {
      if (load == nullptr || !load->is<ir::Load>() || !is_cause[load->result]) continue;
      const ir::Space& space = code_.spaces[load->address()->space];
      if (space.kind == ir::Space::Kind::resource && !code_.values[load->operands[ir::index_operand]].constant)
        roles_.loop_bounds.insert(space.resource);
    }
  }

  /// Looks through conversions, and through a margin as in `n - 1`.
  [[nodiscard]] const Instruction* origin_of(ir::Value value) const {
    const Instruction* const made = definitions_[value];
    if (made == nullptr) return nullptr;
    const bool shifts =
        (made->computes(Op::add) || made->computes(Op::subtract)) && code_.values[made->operands[1]].constant;
    return shifts || made->computes(Op::convert) || made->computes(Op::bitcast) ? origin_of(made->operands[0]) : made;
  }

  void note(Role::Kind kind, ir::Value id, ir::Value scalar) {
    const Instruction* const input = origin_of(id);
    const Instruction* const load = origin_of(scalar);
    if (input == nullptr || load == nullptr || !input->is<ir::ReadInput>() || !load->is<ir::Load>()) return;
    const ir::ReadInput& which = *input->get_if<ir::ReadInput>();
    const ir::Space& space = code_.spaces[load->address()->space];
    if (which.input != ir::Input::global_id || space.kind != ir::Space::Kind::resource ||
        code_.values[load->operands[ir::index_operand]].constant != 0)
      return;
    Role& role =
        roles_.scalars.try_emplace({space.resource, load->address()->offset}, Role{kind, which.axis}).first->second;
    if (role.kind == Role::Kind::factor && kind == Role::Kind::bound) role = {kind, which.axis};
  }

  ir::Code code_;
  std::vector<const Instruction*> definitions_;
  Roles roles_;
};

}  // namespace

Roles find_roles(const shader::Module& module) {
  try {
    return RoleFinder(code_of(module)).find();
  } catch (const Unsupported&) {
    return {};
  }
}

}  // namespace glparity::read
