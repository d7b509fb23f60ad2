#include "harness/ir/sampler.hpp"

#include <span>
#include <tuple>
#include <utility>

#include "harness/ir/channels.hpp"
#include "harness/ir/cube.hpp"

namespace glparity::ir {

using numeric::Scalar;
using references::Op;
using references::Term;
using references::Terms;
using shader::SamplerState;

namespace {

/// Samplers hold positions within a texel, and between levels, to 8 bits.
constexpr double position_error = 0x1p-8;
/// In levels. llvmpipe's logarithm is linear between powers of two, and so up to 0.086 low.
constexpr double lod_error = 0.125;
/// A driver may also take the differences of a cube's coordinates after it has projected them.
constexpr double cube_lod_error = 0.5;

Term floor_to_int(Term x) { return convert(Scalar::i32, apply(Op::floor, x)); }

Term modulo(Term i, Term n) {
  const Term rest = i % n;
  return select(rest < 0, rest + n, rest);
}

/// sRGB is decoded first, and blended with the precision that its dark codes need.
bool blends_codes(const shader::ImageFormat& format, std::size_t channel) {
  return is_normalized(format) && (format.content != shader::ImageFormat::Content::srgb || channel == 3);
}

Term holds(SamplerState::Compare relation, Term reference, Term depth) {
  using enum SamplerState::Compare;
  if (relation == always || relation == never)
    return reference.algebra->constant(numeric::Number::of(relation == always));
  if (relation == equal) return equals(reference, depth);
  if (relation == not_equal) return differs(reference, depth);
  if (relation == less || relation == less_equal) return relation == less ? reference < depth : reference <= depth;
  return relation == greater ? reference > depth : reference >= depth;
}

}  // namespace

Sampler::Sampler(const Texture& texture, const Terms& coordinates, Terms offset, std::optional<Term> reference)
    : texture_(texture),
      builder_(texture.builder()),
      view_(texture.view()),
      format_(*view_.shape.format),
      spatial_(shader::spatial_axes(view_.shape.dimension)),
      coordinates_(coordinates),
      offset_(std::move(offset)),
      reference_(reference) {
  builder_.context().site.authority = references::Authority::policy;
  const shader::ImageDimension dimension = view_.shape.dimension;
  if (reference_ && is_normalized(format_))
    reference_ = give_or_take(clamp(*reference_, 0, 1), 1 / highest_code(format_, 0));
  if (shader::is_cube(dimension)) {
    // Across an edge the faces agree, so it does not matter on which of them a direction falls.
    face_ = layer_ = builder_.pinned(face_of(coordinates));
    on_face_ = onto_face(*face_, coordinates);
    const Term major = builder_.require(
        on_face_[2], on_face_[2] > 0, {references::Hazard::Kind::domain, "for a direction of length 0"}, {on_face_[2]});
    for (std::size_t axis = 0; axis < 2; ++axis) coordinates_[axis] = ((on_face_[axis] / major) + 1) * 0.5;
  }
  if (!shader::is_layered(dimension) || dimension == shader::ImageDimension::cube) return;
  const Term last = texture_.declared_size(texture_.integer(0)).back() - 1;
  const Term layer = clamp(convert(Scalar::i32, apply(Op::round, coordinates[axes()])), 0, last);
  layer_ = face_ ? (layer * 6) + *face_ : layer;
}

Terms Sampler::read_wrapped(Terms position, Term level) const {
  const Terms extent = texture_.size(level);
  Term inside = builder_.truth(true);
  for (std::size_t axis = 0; axis < spatial_; ++axis) {
    Term& i = position[axis];
    const Term n = extent[axis];
    const SamplerState::Wrap wrap = view_.sampler.wrap[axis];
    if (wrap == SamplerState::Wrap::repeat) {
      i = modulo(i, n);
    } else if (wrap == SamplerState::Wrap::mirrored_repeat) {
      i = min(modulo(i, n * 2), (n * 2) - 1 - modulo(i, n * 2));
    } else {
      if (wrap == SamplerState::Wrap::clamp_to_border) inside = inside & (i >= 0) & (i < n);
      i = clamp(i, 0, n - 1);
    }
  }
  Terms texel = texture_.read(position, level, builder_.truth(true));
  for (std::size_t channel = 0; channel < format_.channels; ++channel) {
    Term border = texel[channel].constant(view_.sampler.border[channel]);
    // A driver may keep the border colour in the texture's format.
    if (is_normalized(format_) && builder_.constant_value(inside) != numeric::Number::of(true)) {
      const Term coded = decode(format_, channel, encode(format_, channel, border));
      border =
          builder_.either(clamp(border, format_.encoding == shader::ImageFormat::Encoding::snorm ? -1 : 0, 1), coded);
    }
    texel[channel] = select(inside, texel[channel], border);
  }
  return compared(std::move(texel));
}

/// OpenGL 4.6, section 8.13.1: beyond a corner lies the mean of its three texels, or anything else between them.
Terms Sampler::read_seamless(const Terms& position, Term level) const {
  const Term size = texture_.size(level).front();
  const Term x = clamp(position[0], -1, size);
  const Term y = clamp(position[1], -1, size);
  const Term inner_x = clamp(x, 0, size - 1);
  const Term inner_y = clamp(y, 0, size - 1);
  const auto read = [&](const Terms& at) { return compared(texture_.read(at, level, builder_.truth(true))); };
  const Terms beside = read(across_edge({x, inner_y, position[2]}, size));
  const Terms above = read(across_edge({inner_x, y, position[2]}, size));
  Terms texel = read({inner_x, inner_y, position[2]});
  const Term is_beside = (x < 0) | (x >= size);
  const Term is_above = (y < 0) | (y >= size);
  for (std::size_t i = 0; i < texel.size(); ++i) {
    const Term any = builder_.either(texel[i], builder_.either(beside[i], above[i]));
    const Term corner = numeric::is_float(any.type) ? builder_.either((texel[i] + beside[i] + above[i]) / 3, any) : any;
    texel[i] = select(is_beside, select(is_above, corner, beside[i]), above[i]);
  }
  return texel;
}

Terms Sampler::compared(Terms texel) const {
  if (!reference_) return texel;
  return {select(holds(view_.sampler.compare, *reference_, texel[0]), texel[0].constant(1), texel[0].constant(0))};
}

Terms Sampler::texel_at(const Terms& position, Term level) const {
  return face_ ? read_seamless(position, level) : read_wrapped(position, level);
}

Terms Sampler::in_texels(Term level) const {
  const Terms extent = texture_.size(level);
  const bool is_scaled = view_.shape.dimension != shader::ImageDimension::rectangle;
  Terms position;
  for (std::size_t axis = 0; axis < spatial_; ++axis) {
    position.push_back(give_or_take(
        is_scaled ? coordinates_[axis] * convert(Scalar::f32, extent[axis]) : coordinates_[axis], position_error));
  }
  if (layer_) position.push_back(*layer_);
  return position;
}

/// A linear filter goes from the nearest texel towards one neighbour. The usual floor(u - 0.5) and its fraction would
/// each be uncertain at a texel's centre, where the result is not.
Term Sampler::nearest_to(Term u) const { return builder_.pinned(floor_to_int(u)); }

Term Sampler::from_nearest(Term u) const { return u - (convert(Scalar::f32, nearest_to(u)) + 0.5); }

Terms Sampler::filter(Terms position, Term level, std::size_t axis, std::vector<Terms>& taps) const {
  if (axis == spatial_) return taps.emplace_back(texel_at(position, level));
  const Term u = position[axis];
  const Term shift = offset_.empty() ? texture_.integer(0) : offset_[axis];
  if (view_.sampler.filter == SamplerState::Filter::nearest ||
      (!numeric::is_float(format_.host_scalar()) && !is_normalized(format_))) {
    position[axis] = floor_to_int(u) + shift;
    return filter(position, level, axis + 1, taps);
  }
  const Term distance = from_nearest(u);
  position[axis] = nearest_to(u) + shift;
  Terms texel = filter(position, level, axis + 1, taps);
  position[axis] = position[axis] + select(distance < 0, texture_.integer(-1), texture_.integer(1));
  const Terms neighbour = filter(position, level, axis + 1, taps);
  for (std::size_t i = 0; i < format_.channels; ++i) {
    texel[i] = texel[i] + (apply(Op::abs, distance) * (neighbour[i] - texel[i]));
  }
  return texel;
}

/// NVIDIA's samplers round the weight of each texel, not only those along each axis. So the result may be off even
/// where the filtered image is flat, but not on a row or column of texels, where those are the same weights. Codes
/// of 8 bits have a larger error anyway.
Terms Sampler::sample_level(Term level) const {
  std::vector<Terms> taps;
  const Terms position = in_texels(level);
  Terms texel = filter(position, level, 0, taps);
  if (taps.size() <= 2 || reference_) return texel;
  const auto off = [&](std::size_t axis) { return apply(Op::abs, from_nearest(position[axis])); };
  const Term diagonal = spatial_ == 2 ? off(0) * off(1) : (off(0) * off(1)) + ((off(0) + off(1)) * off(2));
  const Term weight_error = min(diagonal * 2, position_error);

  for (std::size_t i = 0; i < format_.channels; ++i) {
    if (blends_codes(format_, i) && format_.bits[i] <= 8) continue;
    Term least = taps.front()[i];
    Term largest = least;
    for (const Terms& tap : std::span(taps).subspan(1))
      std::tie(least, largest) = std::pair(min(least, tap[i]), max(largest, tap[i]));
    texel[i] = give_or_take(texel[i], (largest - least) * weight_error);
  }
  return texel;
}

/// Samplers blend in little more than the precision of the format.
Term Sampler::with_filter_error(Term value, std::size_t channel) const {
  if (reference_) return give_or_take(value, position_error);
  if (blends_codes(format_, channel)) return give_or_take(value, 2 / highest_code(format_, channel));
  if (format_.bits[channel] == 32) return value;
  return give_or_take(value, (apply(Op::abs, value) * 0x1p-9) + 0x1p-14);
}

Terms Sampler::sample(Term lod) const {
  const double last = view_.level_count() - 1;
  const bool blends_levels = view_.sampler.level_filter == SamplerState::Filter::linear && last > 0;
  const Term depth = clamp(lod, 0, last);
  Terms texel;
  if (blends_levels) {
    const Term first = builder_.pinned(floor_to_int(depth));
    const Term weight = give_or_take(depth - convert(Scalar::f32, first), position_error);
    texel = sample_level(first);
    const Terms next = sample_level(min(first + 1, last));
    for (std::size_t i = 0; i < format_.channels; ++i) texel[i] = texel[i] + (weight * (next[i] - texel[i]));
  } else {
    texel = sample_level(last == 0 ? texture_.integer(0)
                                   : convert(Scalar::i32, apply(Op::round, give_or_take(depth, position_error))));
  }
  if (numeric::is_float(texel[0].type) && (blends_levels || view_.sampler.filter == SamplerState::Filter::linear)) {
    for (std::size_t i = 0; i < format_.channels; ++i) texel[i] = with_filter_error(texel[i], i);
  }
  return texel;
}

Terms Sampler::in_texels_per_pixel(const Terms& gradient) const {
  Terms change = gradient;
  if (face_) {
    change = onto_face(*face_, gradient);
    for (std::size_t axis = 0; axis < 2; ++axis)
      change[axis] = (change[axis] - (on_face_[axis] / on_face_[2] * change[2])) / on_face_[2] * 0.5;
  }
  change.resize(spatial_);
  const Terms extent = texture_.size(texture_.integer(0));
  for (std::size_t axis = 0; axis < spatial_; ++axis) change[axis] = change[axis] * convert(Scalar::f32, extent[axis]);
  return change;
}

/// OpenGL 4.6, section 8.14.1: the scale may be anything from the largest of its parts to their sum.
Sampler::Lod Sampler::lod_of(const Gradients& gradients) const {
  const Terms x = in_texels_per_pixel(gradients.along_x);
  const Terms y = in_texels_per_pixel(gradients.along_y);
  const Term zero = x[0].constant(0);
  Term x_squared = zero;
  Term y_squared = zero;
  Term largest = zero;
  Term sum = zero;
  for (std::size_t axis = 0; axis < spatial_; ++axis) {
    x_squared = x_squared + (x[axis] * x[axis]);
    y_squared = y_squared + (y[axis] * y[axis]);
    const Term part = max(apply(Op::abs, x[axis]), apply(Op::abs, y[axis]));
    largest = max(largest, part);
    sum = sum + part;
  }
  // No bias brings a scale this small back to level 0.
  const auto levels = [](Term scale) { return apply(Op::log2, max(scale, 0x1p-60)); };
  const double error = face_ ? cube_lod_error : lod_error;
  return {levels(max(x_squared, y_squared)) * 0.5, levels(largest) - error, levels(sum) + error};
}

Terms Sampler::sample(const Gradients& gradients, Term bias) const {
  const Lod lod = lod_of(gradients);
  const Term low = lod.low + bias;
  const Term high = lod.high + bias;
  Terms texel = sample(lod.ideal + bias);
  // Between levels the result is linear, so its extremes lie at the ends of the range and at the levels inside it.
  const Term first_inside = min(builder_.pinned(apply(Op::ceil, low)), high);
  const Term last_inside = max(builder_.pinned(apply(Op::floor, high)), low);
  for (const Term other : {low, high, first_inside, last_inside}) {
    const Terms there = sample(other);
    for (std::size_t i = 0; i < texel.size(); ++i) texel[i] = builder_.either(texel[i], there[i]);
  }
  return texel;
}

Terms Sampler::query_lod(const Gradients& gradients) const {
  const Lod lod = lod_of(gradients);
  const Term computed = builder_.either(lod.ideal, builder_.either(lod.low, lod.high));
  const Term level = clamp(computed, 0, view_.level_count() - 1);
  const bool blends = view_.sampler.level_filter == SamplerState::Filter::linear;
  return {blends ? level : builder_.either(apply(Op::round, level), level), computed};
}

Terms Sampler::gather(std::size_t component) const {
  Terms corner = in_texels(texture_.integer(0));
  for (std::size_t axis = 0; axis < 2; ++axis) {
    corner[axis] = floor_to_int(corner[axis] - 0.5) + (offset_.empty() ? texture_.integer(0) : offset_[axis]);
  }
  Terms result;
  for (const auto& [right, up] : {std::pair{0, 1}, {1, 1}, {1, 0}, {0, 0}}) {
    Terms position = corner;
    position[0] = position[0] + right;
    position[1] = position[1] + up;
    result.push_back(texel_at(position, texture_.integer(0)).at(component));
  }
  return result;
}

}  // namespace glparity::ir
