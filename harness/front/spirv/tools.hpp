#pragma once

// All that glparity asks of SPIRV-Tools.

#include <cstdint>
#include <string>
#include <vector>

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

using Words = std::vector<std::uint32_t>;

/// The validator's first complaint about a module for Vulkan; empty if it has none.
std::string fault_in(const Words& words, bool with_scalar_layout = true);

/// A valid module without gaps in its ids, groups of decorations, and functions that no entry point reaches.
Words tidied(const Words& words);

/// A valid module with its specialisation constants as plain ones of their default values.
Words frozen(const Words& words);

/// "OpImageSparseFetch"; for an extended instruction, also its number.
std::string name_of(const Instruction& instruction);

/// A valid module as SPIR-V assembly.
std::string disassembled(const Words& words);

}  // namespace glparity::spirv
