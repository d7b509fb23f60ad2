#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/numeric/scalar.hpp"

namespace glparity::data {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// The array in a NumPy `.npy` file: booleans, integers of 8 to 64 bits, or floats of 16 to 64 bits, in either byte
/// order and in C or Fortran order.
class NpyArray {
 public:
  /// Throws InputError, naming `file`.
  NpyArray(std::string bytes, const std::string& file);

  [[nodiscard]] const std::vector<std::uint64_t>& shape() const { return shape_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Booleans are uints.
  [[nodiscard]] numeric::Scalar type() const;
  /// In C order.
  [[nodiscard]] numeric::Number stored_at(std::uint64_t index) const;
  /// The same in at least 32 bits.
  [[nodiscard]] numeric::Number at(std::uint64_t index) const;

 private:
  void read_header(std::string_view header, const std::string& file);

  std::string bytes_;
  std::size_t start_ = 0;
  std::vector<std::uint64_t> shape_;
  std::uint64_t size_ = 1;
  char kind_ = 'f';
  std::size_t width_ = 4;
  bool big_endian_ = false;
  bool fortran_order_ = false;
};

/// The start of a `.npy` file, after which the values follow in C order. A bool takes one byte.
std::string npy_header(numeric::Scalar type, std::span<const std::uint64_t> shape);

}  // namespace glparity::data
