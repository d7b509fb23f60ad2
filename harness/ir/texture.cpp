#include "harness/ir/texture.hpp"

#include <algorithm>
#include <cmath>

namespace glparity::ir {

using numeric::Scalar;
using references::Op;
using references::Term;
using references::Terms;
using shader::ImageFormat;

namespace {

using Encoding = ImageFormat::Encoding;
using Filter = shader::SamplerState::Filter;
using Wrap = shader::SamplerState::Wrap;

/// Samplers hold positions within a texel, and between levels, to 8 bits.
constexpr double position_error = 0x1p-8;

Term give_or_take(Term value, references::Second error) {
  references::Algebra& algebra = *value.algebra;
  return algebra.either(value, algebra.either(value - error, value + error));
}

Term floor_to_int(Term x) { return convert(Scalar::i32, apply(Op::floor, x)); }

Term modulo(Term i, Term n) {
  const Term rest = i % n;
  return select(rest < 0, rest + n, rest);
}

/// The code of 1.0 in a normalised channel, or the highest value of an integer one.
double highest_code(const ImageFormat& format, std::size_t channel) {
  return std::exp2(format.bits[channel] - (format.host_scalar() == Scalar::i32 ? 1 : 0)) - 1;
}

bool is_normalized(const ImageFormat& format) {
  return format.encoding == Encoding::unorm || format.encoding == Encoding::snorm;
}

/// OpenGL 4.6, sections 2.3.4 and 2.3.5: either neighbour will do.
Term encode(const ImageFormat& format, std::size_t channel, Term value) {
  references::Algebra& algebra = *value.algebra;
  const double highest = highest_code(format, channel);
  const int bits = format.bits[channel];
  if (is_normalized(format)) {
    const Term scaled = clamp(value, format.encoding == Encoding::snorm ? -1 : 0, 1) * highest;
    const Term neighbours = algebra.either(apply(Op::floor, scaled), apply(Op::ceil, scaled));
    return convert(format.host_scalar(), algebra.either(apply(Op::round_even, scaled), neighbours));
  }
  if (bits == 32) return value;
  if (format.encoding != Encoding::floating) return clamp(value, -highest - 1, highest);
  if (bits == 16) return apply(Op::from_half, Scalar::f32, apply(Op::to_half, Scalar::u32, value));
  // The unsigned 11- and 10-bit floats are halves without their last bits.
  const double unit = std::exp2(15 - bits);
  const Term half = apply(Op::to_half, Scalar::u32, clamp(value, 0, 65536 - (32 * unit))) & 0x7fff;
  const Term below = half / unit * unit;
  return apply(Op::from_half, Scalar::f32, algebra.either(below, (half + (unit - 1)) / unit * unit));
}

}  // namespace

Texture::Texture(CodeBuilder& builder, const shader::ImageView& view, std::uint32_t space, Term enabled)
    : builder_(builder),
      view_(view),
      format_(*view.shape.format),
      spatial_(shader::spatial_axes(view.shape.dimension)),
      space_(space),
      enabled_(enabled) {}

Term Texture::integer(std::int64_t value) const {
  return builder_.constant(numeric::Number::of(static_cast<std::int32_t>(value)));
}

Terms Texture::size(Term level) const {
  Terms extent;
  for (std::size_t axis = 0; axis < spatial_; ++axis)
    extent.push_back(max(integer(view_.shape.extent[axis]) >> level, 1));
  if (shader::is_layered(view_.shape.dimension)) extent.push_back(integer(view_.shape.extent[spatial_]));
  return extent;
}

Term Texture::contains(const Terms& position, Term level) const {
  const Terms extent = size(level);
  Term inside = builder_.truth(true);
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    inside = inside & (convert(Scalar::u32, position[axis]) < convert(Scalar::u32, extent[axis]));
  }
  return inside;
}

Address Texture::address_of(std::uint32_t channel) const {
  const std::uint32_t bytes = size_of(format_.host_scalar());
  return {space_, format_.channels * bytes, std::uint64_t{channel} * bytes};
}

