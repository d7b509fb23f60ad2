#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/sweep.hpp"
#include "harness/shader/type.hpp"

namespace glparity::sweeps {

inline constexpr std::size_t max_inputs = 4;

/// The bits of each argument. A mediump float is held as the binary32 of the same value.
using Point = std::array<std::uint64_t, max_inputs>;

/// One input of a sweep.
struct Axis {
  std::string name;
  numeric::Scalar type = numeric::Scalar::f32;
  numeric::Precision precision = numeric::Precision::high;
  std::optional<model::SweepRange> range;

  /// Its values are those of binary16.
  [[nodiscard]] bool is_half() const { return type == numeric::Scalar::f32 && precision != numeric::Precision::high; }
  /// The width of the patterns that number its values.
  [[nodiscard]] int bits() const;
  [[nodiscard]] numeric::Number value(std::uint64_t pattern) const;
  [[nodiscard]] bool contains(numeric::Number number) const;
  /// Patterns in the order of their values, from 0 for the lowest; and back.
  [[nodiscard]] std::uint64_t pattern_of_rank(std::uint64_t rank) const;
  [[nodiscard]] std::uint64_t rank_of(numeric::Number number) const;
  /// The ranks of the first and the last value in the range, without NaN. The first is larger if there is none.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> ranks() const;
};

/// The arguments at a point, as ExactFunction takes them.
class Arguments {
 public:
  Arguments(const std::vector<Axis>& axes, const Point& point) : size_(axes.size()) {
    for (std::size_t i = 0; i < size_; ++i) numbers_[i] = {axes[i].type, point[i]};
  }

  [[nodiscard]] const numeric::Number* begin() const { return numbers_.data(); }
  [[nodiscard]] const numeric::Number* end() const { return numbers_.data() + size_; }
  numeric::Number& operator[](std::size_t i) { return numbers_[i]; }

  /// "0x3f800000,0x40000000"
  [[nodiscard]] std::string bits() const;

 private:
  std::array<numeric::Number, max_inputs> numbers_;
  std::size_t size_;
};

/// Reads what `Arguments::bits` wrote.
Point parse_point(const std::string& bits);
/// "x = 1 (0x3f800000), y = 2 (0x40000000)"
std::string describe(const std::vector<Axis>& axes, const Point& point);

}  // namespace glparity::sweeps
