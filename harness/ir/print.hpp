#pragma once

#include <cstddef>
#include <string>

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// The code as text, for people and tests. It also prints code that `verify` refuses.
///
///     @0 = resource `data`
///     b0:
///       %0 = uint input global_id.x
///       %1 = float load @0[%0 * 4 + 16]
///       %2 = bool less %1, 0.5f  // line 7 `<`
///       branch %2, b1, b2(%3 = %1)
///
/// Values are numbered in the order in which they are made, and constants are spelt out.
std::string print(const Code& code);

/// One line of that: an instruction of a block, or with the index after the last one, the block's branch.
std::string print_line(const Code& code, std::size_t block, std::size_t index);

}  // namespace glparity::ir