Term Texture::texel_index(const Terms& position, Term level) const {
  const Terms extent = size(level);
  Term index = position[extent.size() - 1];
  for (std::size_t axis = extent.size() - 1; axis-- > 0;) index = (index * extent[axis]) + position[axis];
  Term start = integer(0);
  for (std::uint32_t i = 1; i < view_.shape.levels; ++i) {
    start = select(equals(level, i), integer(static_cast<std::int64_t>(view_.shape.texels_before(i))), start);
  }
  return convert(Scalar::u32, index + start);
}

Terms Texture::read(const Terms& position, Term level, Term enabled) const {
  const Term index = texel_index(position, level);
  Terms texel;
  for (std::uint32_t channel = 0; channel < format_.channels; ++channel) {
    const Term stored = builder_.load(format_.host_scalar(), address_of(channel), index, enabled_ & enabled);
    texel.push_back(is_normalized(format_) ? max(convert(Scalar::f32, stored) / highest_code(format_, channel), -1)
                                           : stored);
  }
  while (texel.size() < 4) texel.push_back(texel[0].constant(texel.size() == 3 ? 1 : 0));
  return texel;
}

Terms Texture::load(const Terms& position) const {
  const Term inside = contains(position, integer(0));
  Terms texel = read(position, integer(0), inside);
  // Specifications and drivers differ on the alpha of a texel that does not exist.
  const Term alpha = builder_.either(texel[3].constant(format_.channels == 4 ? 0 : 1),
                                     texel[3].constant(format_.channels == 4 ? 1 : 0));
  texel[3] = select(inside, texel[3], alpha);
  return texel;
}

void Texture::store(const Terms& position, const Terms& texel) const {
  const Term index = texel_index(position, integer(0));
  const Term enabled = enabled_ & contains(position, integer(0));
  for (std::uint32_t channel = 0; channel < format_.channels; ++channel) {
    builder_.store(address_of(channel), index, enabled, encode(format_, channel, texel[channel]));
  }
}

Term Texture::atomic(const Terms& position, Atomic atomic, Op op, Term data, Term expected) const {
  const Term index = texel_index(position, integer(0));
  return builder_.atomic({address_of(0), atomic, op}, index, enabled_ & contains(position, integer(0)), data, expected);
}

Terms Texture::fetch(const Terms& position, Term level) const {
  const Terms extent = size(level);
  Term inside = builder_.in_bounds(level, builder_.word(view_.shape.levels));
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    // An element of an array of samplers that is not chosen may be smaller.
    inside =
        inside & builder_.in_bounds(select(enabled_, position[axis], integer(0)), convert(Scalar::u32, extent[axis]));
  }
  Terms texel = read(position, level, contains(position, level));
  for (Term& component : texel) component = builder_.require(component, inside, {}, {});
  return texel;
}

Terms Texture::read_wrapped(Terms position, Term level) const {
  const Terms extent = size(level);
  Term inside = builder_.truth(true);
  for (std::size_t axis = 0; axis < spatial_; ++axis) {
    Term& i = position[axis];
    const Term n = extent[axis];
    const Wrap wrap = view_.sampler.wrap[axis];
    if (wrap == Wrap::repeat) {
      i = modulo(i, n);
    } else if (wrap == Wrap::mirrored_repeat) {
      i = min(modulo(i, n * 2), (n * 2) - 1 - modulo(i, n * 2));
    } else {
      if (wrap == Wrap::clamp_to_border) inside = inside & (i >= 0) & (i < n);
      i = clamp(i, 0, n - 1);
    }
  }
  Terms texel = read(position, level, builder_.truth(true));
  for (std::size_t channel = 0; channel < format_.channels; ++channel) {
    Term border = texel[channel].constant(view_.sampler.border[channel]);
    // A driver may keep the border colour in the texture's format.
    if (is_normalized(format_) && builder_.constant_value(inside) != numeric::Number::of(true)) {
      const Term coded = convert(Scalar::f32, encode(format_, channel, border)) / highest_code(format_, channel);
      border = builder_.either(clamp(border, format_.encoding == Encoding::snorm ? -1 : 0, 1), coded);
    }
    texel[channel] = select(inside, texel[channel], border);
  }
  return texel;
}

