#pragma once

#include <set>

#include "harness/ir/code.hpp"

namespace glparity::findings {

/// The plain loads that may race with atomics, because they only guess for an `atomicCompSwap` on the same memory which
/// a loop repeats until the guess was right. One that can reach an output without passing that test is not among them.
std::set<const ir::Instruction*> find_retry_reads(const ir::Code& code);

}  // namespace glparity::findings
