#pragma once

#include "harness/ir/code.hpp"

namespace glparity::ir {

/// Throws std::logic_error, which names the instruction, if the code breaks one of the rules that the executor relies
/// on. The builder and every pass end with it; its time is about linear in the size of the code.
///
/// - Order. Edges lead forwards, except the only edge of a loop's last block, which leads to its first. So a loop is a
///   run of blocks. It is entered only at its first, which is not block 0.
/// - SSA. A value is a constant, or is made by one instruction, or by a move on each edge into one block. The edge
///   back to a loop's start may leave a value as it is.
/// - Dominance. Every way to a use of a value passes the place where it is made.
/// - Loop exits. A value that is made in a loop leaves it only through a move: lanes leave at different turns, and
///   later turns overwrite its register.
/// - Types. Each instruction has the operands and the result that its action calls for; for `Compute`, those of the
///   operation's row. Memory holds no bools, accesses are aligned to 4 bytes, and nothing writes a table.
///
/// Blocks that no edge reaches are ignored.
void verify(const Code& code);

}  // namespace glparity::ir
