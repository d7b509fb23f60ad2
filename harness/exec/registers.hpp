#pragma once

#include <cstdint>
#include <vector>

#include "harness/exec/program.hpp"

namespace glparity::exec {

struct Allocation {
  std::vector<std::uint32_t> register_of;  ///< by value
  std::vector<std::uint32_t> last_block;   ///< by value: the block at whose very end it dies, if there is one
  std::vector<Program::RegisterInfo> registers;
};

/// Gives each value a register, reusing the most recently freed, so that those in use stay in the cache.
///
/// Operations write whole chunks, so a register must be safe from them while any lane, even one that is waiting in a
/// later block, still needs it. Blocks run in their order, so a value's life is one interval, stretched over loops.
Allocation allocate_registers(const ir::Code& code);

}  // namespace glparity::exec
