#pragma once

#include "harness/exec/storage.hpp"
#include "harness/ir/instruction.hpp"

namespace glparity::exec {

struct AtomicOrder {
  bool backwards = false;   ///< atomics take effect in the opposite order of the lanes
  bool concurrent = false;  ///< other threads use the same memory
};

/// Updates memory lane after lane, and puts the old values into the lanes of `out`, unless that is null.
void run_atomics(std::byte* out, const ir::AtomicUpdate& update, const MemoryAccess& access, const Register& data,
                 const Register& expected, Chunks lanes, AtomicOrder order);

}  // namespace glparity::exec
