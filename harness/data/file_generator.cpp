#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <memory>

#include "harness/base/files.hpp"
#include "harness/data/encode.hpp"
#include "harness/data/generators.hpp"
#include "harness/data/layout_notes.hpp"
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

/// Whether the rows of an array are whole elements, or whole vectors of one, or hold several elements each.
bool rows_fit(std::vector<std::uint64_t> shape, const Elements& elements) {
  std::erase(shape, 1);
  if (shape.size() < 2 || elements.head != 0 || shape.back() % elements.width == 0) return true;
  std::uint64_t scalars = 1;
  for (auto axis = shape.rbegin(); axis != shape.rend() && scalars < elements.width; ++axis) scalars *= *axis;
  const Type* part = elements.element;
  while (part->kind == Type::Kind::array || part->kind == Type::Kind::matrix) part = &part->element();
  return scalars == elements.width || shape.back() % scalar_count(*part) == 0;
}

void check_shape(const NpyArray& array, const std::filesystem::path& path, const Destination& to) {
  const std::vector<std::uint64_t>& shape = array.shape();
  const Elements elements(to.view.type);
  const std::string spelled = fmt::format("{} has the shape ({})", path.string(), fmt::join(shape, ", "));
  if (const std::optional<shader::ImageShape>& image = to.view.image) {
    const std::size_t axes = shader::spatial_axes(image->dimension) + (shader::is_layered(image->dimension) ? 1 : 0);
    if (shape.size() == axes + 1 && shape.back() != elements.width && array.size() != scalar_count(to.view.type)) {
      to.scope.fail(to.line,
                    fmt::format("{}, so {} channels, but the {} image `{}` has {}; add or drop channels to match",
                                spelled, shape.back(), image->format->name, to.view.name, elements.width));
    }
  }
  if (rows_fit(shape, elements)) return;
  to.scope.fail(
      to.line, fmt::format("{}, but each element of `{}` is a {}, which takes the shape (n, {}); leave out any padding",
                           spelled, to.view.name, elements.element->name, elements.width));
}

/// A little beyond 1 is a result before its clamp. Far beyond, or in whole numbers, it is codes that were saved as
/// floats.
void check_normalized(const NpyArray& array, const std::filesystem::path& path, const Destination& to) {
  double largest = 0;
  bool all_whole = true;
  for (std::uint64_t i = 0; i < array.size() && numeric::is_float(array.at(0).type); ++i) {
    const double value = array.at(i).to_double();
    if (std::isfinite(value)) largest = std::max(largest, std::fabs(value));
    all_whole = all_whole && value == std::trunc(value);
  }
  if (largest <= (all_whole ? 1 : 16)) return;
  const ImageFormat& format = *to.view.image->format;
  to.scope.fail(to.line, fmt::format("{} holds floats up to {}, but in the {} image `{}` the float 1.0 is the largest; "
                                     "divide them by {}, or save the codes as integers",
                                     path.string(), largest, format.name, to.view.name, code_range(format, 0).second));
}

Generated from_npy(std::string bytes, const std::filesystem::path& path, const Destination& to) {
  const auto array = std::make_shared<NpyArray>(std::move(bytes), path.string());
  check_shape(*array, path, to);
  if (to.view.image && is_normalized(*to.view.image->format)) check_normalized(*array, path, to);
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

bool is_numeric_text(std::string_view bytes) {
  const std::string text = base::clean_text(bytes.substr(0, 4096));
  return text.find_first_not_of("0123456789+-.eE,;[] \t\r\nnaifNI") == std::string::npos &&
         text.find_first_of("0123456789") != std::string::npos && text.find_first_of(",; \t\n") != std::string::npos;
}

/// The bytes of an archive or of a table would make numbers too, but not the ones that were meant.
void refuse_unless_raw(std::string_view bytes, const std::filesystem::path& path, const Destination& to) {
  const std::string extension = extension_of(path);
  if (extension == ".npz" ||
      (bytes.starts_with("PK\3\4") && bytes.substr(0, 256).find(".npy") != std::string_view::npos)) {
    to.scope.fail(to.line,
                  fmt::format("{} is an archive of arrays; save the one for `{}` with numpy.save, as a .npy file",
                              path.string(), to.view.name));
  }
  // A kernel that parses text takes it as integers.
  const bool is_float = numeric::is_float(to.view.type.scalar);
  const bool is_text =
      extension == ".csv" || extension == ".tsv" || (is_float && (extension == ".txt" || extension == ".json"));
  if (is_text || ((is_float || extension != ".bin") && is_numeric_text(bytes))) {
    to.scope.fail(to.line, fmt::format("{} is text, which would be taken as raw bytes; list the numbers in `values`, "
                                       "or convert them with numpy.save(\"{}.npy\", numpy.loadtxt(...))",
                                       path.string(), path.stem().string()));
  }
}

/// Raw bytes are the buffer as the kernel sees it, padding included. For one member they are its scalars, packed.
Generated from_raw_bytes(const std::string& bytes, const std::filesystem::path& path, const Destination& to) {
  refuse_unless_raw(bytes, path, to);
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
    const std::string padding = packed ? "" : first_padding(type, to.view.name);
    to.scope.fail(to.line, fmt::format("{} has {} bytes, which do not fit `{}`, a {}: the nearest size is {}{}; raw "
                                       "files hold the layout's padding, and .npy files need none",
                                       path.string(), bytes.size(), to.view.name, type.name, used,
                                       padding.empty() ? "" : ", and " + padding));
  }
  return {[numbers](std::uint64_t index, Scalar) { return KnownValue{(*numbers)[index]}; }, numbers->size()};
}

}  // namespace

Generated generator_for(const model::Contents::File& form, const Destination& to) {
  const std::string extension = extension_of(form.path);
  if (extension == ".png") return from_png(form.path, to);
  std::string bytes = base::read_file(form.path, runtime::max_memory_bytes);
  if (extension == ".npy" || bytes.starts_with(npy_magic)) return from_npy(std::move(bytes), form.path, to);
  return from_raw_bytes(bytes, form.path, to);
}

}  // namespace glparity::data
