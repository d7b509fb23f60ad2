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

/// A structure with something opaque in it at any depth, or an array of them.
bool holds_opaque(const Program& program, Id type);

/// It has a part that is not opaque. Only those parts are in its `laid_out` type.
bool holds_data(const Program& program, Id type);

/// The place of a structure's member among those that hold data.
std::size_t data_index(const Program& program, Id structure, std::size_t member);

/// A uniform or storage block, or an array of them.
bool is_block(const Program& program, Id type);

/// Of a scalar, a vector or a matrix. An address is a uint64_t. Throws Unsupported for the small types outside Vulkan.
numeric::Scalar component_type(const Program& program, Id type);

/// The parts of a composite type: how many it has, and the type of one.
std::size_t part_count(const Program& program, Id type);
Id part_type(const Program& program, Id type, std::size_t index);

std::size_t scalar_count(const Program& program, Id type);

/// The type of something that is declared with `traits`. Throws Unsupported for one that has no place in memory.
shader::Type laid_out(const Program& program, Id type, const Traits& traits, shader::Layout layout);

/// The same for a block, or a part of one, by the offsets and strides that it states.
shader::Type as_decorated(const Program& program, Id type, const Traits& traits);

/// The same where only one invocation or work group sees it: each small scalar has a word, as the type that holds it.
shader::Type held_type(const Program& program, Id type, const Traits& traits);

/// The type of each scalar of a value.
std::vector<numeric::Scalar> scalar_types(const Program& program, Id type);

/// The scalars of a constant, in the order of `for_each_scalar`, and in the types that hold them.
std::vector<numeric::Number> numbers_of(const Program& program, Id constant);

/// True for a constant whose scalars all have this value.
bool is_constant_of(const Program& program, Id id, double value);

/// Writes a constant as a value of `type`.
void store_constant(const Program& program, Id constant, const shader::Type& type, std::span<std::byte> bytes);

}  // namespace glparity::spirv
