#include "harness/ir/texture.hpp"
#include "harness/ir/channels.hpp"

#include <algorithm>

namespace glparity::ir {

using numeric::Scalar;
using references::Op;
using references::Term;
using references::Terms;

Texture::Texture(CodeBuilder& builder, const shader::ImageView& view, std::uint32_t space, Term enabled,
                 bool is_measured)
    : builder_(builder),
      view_(view),
      format_(*view.shape.format),
      spatial_(shader::spatial_axes(view.shape.dimension)),
      space_(space),
      enabled_(enabled),
      is_measured_(is_measured) {}

Term Texture::integer(std::int64_t value) const {
  return builder_.constant(numeric::Number::of(static_cast<std::int32_t>(value)));
}

Terms Texture::size(Term level) const {
  const std::array<std::uint32_t, 3> first = view_.shape.extent_at(view_.level.value_or(0));
  Terms extent;
  for (std::size_t axis = 0; axis < spatial_; ++axis) extent.push_back(max(integer(first[axis]) >> level, 1));
  if (shader::is_layered(view_.shape.dimension)) extent.push_back(integer(view_.shape.extent[spatial_]));
  return extent;
}

Terms Texture::declared_size(Term level) const {
  Terms extent = size(level);
  if (view_.shape.dimension == shader::ImageDimension::cube) extent.pop_back();
  if (view_.shape.dimension == shader::ImageDimension::cube_array) extent.back() = integer(view_.shape.extent[2] / 6);
  return extent;
}

Term Texture::contains(const Terms& position, Term level) const {
  const Terms extent = size(level);
  Term inside = builder_.truth(true);
  for (std::uint32_t axis = 0; axis < extent.size(); ++axis) {
    const Term at = convert(Scalar::u32, position[axis]);
    const Term length = convert(Scalar::u32, extent[axis]);
    inside = inside & (is_measured_ ? builder_.in_bounds(at, length, {space_, 1, axis}) : at < length);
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
  Term start = integer(static_cast<std::int64_t>(view_.shape.texels_before(view_.level.value_or(0))));
  for (std::uint32_t i = 1; i < view_.level_count(); ++i) {
    start = select(equals(level, i), integer(static_cast<std::int64_t>(view_.shape.texels_before(i))), start);
  }
  return convert(Scalar::u32, index + start);
}

Terms Texture::read(const Terms& position, Term level, Term enabled) const {
  const Term index = texel_index(position, level);
  Terms texel;
  // Accesses to the channels of a texel stand together, so that the executor makes one of them.
  const Term is_on = enabled_ & enabled;
  for (std::uint32_t channel = 0; channel < format_.channels; ++channel)
    texel.push_back(builder_.load(format_.host_scalar(), address_of(channel), index, is_on));
  for (std::uint32_t channel = 0; channel < format_.channels; ++channel) {
    texel[channel] = decode(format_, channel, texel[channel]);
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
  Terms codes;
  for (std::uint32_t channel = 0; channel < std::min<std::size_t>(format_.channels, texel.size()); ++channel)
    codes.push_back(encode(format_, channel, texel[channel]));
  for (std::uint32_t channel = 0; channel < codes.size(); ++channel)
    builder_.store(address_of(channel), index, enabled, codes[channel]);
}

Term Texture::atomic(const Terms& position, Atomic atomic, Op op, Term data, Term expected) const {
  const Term index = texel_index(position, integer(0));
  return builder_.atomic({address_of(0), atomic, op}, index, enabled_ & contains(position, integer(0)), data, expected);
}

Terms Texture::fetch(const Terms& position, Term level) const {
  const Terms extent = size(level);
  Term inside = builder_.in_bounds(level, builder_.word(view_.level_count()));
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    // An element of an array of samplers that is not chosen may be smaller.
    inside =
        inside & builder_.in_bounds(select(enabled_, position[axis], integer(0)), convert(Scalar::u32, extent[axis]));
  }
  Terms texel = read(position, level, contains(position, level));
  for (Term& component : texel) component = builder_.require(component, inside, {}, {});
  return texel;
}

}  // namespace glparity::ir
