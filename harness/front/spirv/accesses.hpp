#pragma once

#include <optional>
#include <vector>

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// What a pointer, or an image that was loaded through one, is part of.
struct Path {
  Id root = 0;  ///< a variable, a parameter, an address, or the way to a sampler in a structure
  std::optional<std::size_t> first_member;  ///< of the outermost structure on the way
  const Traits* declaration = nullptr;      ///< of the innermost member on the way, or else of the root
  bool has_variable_index = false;          ///< into an array
};

Path path_of(const Program& program, Id pointer);

struct Access {
  Id pointer = 0;
  bool read = false;
  bool written = false;
};

/// What an instruction does to variables; for a call, what it may do to its arguments.
std::vector<Access> accesses_of(const Program& program, const Instruction& instruction);

/// The next instruction picks components from what this one loads, and nothing else uses that.
bool is_only_shuffled(const Program& program, const Instruction& load);

/// True if every use of `value` after an OpStore of it is a use of that assignment's value, as in `a = (b = c) + d`.
/// Constants and parameters have other uses.
bool is_assignment_value(const Program& program, Id value);

/// It has an image or a sampler as its first operand, and reads, writes or measures that.
bool is_image_function(spv::Op op);
/// `texture` in any of its forms.
bool is_sample(spv::Op op);
/// It takes its level of detail from derivatives.
bool has_implicit_lod(spv::Op op);
bool is_derivative(spv::Op op);
bool is_atomic(spv::Op op);

}  // namespace glparity::spirv
