#include "harness/backends/gl/texture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "harness/backends/gl/limits.hpp"
#include "harness/backends/gl/texels.hpp"
#include "harness/base/errors.hpp"

namespace glparity::gl {

using shader::ImageDimension;
using shader::ImageFormat;
using shader::ImageShape;
using shader::SamplerState;

namespace {

using enum ImageFormat::Encoding;

GLenum target_of(ImageDimension dimension) {
  constexpr std::array<GLenum, 9> targets{GL_TEXTURE_1D,        GL_TEXTURE_2D,       GL_TEXTURE_3D,
                                          GL_TEXTURE_1D_ARRAY,  GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BUFFER,
                                          GL_TEXTURE_RECTANGLE, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY};
  return targets.at(static_cast<std::size_t>(dimension));
}

/// Spatial axes and layers together, as the calls that make and fill a texture count them.
std::uint32_t axes_of(ImageDimension dimension) {
  if (dimension == ImageDimension::cube) return 2;
  return shader::spatial_axes(dimension) + (shader::is_layered(dimension) ? 1 : 0);
}

std::array<GLsizei, 3> size_at(const ImageShape& shape, GLint level) {
  return std::bit_cast<std::array<GLsizei, 3>>(shape.extent_at(level));
}

void require_feature(const Context& context, std::string_view name, std::string_view purpose) {
  if (!context.has_es32_feature(name)) throw Unsupported(fmt::format("{} needs GL_EXT_{}", purpose, name));
}

void require_support(const Context& context, const ImageShape& shape) {
  const ImageFormat& format = *shape.format;
  const bool normalised = format.encoding == unorm || format.encoding == snorm;
  if (shape.dimension == ImageDimension::cube_array)
    require_feature(context, "texture_cube_map_array", "an array of cubes");
  if (context.es() && normalised && format.bits[0] == 16 && format.content == ImageFormat::Content::plain &&
      !context.has("GL_EXT_texture_norm16")) {
    throw Unsupported(fmt::format("the format {} needs GL_EXT_texture_norm16", format.name));
  }
  if (shape.dimension == ImageDimension::buffer) {
    require_feature(context, "texture_buffer", "a buffer texture");
    // OpenGL 4.6, table 8.18.
    if (format.encoding == snorm || format.bits[0] % 8 != 0) {
      throw Unsupported(fmt::format("GL has no buffer textures of the format {}", format.name));
    }
  }
  require_extent(shape);
}

/// Without this an integer texture is incomplete, and can be neither an image nor copied.
void disable_filtering(GLenum target) {
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void set_filters(GLuint sampler, const SamplerState& state, bool has_levels) {
  const bool linear = state.filter == SamplerState::Filter::linear;
  const GLint within = linear ? GL_LINEAR : GL_NEAREST;
  const GLint nearest_level = linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
  const GLint blended_levels = linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR;
  const GLint between = state.level_filter == SamplerState::Filter::linear ? blended_levels : nearest_level;
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, within);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, has_levels ? between : within);
}

void set_border(GLuint sampler, const std::array<float, 4>& border, const ImageFormat& format) {
  if (format.encoding != signed_integer && format.encoding != unsigned_integer) {
    return glSamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, border.data());
  }
  std::array<GLuint, 4> codes{};
  std::ranges::transform(border, codes.begin(), [&](float value) {
    return numeric::Number::from_double(format.host_scalar(), value).as<GLuint>();
  });
  glSamplerParameterIuiv(sampler, GL_TEXTURE_BORDER_COLOR, codes.data());
}

}  // namespace

Texture::Texture(const std::shared_ptr<Context>& context, const ImageShape& shape)
    : object_(context, Object::Kind::texture), shape_(shape), target_(target_of(shape.dimension)) {
  require_support(*context, shape);
  allocate();
  context->check(fmt::format("allocating an image of the format {}", shape.format->name));
}

Texture& Texture::of(runtime::Memory& memory, const ImageShape& shape, const std::shared_ptr<Context>& context) {
  auto* copy = dynamic_cast<Texture*>(memory.device_copy());
  if (copy == nullptr || copy->object_.context() != context || copy->shape_ != shape) {
    if (memory.size() != shape.host_type().size) throw std::invalid_argument("an image's shape must fit its memory");
    auto made = std::make_unique<Texture>(context, shape);
    copy = made.get();
    memory.attach(std::move(made));
  }
  if (memory.device_is_stale()) {
    copy->upload(memory.read());
    memory.mark_uploaded();
  }
  return *copy;
}

