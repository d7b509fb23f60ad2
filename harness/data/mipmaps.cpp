#include "harness/data/mipmaps.hpp"

#include <array>
#include <cmath>

#include "harness/data/texels.hpp"

namespace glparity::data {

using numeric::Number;
using shader::ImageFormat;

namespace {

using Position = std::array<std::uint64_t, 3>;

/// The light of an sRGB code. The codes of other channels are linear.
double light_of(double code) {
  const double x = code / 255;
  return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
}

double code_of(double light) {
  return 255 * (light < 0.0031308 ? light * 12.92 : (1.055 * std::pow(light, 1 / 2.4)) - 0.055);
}

class Level {
 public:
  Level(const shader::ImageShape& shape, std::uint32_t level, std::span<std::byte> bytes)
      : extent(shape.extent_at(level)),
        format_(*shape.format),
        bytes_(bytes.subspan(4 * shape.texels_before(level) * format_.channels)) {}

  /// Of the texels from `first` to before `end`.
  [[nodiscard]] double mean(const Position& first, const Position& end, std::uint32_t channel) const {
    double sum = 0;
    for (std::uint64_t z = first[2]; z < end[2]; ++z) {
      for (std::uint64_t y = first[1]; y < end[1]; ++y) {
        for (std::uint64_t x = first[0]; x < end[0]; ++x) {
          const double value = Number::load(format_.host_scalar(), word({x, y, z}, channel)).to_double();
          sum += is_srgb(channel) ? light_of(value) : value;
        }
      }
    }
    return sum / static_cast<double>((end[0] - first[0]) * (end[1] - first[1]) * (end[2] - first[2]));
  }

  void store(const Position& at, std::uint32_t channel, double mean) const {
    const numeric::Scalar type = format_.host_scalar();
    const Number value = numeric::is_float(type)
                             ? nearest_in_channel(format_, channel, Number::from_double(type, mean))
                             : Number::from_double(type, std::round(is_srgb(channel) ? code_of(mean) : mean));
    value.store(word(at, channel));
  }

  std::array<std::uint32_t, 3> extent;

 private:
  [[nodiscard]] bool is_srgb(std::uint32_t channel) const {
    return format_.content == ImageFormat::Content::srgb && channel < 3;
  }
  [[nodiscard]] std::byte* word(const Position& at, std::uint32_t channel) const {
    return &bytes_[4 * ((((((at[2] * extent[1]) + at[1]) * extent[0]) + at[0]) * format_.channels) + channel)];
  }

  const ImageFormat& format_;
  std::span<std::byte> bytes_;
};

}  // namespace

void generate_mipmaps(const shader::ImageShape& shape, std::span<std::byte> bytes) {
  for (std::uint32_t level = 1; level < shape.levels; ++level) {
    const Level from(shape, level - 1, bytes);
    const Level to(shape, level, bytes);
    const auto [width, height, depth] = to.extent;
    for (std::uint64_t texel = 0; texel < std::uint64_t{width} * height * depth; ++texel) {
      const Position at{texel % width, texel / width % height, texel / width / height};
      Position first;
      Position end;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        first[axis] = at[axis] * from.extent[axis] / to.extent[axis];
        end[axis] = (at[axis] + 1) * from.extent[axis] / to.extent[axis];
      }
      for (std::uint32_t channel = 0; channel < shape.format->channels; ++channel)
        to.store(at, channel, from.mean(first, end, channel));
    }
  }
}

}  // namespace glparity::data
