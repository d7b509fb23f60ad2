#pragma once

#include <cstddef>

#include "harness/shader/image.hpp"
#include "references/algebra.hpp"

// Between the values that a shader sees and the words that hold the channels of a texel.

namespace glparity::ir {

/// `value` on `cpu`; a driver may be off by `error`.
references::Term give_or_take(references::Term value, references::Second error);

bool is_normalized(const shader::ImageFormat& format);
/// The code of 1.0 in a normalised channel, or the highest value of an integer one.
double highest_code(const shader::ImageFormat& format, std::size_t channel);

references::Term encode(const shader::ImageFormat& format, std::size_t channel, references::Term value);
references::Term decode(const shader::ImageFormat& format, std::size_t channel, references::Term stored);

}  // namespace glparity::ir
