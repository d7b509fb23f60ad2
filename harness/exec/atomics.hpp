#pragma once

#include "harness/exec/storage.hpp"
#include "harness/ir/instruction.hpp"

namespace glparity::exec {

/// Updates memory lane after lane, and puts the old values into the lanes of `out`, unless that is null. With
/// `concurrent`, other threads use the same memory.
void run_atomics(std::byte* out, const ir::AtomicUpdate& update, const MemoryAccess& access, const Register& data,
                 const Register& expected, Chunks lanes, bool concurrent);

}  // namespace glparity::exec
