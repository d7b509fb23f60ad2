#include "harness/data/texels.hpp"

#include <algorithm>
#include <cmath>

#include "harness/base/files.hpp"
#include "harness/data/npy.hpp"
#include "harness/data/png.hpp"
#include "harness/numeric/float_format.hpp"
#include "harness/runtime/memory.hpp"

namespace glparity::data {

using numeric::Number;
using shader::ImageFormat;

bool is_normalized(const ImageFormat& format) {
  return format.encoding == ImageFormat::Encoding::unorm || format.encoding == ImageFormat::Encoding::snorm;
}

std::pair<std::int64_t, std::int64_t> code_range(const ImageFormat& format, std::uint32_t channel) {
  const std::int64_t codes = std::int64_t{1} << format.bits.at(channel);
  if (format.host_scalar() == numeric::Scalar::u32) return {0, codes - 1};
  return {-codes / 2, (codes / 2) - 1};
}

Number nearest_in_channel(const ImageFormat& format, std::uint32_t channel, Number value) {
  const int bits = format.bits.at(channel);
  if (bits == 32) return value;
  const auto x = value.as<float>();
  if (bits == 16) return Number::of(numeric::from_half(numeric::to_half(x)));
  if (x <= 0) return Number::of(0.0F);
  if (!std::isfinite(x)) return value;
  // The 10- and 11-bit floats have the five exponent bits of binary16 and no sign.
  const numeric::FloatFormat narrow{numeric::binary16.min_exponent, numeric::binary16.max_exponent, bits - 5};
  const double step = narrow.ulp(x);
  return Number::of(static_cast<float>(std::min(std::nearbyint(x / step) * step, narrow.max())));
}

std::optional<float> other_in_channel(const ImageFormat& format, std::uint32_t channel, float value) {
  const int bits = format.bits.at(channel);
  const numeric::FloatFormat narrow{numeric::binary16.min_exponent, numeric::binary16.max_exponent,
                                    bits == 16 ? 10 : bits - 5};
  if (!(std::fabs(value) < narrow.max()) || (bits != 16 && value < 0)) return std::nullopt;
  const auto nearest = nearest_in_channel(format, channel, Number::of(value)).as<float>();
  return nearest + static_cast<float>(std::copysign(narrow.ulp(value), value - nearest));
}

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

ImageFile describe_image_file(const std::filesystem::path& path, std::size_t axes) {
  if (extension_of(path) == ".png") {
    const PngImage image = read_png(path);
    return {{image.width, image.height}, shader::find_image_format(image.deep ? "rgba16" : "rgba8")};
  }
  if (extension_of(path) != ".npy") return {};
  const NpyArray array(base::read_file(path, runtime::max_memory_bytes), path.string());
  std::vector<std::uint64_t> size = array.shape();
  if (size.size() != axes && size.size() != axes + 1) return {};
  size.resize(axes);
  std::ranges::reverse(size);
  return {size};
}

}  // namespace glparity::data