/// On a unit of its own, so that the samplers of a launch stay bound while its next texture is filled.
void Texture::select() const {
  glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(query_limit(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)) - 1);
  glBindTexture(target_, object_.name());
}

std::vector<GLenum> Texture::faces() const {
  if (target_ != GL_TEXTURE_CUBE_MAP) return {target_};
  std::vector<GLenum> all(6);
  std::iota(all.begin(), all.end(), GL_TEXTURE_CUBE_MAP_POSITIVE_X);
  return all;
}

void Texture::allocate() {
  const GLenum internal = texel_format(*shape_.format).internal;
  const auto [width, height, depth] = size_at(shape_, 0);
  const auto levels = static_cast<GLsizei>(shape_.levels);
  select();
  if (target_ == GL_TEXTURE_BUFFER) {
    const std::size_t size = width * driver::texel_bytes(*shape_.format);
    storage_.emplace(object_.context(), size);
    return glTexBufferRange(target_, internal, storage_->name(), GuardedBuffer::guard_bytes,
                            static_cast<GLsizeiptr>(size));
  }
  const std::uint32_t axes = axes_of(shape_.dimension);
  if (axes == 1) glTexStorage1D(target_, levels, internal, width);
  if (axes == 2) glTexStorage2D(target_, levels, internal, width, height);
  if (axes == 3) glTexStorage3D(target_, levels, internal, width, height, depth);
  disable_filtering(target_);
}

void Texture::upload(std::span<const std::byte> host) {
  const std::vector<std::byte> packed = driver::pack_texels(*shape_.format, host);
  if (storage_) return storage_->write(0, packed);
  const auto [internal, channels, type] = texel_format(*shape_.format);
  const std::uint32_t axes = axes_of(shape_.dimension);
  select();
  for (GLint level = 0; level < static_cast<GLint>(shape_.levels); ++level) {
    const std::byte* texels = &packed[shape_.texels_before(level) * driver::texel_bytes(*shape_.format)];
    const auto [width, height, depth] = size_at(shape_, level);
    if (axes == 1) glTexSubImage1D(target_, level, 0, width, channels, type, texels);
    if (axes == 3) glTexSubImage3D(target_, level, 0, 0, 0, width, height, depth, channels, type, texels);
    for (const GLenum face : axes == 2 ? faces() : std::vector<GLenum>{}) {
      glTexSubImage2D(face, level, 0, 0, width, height, channels, type, texels);
      texels += driver::texel_bytes(*shape_.format) * width * height;
    }
  }
}

void Texture::attach(GLuint location, std::uint32_t level) const {
  require_feature(*object_.context(), "copy_image", "reading an image back");
  glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + location, target_, object_.name(),
                         static_cast<GLint>(level));
}

std::unique_ptr<Texture> Texture::copy_of_level(std::uint32_t level) const {
  require_feature(*object_.context(), "copy_image", "sampling one level");
  auto copy = std::make_unique<Texture>(object_.context(),
                                        ImageShape{shape_.format, shape_.dimension, shape_.extent_at(level)});
  auto [width, height, depth] = size_at(shape_, static_cast<GLint>(level));
  if (shape_.dimension == ImageDimension::d1_array) std::swap(height, depth);
  glCopyImageSubData(object_.name(), target_, static_cast<GLint>(level), 0, 0, 0, copy->object_.name(), target_, 0, 0,
                     0, 0, width, height, depth);
  return copy;
}

void Texture::bind_image(GLuint unit, const ImageFormat* format, std::uint32_t level, bool is_written) const {
  if (is_written && !storage_) require_feature(*object_.context(), "copy_image", "reading an image back");
  const bool layered = axes_of(shape_.dimension) == 3 || shader::is_layered(shape_.dimension);
  glBindImageTexture(unit, object_.name(), static_cast<GLint>(level), layered ? GL_TRUE : GL_FALSE, 0, GL_READ_WRITE,
                     texel_format(format != nullptr ? *format : *shape_.format).internal);
}

