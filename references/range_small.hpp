#pragma once

// Between the range of a value of a small type and that of its bits, as an unsigned integer: its code.

#include "references/range.hpp"

namespace glparity::references {

Range code_of(const Range& value, numeric::Scalar type);
Range from_code(const Range& code, numeric::Scalar type);

/// The code of a `type` that starts at that bit of a uint.
Range bits_in(const Range& word, std::uint32_t first_bit, numeric::Scalar type);

}  // namespace glparity::references
