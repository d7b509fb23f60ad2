#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "harness/base/files.hpp"
#include "harness/data/encode.hpp"
#include "harness/data/generators.hpp"
#include "harness/data/npy.hpp"
#include "harness/data/png.hpp"
#include "harness/data/texels.hpp"
#include "harness/data/types.hpp"

namespace glparity::data {

using model::KnownValue;
using numeric::Number;
using numeric::Scalar;
using shader::ImageFormat;
using shader::Type;

namespace {

/// The channel value that stands for a real number in a normalised or float format.
Number channel_value(const ImageFormat& format, std::uint64_t index, double real) {
  if (!is_normalized(format)) return Number::of(static_cast<float>(real));
  const auto [low, high] = code_range(format, static_cast<std::uint32_t>(index % format.channels));
  const double code = std::round(std::clamp(real, low < 0 ? -1.0 : 0.0, 1.0) * static_cast<double>(high));
  return Number::from_double(format.host_scalar(), code);
}

Generated from_npy(const std::filesystem::path& path, const Destination& to) {
  const auto array = std::make_shared<NpyArray>(base::read_file(path, runtime::max_memory_bytes), path.string());
  const ImageFormat* const format = to.view.image ? to.view.image->format : nullptr;
  return {[array, format, encoder = Encoder(to.scope, to.view.name), line = to.line](std::uint64_t index, Scalar type) {
            const Number number = array->at(index);
            if (format != nullptr && is_normalized(*format) && is_float(number.type)) {
              return KnownValue{channel_value(*format, index, number.to_double())};
            }
            return encoder.scalar({number, line}, type);
          },
          array->size()};
}

Generated from_png(const std::filesystem::path& path, const Destination& to) {
  if (!to.view.image) {
    to.scope.fail(to.line,
                  fmt::format("a PNG file fills a whole image, and `{}` is not one; use a .npy file", to.view.name));
  }
  const auto image = std::make_shared<PngImage>(read_png(path));
  const shader::ImageShape& shape = *to.view.image;
  // Layers and slices may be stacked from top to bottom.
  if (image->width != shape.extent[0] || image->height != std::uint64_t{shape.extent[1]} * shape.extent[2]) {
    to.scope.fail(
        to.line,
        fmt::format("{} is {} x {}, but the image `{}` is {} x {}; leave `size` out to take the file's", path.string(),
                    image->width, image->height, to.view.name, shape.extent[0], shape.extent[1]));
  }
  const ImageFormat* const format = shape.format;
  return {[image, format](std::uint64_t index, Scalar type) {
            const double sample = image->rgba[(index / format->channels * 4) + (index % format->channels)];
            if (numeric::is_float(type) || is_normalized(*format))
              return KnownValue{channel_value(*format, index, sample / 65535)};
            return KnownValue{Number::from_double(type, image->deep ? sample : sample / 257)};
          },
          image->rgba.size() / 4 * format->channels};
}

/// Raw bytes are the buffer as the kernel sees it, padding included. For one member they are its scalars, packed.
Generated from_raw_bytes(const std::filesystem::path& path, const Destination& to) {
  const std::string bytes = base::read_file(path, runtime::max_memory_bytes);
  const Type& type = to.view.type;
  const Elements shape(type);
  const bool packed = to.view.name.find('.') != std::string::npos && type.kind == Type::Kind::array;
  const auto* const data = reinterpret_cast<const std::byte*>(bytes.data());
  auto numbers = std::make_shared<std::vector<Number>>();
  std::uint64_t used = 0;
  if (packed) {
    while (used < bytes.size()) {
      shader::for_each_scalar(*shape.element, 0, 0, [&](const Type& scalar, std::uint64_t) {
        if (used + numeric::size_of(scalar.scalar) <= bytes.size())
          numbers->push_back(Number::load(scalar.scalar, data + used));
        used += numeric::size_of(scalar.scalar);
      });
    }
  } else {
    const std::uint64_t length = shader::unsized_length(type, bytes.size());
    used = bytes_for(type, length);
    if (used == bytes.size()) *numbers = read_scalars({.type = with_length(type, length)}, {data, bytes.size()});
  }
  if (used != bytes.size()) {
    to.scope.fail(to.line,
                  fmt::format("{} has {} bytes, which do not fit `{}`, a {}: the nearest size is {}; raw files "
                              "hold the layout's padding, and .npy files need none",
                              path.string(), bytes.size(), to.view.name, type.name, used));
  }
  return {[numbers](std::uint64_t index, Scalar) { return KnownValue{(*numbers)[index]}; }, numbers->size()};
}

}  // namespace

Generated generator_for(const model::Contents::File& form, const Destination& to) {
  const std::string extension = extension_of(form.path);
  if (extension == ".npy") return from_npy(form.path, to);
  return extension == ".png" ? from_png(form.path, to) : from_raw_bytes(form.path, to);
}

}  // namespace glparity::data
