#include "harness/read/piglit/piglit_textures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "harness/base/errors.hpp"

namespace glparity::piglit {

using model::Probe;
using numeric::Number;
using numeric::Scalar;
using shader::ImageFormat;
using shader::ImageShape;

namespace {

using enum ImageFormat::Encoding;

constexpr std::uint64_t max_texels = std::uint64_t{1} << 24;
constexpr std::array<Colour, 4> rgbw{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};

/// The code that stands for 1.0 in a channel.
double scale_of(const ImageFormat& format, std::size_t channel) {
  if (format.encoding == floating) return 1;
  if (format.encoding != unorm && format.encoding != snorm) {
    throw Unsupported(fmt::format("needs colours in a texture of the integer format {}", format.name));
  }
  return std::ldexp(1.0, format.bits.at(channel) - (format.encoding == snorm ? 1 : 0)) - 1;
}

void append(std::vector<std::byte>& bytes, Number number) {
  bytes.resize(bytes.size() + 4);
  number.store(&bytes[bytes.size() - 4]);
}

void append(std::vector<std::byte>& bytes, const ImageFormat& format, const Colour& colour) {
  for (std::size_t channel = 0; channel < format.channels; ++channel) {
    const double clamped = std::clamp(colour.at(channel), format.encoding == snorm ? -1.0 : 0.0, 1.0);
    const double code =
        format.encoding == floating ? colour.at(channel) : std::round(clamped * scale_of(format, channel));
    append(bytes, Number::from_double(format.host_scalar(), code));
  }
}

ImageShape read_size(Line& line) {
  const std::uint32_t width = line.natural("a width");
  const std::uint32_t height = line.natural("a height");
  if (width == 0 || height == 0 || std::uint64_t{width} * height > max_texels) {
    line.fail(fmt::format("a texture has from 1 to {} texels, the limit", max_texels));
  }
  return {.format = shader::find_image_format("rgba8"), .extent = {width, height, 1}};
}

}  // namespace

const ImageFormat& read_format(Line& line) {
  const std::string_view word = line.word("a format such as GL_RGBA8");
  if (!word.starts_with("GL_")) line.fail(fmt::format("expected a format such as GL_RGBA8, but found `{}`", word));
  std::string name(word == "GL_RGBA" ? "RGBA8" : word.substr(3));
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const ImageFormat* const format = shader::find_image_format(name);
  if (format == nullptr) throw Unsupported(fmt::format("needs a texture of the format {}", word));
  return *format;
}

Colour read_colour(Line& line, std::size_t channels) {
  Colour colour{};
  // piglit keeps colours as floats.
  for (std::size_t i = 0; i < channels; ++i) {
    colour.at(i) = Number::from_double(Scalar::f32, line.real("a colour component")).to_double();
  }
  return colour;
}

Texels read_rgbw_texture(Line& line) {
  Texels texels{read_size(line)};
  if (line.peek().starts_with("GL_")) texels.shape.format = &read_format(line);
  const auto [width, height, depth] = texels.shape.extent;
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      append(texels.bytes, *texels.shape.format, rgbw.at((y < height / 2 ? 0 : 2) + (x < width / 2 ? 0 : 1)));
    }
  }
  return texels;
}

Texels read_integer_texture(Line& line) {
  Texels texels{read_size(line)};
  const auto b = line.expected_value(Scalar::i32).as<std::uint32_t>();
  const auto a = line.expected_value(Scalar::i32).as<std::uint32_t>();
  // No image has three channels; a fourth of 1 reads the same.
  const bool three_signed = line.accept("GL_RGB32I");
  const bool three = three_signed || line.accept("GL_RGB32UI");
  const ImageFormat& format =
      three ? *shader::find_image_format(three_signed ? "rgba32i" : "rgba32ui") : read_format(line);
  if (format.encoding == floating || format.bits[0] != 32) line.fail("`texture integer` needs a 32-bit integer format");
  texels.shape.format = &format;
  for (std::uint32_t y = 0; y < texels.shape.extent[1]; ++y) {
    for (std::uint32_t x = 0; x < texels.shape.extent[0]; ++x) {
      std::array<std::uint32_t, 4> texel{x, y, three ? b + a : b, three ? 1 : a};
      if (format.channels == 1) texel = {x + (y * b) + a};
      if (format.channels == 2) texel = {x + b, y + a};
      for (std::uint32_t i = 0; i < format.channels; ++i) append(texels.bytes, Number::of(texel.at(i)));
    }
  }
  return texels;
}

Texels read_miptree_texture(Line& /*line*/) {
  Texels texels{{.format = shader::find_image_format("rgba8"), .extent = {8, 8, 1}, .levels = 4}};
  for (std::uint32_t level = 0; level < 4; ++level) {
    for (std::uint32_t i = 0; i < 64U >> (2 * level); ++i) append(texels.bytes, *texels.shape.format, rgbw.at(level));
  }
  return texels;
}

std::vector<std::byte> solid_texels(const ImageShape& shape, const Colour& colour) {
  std::vector<std::byte> bytes;
  for (std::uint64_t i = shape.texels_before(1); i > 0; --i) append(bytes, *shape.format, colour);
  return bytes;
}

std::vector<Probe> ColourProbe::of(const ImageShape& shape) const {
  const ImageFormat& format = *shape.format;
  if (channels > format.channels) throw Unsupported(fmt::format("needs a colour probe of a {} texture", format.name));
  const std::uint64_t texel_bytes = std::uint64_t{4} * format.channels;
  std::vector<Probe> probes;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const double scale = scale_of(format, channel);
    double expected = colour.at(channel) * scale;
    double slack = tolerance.at(channel) * scale;
    if (scale > 1) slack = std::round(slack * 1e6) / 1e6;  // messages should say 2.55, not 2.5500000000000003
    if (is_rectangle && format.name == "rgba8") {          // piglit compares these as bytes
      expected = std::trunc(Number::from_double(Scalar::f32, expected).to_double());
      slack = std::ceil(slack);
    }
    if (probes.empty() || probes.back().tolerance.abs != slack) {
      const std::uint64_t texel = (std::uint64_t{pixels.y} * shape.extent[0]) + pixels.x;
      probes.push_back({.offset = (texel * texel_bytes) + (4 * channel), .tolerance = {.abs = slack}});
    }
    // A code with a fraction stays a double, so that the tolerance is measured from it.
    const Number code = Number::from_double(format.host_scalar(), expected);
    probes.back().expected.push_back(code.to_double() == expected ? code : Number::of(expected));
  }
  for (Probe& probe : probes) {
    probe.type = shader::vector_type(format.host_scalar(), probe.expected.size());
    if (!is_rectangle) continue;
    const auto repeat = [&probe](std::uint64_t count, std::uint64_t stride) {
      const std::uint64_t last = probe.type.size;
      probe.type = shader::array_type(probe.type, count, shader::Layout::std430);
      probe.type.stride = stride;
      probe.type.size = ((count - 1) * stride) + last;
    };
    repeat(pixels.x_end - pixels.x, texel_bytes);
    repeat(pixels.y_end - pixels.y, shape.extent[0] * texel_bytes);
  }
  return probes;
}

}  // namespace glparity::piglit