Object Texture::bind_sampler(GLuint unit, const SamplerState& state, bool is_shadow) const {
  const Context& context = *object_.context();
  const ImageFormat& format = *shape_.format;
  const bool filtered = state.filter == SamplerState::Filter::linear ||
                        (shape_.levels > 1 && state.level_filter == SamplerState::Filter::linear);
  if (filtered && (format.encoding == signed_integer || format.encoding == unsigned_integer)) {
    throw Unsupported(fmt::format("GL cannot filter the integer format {} linearly", format.name));
  }
  const bool is_depth = format.content == ImageFormat::Content::depth;
  if (filtered && context.es() && is_depth && !is_shadow)
    throw Unsupported("OpenGL ES filters depth only in a shadow sampler");
  if (filtered && context.es() && format.bits[0] == 32 && !is_depth && !context.has("GL_OES_texture_float_linear")) {
    throw Unsupported(fmt::format("filtering {} linearly needs GL_OES_texture_float_linear", format.name));
  }
  Object sampler(object_.context(), Object::Kind::sampler);
  set_filters(sampler.name(), state, shape_.levels > 1);
  if (is_shadow) {
    constexpr std::array<GLint, 8> relations{GL_LEQUAL, GL_LESS,     GL_GEQUAL, GL_GREATER,
                                             GL_EQUAL,  GL_NOTEQUAL, GL_ALWAYS, GL_NEVER};
    glSamplerParameteri(sampler.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(sampler.name(), GL_TEXTURE_COMPARE_FUNC, relations.at(static_cast<std::size_t>(state.compare)));
  }
  if (std::ranges::count(state.wrap, SamplerState::Wrap::clamp_to_border) > 0) {
    require_feature(context, "texture_border_clamp", "clamp_to_border");
    set_border(sampler.name(), state.border, format);
  }
  constexpr std::array<GLenum, 3> axes{GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
  constexpr std::array<GLint, 4> modes{GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER, GL_REPEAT, GL_MIRRORED_REPEAT};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    glSamplerParameteri(sampler.name(), axes[axis], modes.at(static_cast<std::size_t>(state.wrap[axis])));
  }
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target_, object_.name());
  // As in the core profile; but `shadow2D` gives its result in all four components.
  if (is_depth && context.compatibility())
    glTexParameteri(target_, GL_DEPTH_TEXTURE_MODE, is_shadow ? GL_INTENSITY : GL_RED);
  glBindSampler(unit, sampler.name());
  return sampler;
}

void Texture::download(std::span<std::byte> host) {
  Context& context = *object_.context();
  const Current current(context);
  const std::size_t size = driver::texel_bytes(*shape_.format);
  const TexelFormat format = texel_format(*shape_.format);
  std::vector<std::byte> packed(shape_.texels_before(shape_.levels) * size);
  for (GLint level = 0; level < static_cast<GLint>(shape_.levels); ++level) {
    const std::span<std::byte> texels = std::span(packed).subspan(shape_.texels_before(level) * size);
    select();
    if (storage_) {
      storage_->read(0, texels);
    } else if (context.es()) {
      read_level_through_framebuffer(level, texels);
    } else {
      const auto [width, height, depth] = size_at(shape_, level);
      std::size_t start = 0;
      for (const GLenum face : faces()) {
        glGetTexImage(face, level, format.channels, format.type, &texels[start]);
        start += size * width * height;
      }
    }
  }
  context.check("reading an image");
  driver::unpack_texels(*shape_.format, packed, host);
}

/// ES reads only from framebuffers, which take few formats and convert them. So the raw bits of each layer are copied
/// to an unsigned texture with texels of the same size, which is always readable, and exactly.
void Texture::read_level_through_framebuffer(GLint level, std::span<std::byte> packed) const {
  constexpr std::array<GLenum, 5> carriers{GL_R8UI, GL_R16UI, GL_R32UI, GL_RG32UI, GL_RGBA32UI};
  const std::size_t size = driver::texel_bytes(*shape_.format);
  const auto [width, height, depth] = size_at(shape_, level);
  const Object carrier(object_.context(), Object::Kind::texture);
  glBindTexture(GL_TEXTURE_2D, carrier.name());
  glTexStorage2D(GL_TEXTURE_2D, 1, carriers.at(std::countr_zero(size)), width, height);
  disable_filtering(GL_TEXTURE_2D);
  const Object framebuffer(object_.context(), Object::Kind::framebuffer);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer.name());
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, carrier.name(), 0);

  std::vector<std::array<GLuint, 4>> layer(static_cast<std::size_t>(width) * height);
  std::byte* to = packed.data();
  for (GLint z = 0; z < depth; ++z) {
    glCopyImageSubData(object_.name(), target_, level, 0, 0, z, carrier.name(), GL_TEXTURE_2D, 0, 0, 0, 0, width,
                       height, 1);
    glReadPixels(0, 0, width, height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, layer.data());
    for (const std::array<GLuint, 4>& texel : layer) {
      std::memcpy(to, texel.data(), size);
      to += size;
    }
  }
}

}  // namespace glparity::gl
