#pragma once

#include <cstdint>

#include "harness/sweep/question.hpp"

/// What the code of a call with one 32-bit argument tells about all its inputs at once.
namespace glparity::sweeps {

/// The bits of the argument on which the allowed range of one component of the result can depend.
std::uint32_t needed_bits(const Subject& subject, std::uint32_t component);

/// Whether every NaN has the same allowed ranges as an argument, since nothing looks at its bits.
bool takes_nans_alike(const Subject& subject);

/// Whether the call is one highp product: of its argument, and a factor that does not depend on that.
bool is_proportional(const Subject& subject);

}  // namespace glparity::sweeps
