#pragma once

#include <cstdint>
#include <optional>

#include "harness/numeric/scalar.hpp"
#include "references/range.hpp"

namespace glparity::ranges {

/// What the inputs of a run on ranges stand for.
enum class Inputs : std::uint8_t {
  as_stored,   ///< the bits that every backend gets
  as_written,  ///< also the numbers that were rounded to those bits, from which a reference may have been computed
};

/// The numbers for which a float literal may stand. Nothing if it is exact, as 0.375 is and 0.1 is not.
std::optional<references::Range> literal_as_written(numeric::Number literal);

/// What a compiler may make of a double literal: GLSL promises doubles only single precision, and NVIDIA reads some as
/// their neighbour. Nothing for a whole number, or for one that a float holds.
std::optional<references::Range> double_literal_as_read(numeric::Number literal);

}  // namespace glparity::ranges
