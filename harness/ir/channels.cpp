#include "harness/ir/channels.hpp"

#include <cmath>
#include <limits>

namespace glparity::ir {

using numeric::Scalar;
using references::Op;
using references::Term;
using shader::ImageFormat;

namespace {

/// In codes. GL gives sRGB's conversions no bound, and drivers use tables and polynomials.
constexpr double srgb_error = 1;

bool is_srgb(const ImageFormat& format, std::size_t channel) {
  return format.content == ImageFormat::Content::srgb && channel < 3;
}

// OpenGL 4.6, sections 8.24 and 17.3.7.
Term from_srgb(Term x) {
  return select(x <= 0.04045, x / 12.92, apply(Op::pow, (max(x, 0) + 0.055) / 1.055, x.constant(2.4)));
}
Term to_srgb(Term x) {
  return select(x < 0.0031308, x * 12.92, (apply(Op::pow, max(x, 0.003), x.constant(1 / 2.4)) * 1.055) - 0.055);
}

}  // namespace

Term give_or_take(Term value, references::Second error) {
  references::Algebra& algebra = *value.algebra;
  return algebra.either(value, algebra.either(value - error, value + error));
}

bool is_normalized(const ImageFormat& format) {
  return format.encoding == ImageFormat::Encoding::unorm || format.encoding == ImageFormat::Encoding::snorm;
}

double highest_code(const ImageFormat& format, std::size_t channel) {
  return std::exp2(format.bits[channel] - (format.host_scalar() == Scalar::i32 ? 1 : 0)) - 1;
}

/// OpenGL 4.6, sections 2.3.4 and 2.3.5: either neighbour will do.
Term encode(const ImageFormat& format, std::size_t channel, Term value) {
  references::Algebra& algebra = *value.algebra;
  const double highest = highest_code(format, channel);
  const int bits = format.bits[channel];
  if (is_normalized(format)) {
    const Term unit = clamp(value, format.encoding == ImageFormat::Encoding::snorm ? -1 : 0, 1);
    const Term scaled = is_srgb(format, channel)
                            ? clamp(give_or_take(to_srgb(unit) * highest, srgb_error / 2), 0, highest)
                            : unit * highest;
    const Term neighbours = algebra.either(apply(Op::floor, scaled), apply(Op::ceil, scaled));
    return convert(format.host_scalar(), algebra.either(apply(Op::round_even, scaled), neighbours));
  }
  if (bits == 32) return value;
  if (format.encoding != ImageFormat::Encoding::floating) return clamp(value, -highest - 1, highest);
  if (bits == 16) return apply(Op::from_half, Scalar::f32, apply(Op::to_half, Scalar::u32, value));
  // The unsigned 11- and 10-bit floats are halves without their last bits.
  const double unit = std::exp2(15 - bits);
  const Term half = apply(Op::to_half, Scalar::u32, clamp(value, 0, 65536 - (32 * unit))) & 0x7fff;
  const Term below = half / unit * unit;
  const Term rounded = apply(Op::from_half, Scalar::f32, algebra.either(below, (half + (unit - 1)) / unit * unit));
  // Only finite values are clamped to the largest (OpenGL 4.6, 2.3.4.3).
  return select(value <= std::numeric_limits<float>::max(), rounded, value);
}

Term decode(const ImageFormat& format, std::size_t channel, Term stored) {
  if (!is_normalized(format)) return stored;
  const Term code = convert(Scalar::f32, stored);
  const double highest = highest_code(format, channel);
  if (format.encoding == ImageFormat::Encoding::snorm) return max(code / highest, -1);
  if (!is_srgb(format, channel)) return code / highest;
  const auto linear = [&](double shift) { return from_srgb((code + shift) / highest); };
  return code.algebra->either(linear(0), code.algebra->either(linear(-srgb_error), linear(srgb_error)));
}

}  // namespace glparity::ir
