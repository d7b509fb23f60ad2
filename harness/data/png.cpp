#include "harness/data/png.hpp"

#include <fmt/format.h>
#include <png.h>

#include <cmath>
#include <csetjmp>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"
#include "harness/data/texels.hpp"
#include "harness/numeric/scalar.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/shader/image.hpp"

namespace glparity::data {
namespace {

/// libpng's simplified interface converts gamma, which would change the data, so this uses the full one.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  /// libpng reports errors by longjmp, so no local of this function may have a destructor.
  bool read(PngImage& image) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_read_fn(png_, this, on_read);
    png_read_info(png_, info_);
    image.width = png_get_image_width(png_, info_);
    image.height = png_get_image_height(png_, info_);
    image.deep = png_get_bit_depth(png_, info_) == 16;
    const std::uint64_t texels = std::uint64_t{image.width} * image.height;
    if (texels * 16 > runtime::max_memory_bytes) png_error(png_, "it has more texels than fit in an image of 2 GiB");

    png_set_expand_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    image.rgba.resize(texels * 4);
    for (std::uint64_t row = 0; row < std::uint64_t{image.height} * passes; ++row) {
      png_read_row(png_, reinterpret_cast<png_bytep>(&image.rgba[row % image.height * image.width * 4]), nullptr);
    }
    return true;
  }

  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep out, std::size_t size) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file ends early");
    std::memcpy(out, rest.data(), size);
    rest.remove_prefix(size);
  }

  std::string_view rest_;
  std::string error_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

PngImage read_png(const std::filesystem::path& path) {
  const std::string bytes = base::read_file(path, runtime::max_memory_bytes);
  PngReader reader(bytes);
  PngImage image;
  if (!reader.read(image)) {
    throw InputError(path.string(), 0, fmt::format("cannot read this PNG file: {}; save it again", reader.error()));
  }
  return image;
}

void write_png(const std::filesystem::path& path, const shader::ImageShape& shape, std::span<const std::byte> texels) {
  const shader::ImageFormat& format = *shape.format;
  const std::uint32_t channels = format.channels == 2 ? 3 : format.channels;
  std::vector<png_byte> samples(shape.texels_before(1) * channels);
  for (std::uint32_t channel = 0; channel < format.channels; ++channel) {
    double one = numeric::is_float(format.host_scalar()) ? 1 : 255;
    if (is_normalized(format)) one = static_cast<double>(code_range(format, channel).second);
    for (std::uint64_t texel = 0; texel < samples.size() / channels; ++texel) {
      const double value =
          numeric::Number::load(format.host_scalar(), &texels[4 * ((texel * format.channels) + channel)]).to_double();
      samples[(texel * channels) + channel] =
          static_cast<png_byte>(std::lround(255 * std::fmin(std::fmax(value / one, 0), 1)));
    }
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = shape.extent[0],
                  .height = shape.extent[1] * shape.extent[2],
                  .format = channels == 1   ? PNG_FORMAT_GRAY
                            : channels == 3 ? PNG_FORMAT_RGB
                                            : PNG_FORMAT_RGBA};
  if (png_image_write_to_file(&image, path.c_str(), 0, samples.data(), 0, nullptr) == 0)
    throw InputError(path.string(), 0, fmt::format("cannot write this file: {}", image.message));
}

}  // namespace glparity::data
