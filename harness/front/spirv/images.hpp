#pragma once

#include <functional>

#include "harness/front/spirv/values.hpp"
#include "harness/ir/texture.hpp"

namespace glparity::spirv {

/// The result of `function` on the texture that `image` stands for, which may be an element of an array of them.
references::Terms on_image(Values& values, const Instruction& instruction, Id image,
                           const std::function<references::Terms(const ir::Texture&)>& function);

/// Coordinates or a level, whose integers are signed whatever their type says.
references::Terms coordinates_in(Values& values, Id id);

/// Lowers an image or texture function. False for any other instruction.
bool lower_image(Values& values, const Instruction& instruction);

}  // namespace glparity::spirv
