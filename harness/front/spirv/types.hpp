#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// The element of an array of any depth; any other type itself.
const Instruction& without_arrays(const Program& program, Id type);

/// An image, a sampler, or an array of them.
bool is_opaque(const Program& program, Id type);

/// A uniform or storage block, or an array of them.
bool is_block(const Program& program, Id type);

/// Of a scalar, a vector or a matrix. Throws Unsupported for the 8- and 16-bit types.
numeric::Scalar component_type(const Program& program, Id type);

/// The parts of a composite type: how many it has, and the type of one.
std::size_t part_count(const Program& program, Id type);
Id part_type(const Program& program, Id type, std::size_t index);

std::size_t scalar_count(const Program& program, Id type);

/// The type of something that is declared with `traits`. Throws Unsupported for one that has no place in memory.
shader::Type laid_out(const Program& program, Id type, const Traits& traits, shader::Layout layout);

/// The scalars of a constant, in the order of `for_each_scalar`.
std::vector<numeric::Number> numbers_of(const Program& program, Id constant);

/// True for a constant whose scalars all have this value.
bool is_constant_of(const Program& program, Id id, double value);

/// Writes a constant as a value of `type`.
void store_constant(const Program& program, Id constant, const shader::Type& type, std::span<std::byte> bytes);

}  // namespace glparity::spirv
