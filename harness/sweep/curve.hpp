#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "harness/sweep/grid.hpp"
#include "harness/sweep/question.hpp"
#include "harness/sweep/scan.hpp"

namespace glparity::sweeps {

/// The most inputs in a Tile: results, errors and exact values then share the first-level cache.
inline constexpr std::uint32_t tile_size = 2048;
/// The exact values of a tile are at least this good, in ULP of binary32.
inline constexpr double resolution = 0x1p-19;

/// The exact results of some consecutive inputs.
struct Tile {
  enum class Kind : std::uint8_t {
    undefined,
    overflowing,  ///< all are 2^128 or more, with the sign of `least`
    flat,         ///< given by `polynomial`, and all of one ULP
    listed,
  };

  Kind kind = Kind::listed;
  std::uint32_t offset = 0;  ///< in the part
  std::uint32_t count = 0;
  Polynomial polynomial;  ///< of the offset
  double least = 0;       ///< of a flat tile: bounds on the magnitudes
  double largest = 0;
  double ulp = 0;  ///< of a flat tile, in binary32
  const double* values = nullptr;

  [[nodiscard]] double exact(std::uint32_t i) const {
    if (kind == Kind::flat) return polynomial(offset + i);
    return kind == Kind::listed ? values[i] : kind == Kind::overflowing ? least : NAN;
  }
};

/// The reference of a float function of floats, at far less than one evaluation for each input.
///
/// Neighbouring floats are close, so where ball arithmetic shows the function to be smooth, one checked polynomial
/// serves thousands of them. For `sin`, `cos` and `tan` of floats that are far apart, it adds angles from a table.
class Curve {
 public:
  Curve(const Question& question, const Grid& grid);

  /// Covers the run with tiles, in order.
  void trace(std::size_t part, Run run, const std::function<void(const Tile&)>& visit);

 private:
  using Visit = const std::function<void(const Tile&)>&;

  [[nodiscard]] double input(double offset) const { return start_ + ((offset - run_.offset) * step_); }
  bool is_undefined();
  double value_at(double offset);
  std::optional<Tile> fit(std::uint32_t offset, std::uint32_t count);
  bool interpolate(Tile& piece, double allowed_error);
  std::optional<double> common_ulp(const Tile& piece);
  void emit(const Tile& piece, Visit visit);
  void list(std::uint32_t offset, std::uint32_t count, Visit visit);
  void add_angles(std::uint32_t offset, std::uint32_t count);

  const Grid& grid_;
  exact::ExactFunction exact_;
  std::optional<references::Op> periodic_;
  std::optional<references::Op> rounding_;

  Run run_;
  std::vector<numeric::Number> arguments_;  ///< the last one varies
  double start_ = 0;
  double step_ = 0;

  using Doubles = std::array<double, tile_size>;
  alignas(64) Doubles values_{};
  alignas(64) Doubles divisors_{};
  alignas(64) Doubles cosines_{};
  alignas(64) Doubles sines_{};
  double table_step_ = 0;
};

}  // namespace glparity::sweeps
