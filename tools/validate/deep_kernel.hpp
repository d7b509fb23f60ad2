#pragma once

#include <cstdint>

#include "harness/model/case.hpp"
#include "harness/shader/target.hpp"

namespace glparity::validate {

/// A function case whose function has a loop of 100 to 600 turns, and no fault. One in eight has its own value in real
/// numbers as the reference. The same seed gives the same case on every machine.
model::Case deep_case(std::uint64_t seed, const shader::Language& language);

}  // namespace glparity::validate
