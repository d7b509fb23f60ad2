#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/front/spirv/program.hpp"
#include "harness/shader/module.hpp"

// What is particular to Vulkan GLSL.
namespace glparity::glsl {

/// The first thing in a preprocessed unit that no GL driver takes, as the unit spells it; empty if there is none.
std::string vulkan_feature(std::string_view unit);

/// False only if no preprocessing could make Vulkan GLSL of this text.
bool may_be_vulkan(std::string_view text);

/// Throws Unsupported for an extension of Vulkan GLSL whose meaning `cpu` lacks.
void refuse_unknown_meaning(std::string_view extension);

/// The specialisation constants of a kernel, with the values that `given` has for them, or else their defaults. A local
/// size that shares its id with a named constant is that constant. Throws InputError for a value of another type.
std::vector<shader::Constant> constants_of(const spirv::Program& program, const KernelSource& given);

/// The unit with plain constants of those values in place of its specialisation constants, and without the attributes
/// of control flow, which change no result. Every token stays on its line.
std::string specialised(std::string_view unit, const std::vector<shader::Constant>& constants);

}  // namespace glparity::glsl