Terms Texture::in_texels(const Terms& coordinates, Term level) const {
  const Terms extent = size(level);
  Terms position;
  for (std::size_t axis = 0; axis < spatial_; ++axis) {
    position.push_back(give_or_take(coordinates[axis] * convert(Scalar::f32, extent[axis]), position_error));
  }
  if (extent.size() > spatial_) {
    position.push_back(clamp(convert(Scalar::i32, apply(Op::round, coordinates[spatial_])), 0, extent.back() - 1));
  }
  return position;
}

Terms Texture::filter(Terms position, const Terms& offset, Term level, std::size_t axis) const {
  if (axis == spatial_) return read_wrapped(std::move(position), level);
  const Term u = position[axis];
  const Term shift = offset.empty() ? integer(0) : offset[axis];
  if (view_.sampler.filter == Filter::nearest ||
      (!numeric::is_float(format_.host_scalar()) && !is_normalized(format_))) {
    position[axis] = floor_to_int(u) + shift;
    return filter(position, offset, level, axis + 1);
  }
  // From the nearest texel towards one neighbour. The usual floor(u - 0.5) and its fraction would each be uncertain at
  // a texel's centre, where the result is not.
  const Term nearest = builder_.pinned(floor_to_int(u));
  const Term distance = u - (convert(Scalar::f32, nearest) + 0.5);
  position[axis] = nearest + shift;
  Terms texel = filter(position, offset, level, axis + 1);
  position[axis] = position[axis] + select(distance < 0, integer(-1), integer(1));
  const Terms neighbour = filter(position, offset, level, axis + 1);
  for (std::size_t i = 0; i < format_.channels; ++i) {
    texel[i] = texel[i] + (apply(Op::abs, distance) * (neighbour[i] - texel[i]));
  }
  return texel;
}

/// Samplers blend in little more than the precision of the format.
Term Texture::with_filter_error(Term value, std::size_t channel) const {
  if (is_normalized(format_)) return give_or_take(value, 2 / highest_code(format_, channel));
  if (format_.bits[channel] == 32) return value;
  return give_or_take(value, (apply(Op::abs, value) * 0x1p-9) + 0x1p-14);
}

Terms Texture::sample(const Terms& coordinates, Term lod, const Terms& offset) const {
  builder_.context().site.authority = references::Authority::policy;
  const auto at = [&](Term level) { return filter(in_texels(coordinates, level), offset, level, 0); };
  const double last = view_.shape.levels - 1;
  const bool blends_levels = view_.sampler.level_filter == Filter::linear && last > 0;
  const Term depth = clamp(lod, 0, last);
  Terms texel;
  if (blends_levels) {
    const Term first = builder_.pinned(floor_to_int(depth));
    const Term weight = give_or_take(depth - convert(Scalar::f32, first), position_error);
    texel = at(first);
    const Terms next = at(min(first + 1, last));
    for (std::size_t i = 0; i < format_.channels; ++i) texel[i] = texel[i] + (weight * (next[i] - texel[i]));
  } else {
    texel = at(last == 0 ? integer(0) : convert(Scalar::i32, apply(Op::round, give_or_take(depth, position_error))));
  }
  if (numeric::is_float(texel[0].type) && (blends_levels || view_.sampler.filter == Filter::linear)) {
    for (std::size_t i = 0; i < format_.channels; ++i) texel[i] = with_filter_error(texel[i], i);
  }
  return texel;
}

Terms Texture::gather(const Terms& coordinates, std::size_t component, const Terms& offset) const {
  builder_.context().site.authority = references::Authority::policy;
  Terms corner = in_texels(coordinates, integer(0));
  for (std::size_t axis = 0; axis < 2; ++axis) {
    corner[axis] = floor_to_int(corner[axis] - 0.5) + (offset.empty() ? integer(0) : offset[axis]);
  }
  Terms result;
  for (const auto& [right, up] : {std::pair{0, 1}, {1, 1}, {1, 0}, {0, 0}}) {
    Terms position = corner;
    position[0] = position[0] + right;
    position[1] = position[1] + up;
    result.push_back(read_wrapped(position, integer(0)).at(component));
  }
  return result;
}

}  // namespace glparity::ir
