#pragma once

#include <string_view>

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// The part of `verify` that looks at one instruction alone, whose values must exist. Empty if it is well typed.
std::string_view broken_type_rule(const Code& code, const Instruction& instruction);

}  // namespace glparity::ir
