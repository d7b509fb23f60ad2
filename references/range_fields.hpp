#pragma once

#include <optional>

#include "references/accuracy.hpp"

/// Words whose parts have ranges of their own. As one interval, a packed colour would hide its low bytes.
namespace glparity::references {

/// All values of an integer type or bool.
Range type_range(numeric::Scalar type);

/// An integer range whose bounds are numbers, also if it was the bits of a float.
Range as_integer(const Range& x, numeric::Scalar type);
Range bitcast_range(const Range& x, numeric::Scalar from, numeric::Scalar to);

/// The same bits in another integer type. Anything if they wrap round between the bounds.
Range wrapped(Range x, numeric::Scalar type);

/// The result of packing fields with `|`, `^` or `+`, or of picking them with `>>` or `&`, if that is what `call` does.
std::optional<Range> field_operation(const RangeCall& call);

/// Gives `joined` a range for each field, if one operand has them and the other can.
void join_fields(const Range& a, const Range& b, numeric::Scalar type, Range& joined);

}  // namespace glparity::references
