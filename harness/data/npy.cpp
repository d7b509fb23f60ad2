#include "harness/data/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "harness/base/errors.hpp"
#include "harness/numeric/float_format.hpp"

namespace glparity::data {

using numeric::Number;
using numeric::Scalar;

namespace {

constexpr std::size_t most_axes = 64;

[[noreturn]] void damaged(const std::string& file, std::string_view why) {
  throw InputError(file, 0, fmt::format("this is not a usable .npy file: {}; write it again with numpy.save", why));
}

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// The header is a Python dictionary. Returns it from the value of `key` on.
std::string_view from_value_of(std::string_view header, std::string_view key, const std::string& file) {
  const std::size_t at = header.find(key);
  if (at == std::string_view::npos) damaged(file, fmt::format("its header has no `{}`", key));
  return skip(header.substr(at + key.size()), "'\": ");
}

}  // namespace

NpyArray::NpyArray(std::string bytes, const std::string& file) : bytes_(std::move(bytes)) {
  if (!bytes_.starts_with(npy_magic) || bytes_.size() < 12) damaged(file, "it does not start as one");
  const char version = bytes_[npy_magic.size()];
  if (version < 1 || version > 3) damaged(file, "its format version is not 1, 2 or 3");
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  std::uint32_t header_length = 0;
  std::memcpy(&header_length, &bytes_[8], length_bytes);
  start_ = 8 + length_bytes + header_length;
  if (start_ > bytes_.size()) damaged(file, "it ends inside its header");
  read_header(std::string_view(bytes_).substr(8 + length_bytes, header_length), file);

  std::uint64_t needed = width_;
  for (const std::uint64_t extent : shape_) {
    if (__builtin_mul_overflow(needed, extent, &needed)) damaged(file, "its shape is beyond any file");
  }
  if (needed != bytes_.size() - start_) {
    damaged(file, fmt::format("its shape takes {} bytes, but {} follow the header", needed, bytes_.size() - start_));
  }
  size_ = needed / width_;
}

void NpyArray::read_header(std::string_view header, const std::string& file) {
  const std::string_view from_type = from_value_of(header, "descr", file);
  const std::string_view type = from_type.substr(0, from_type.find_first_of("'\""));
  constexpr std::array<std::string_view, 12> known{"b1", "i1", "i2", "i4", "i8", "u1",
                                                   "u2", "u4", "u8", "f2", "f4", "f8"};
  if (type.find_first_of("<>|=") != 0 || std::ranges::find(known, type.substr(1)) == known.end()) {
    damaged(file, "it must hold plain booleans, integers or floats (for a structure, one file for each member)");
  }
  big_endian_ = type[0] == '>';
  kind_ = type[1];
  width_ = static_cast<std::size_t>(type[2] - '0');

  const std::string_view order = from_value_of(header, "fortran_order", file);
  fortran_order_ = order.starts_with("True");
  if (!fortran_order_ && !order.starts_with("False")) damaged(file, "its order is neither C nor Fortran");

  std::string_view shape = from_value_of(header, "shape", file);
  if (!shape.starts_with('(')) damaged(file, "its shape is not a tuple");
  for (shape = skip(shape, "( "); !shape.starts_with(')'); shape = skip(shape, "L, ")) {
    const auto [stop, error] = std::from_chars(shape.data(), shape.data() + shape.size(), shape_.emplace_back());
    if (error != std::errc{} || shape_.size() > most_axes) damaged(file, "its shape is not a tuple of sizes");
    shape.remove_prefix(static_cast<std::size_t>(stop - shape.data()));
  }
}

Number NpyArray::stored_at(std::uint64_t index) const {
  if (fortran_order_) {
    std::uint64_t transposed = 0;
    for (std::size_t axis = shape_.size(); axis-- > 0;) {
      transposed = (transposed * shape_[axis]) + (index % shape_[axis]);
      index /= shape_[axis];
    }
    index = transposed;
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes_[start_ + (index * width_)], width_);
  const std::size_t unused = 64 - (8 * width_);
  if (big_endian_) bits = __builtin_bswap64(bits) >> unused;

  if (kind_ == 'b') return Number::of(static_cast<std::uint32_t>(bits != 0));
  return {type(), bits};
}

Number NpyArray::at(std::uint64_t index) const { return stored_at(index).held(); }

Scalar NpyArray::type() const {
  if (kind_ == 'b') return Scalar::u32;
  if (kind_ != 'f') return numeric::integer_type(static_cast<std::uint32_t>(width_), kind_ == 'i');
  return width_ == 2 ? Scalar::f16 : width_ == 4 ? Scalar::f32 : Scalar::f64;
}

std::string npy_header(Scalar type, std::span<const std::uint64_t> shape) {
  constexpr std::array<std::string_view, numeric::all_scalars.size()> descriptions{
      "|b1", "<i4", "<u4", "<i8", "<u8", "<f4", "<f8", "<f2", "|i1", "|u1", "<i2", "<u2"};
  std::string extents;
  for (const std::uint64_t extent : shape) extents += fmt::format("{},", extent);
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}",
                                   descriptions.at(static_cast<std::size_t>(type)), extents);
  // The format aligns the data to 64 bytes. Ten bytes come before the dictionary, and a newline ends it.
  header.append(63 - ((header.size() + 10) % 64), ' ') += '\n';
  return std::string(npy_magic) +
         std::string{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8U)} + header;
}

}  // namespace glparity::data
