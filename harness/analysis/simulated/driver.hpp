#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <string>

namespace glparity::simulated {

/// A way in which a run may differ from `cpu`.
enum class Freedom : std::uint8_t {
  fusing,      ///< a * b + c is rounded once
  splitting,   ///< `fma` is rounded twice
  regrouping,  ///< sums and products are reordered, and terms that cancel on paper are dropped
  flushing,    ///< subnormals become 0
  mediump,     ///< mediump and lowp floats have 16 bits
  builtins,    ///< each builtin, and division, is off by up to its bound
  filtering,   ///< samplers hold positions and weights in few bits
  choices,     ///< the other formula of `mix`, the other side of a tie in `round`, the other code in an image
  rounding,    ///< an inexact result becomes its other neighbour
  /// No driver's: a literal or an input that stands for a longer number becomes its other neighbour.
  decimals,
};

class Freedoms {
 public:
  constexpr Freedoms(std::initializer_list<Freedom> freedoms = {}) {
    for (const Freedom freedom : freedoms) bits_ |= bit_of(freedom);
  }

  [[nodiscard]] constexpr bool has(Freedom freedom) const { return (bits_ & bit_of(freedom)) != 0; }
  [[nodiscard]] constexpr Freedoms with(Freedoms more) const { return of_bits(bits_ | more.bits_); }
  [[nodiscard]] constexpr Freedoms without(Freedoms fewer) const { return of_bits(bits_ & ~fewer.bits_); }

  friend bool operator==(Freedoms, Freedoms) = default;

 private:
  static constexpr unsigned bit_of(Freedom freedom) { return 1U << static_cast<unsigned>(freedom); }
  static constexpr Freedoms of_bits(unsigned bits) {
    Freedoms freedoms;
    freedoms.bits_ = bits;
    return freedoms;
  }

  unsigned bits_ = 0;
};

/// How a driver with the freedom `rounding` gets from 32 bits to 16. `either` picks the nearer neighbour more often.
enum class HalfRounding : std::uint8_t { nearest, either, toward_zero, away_from_zero };

/// The order in which a driver with the freedom `regrouping` adds the terms of a sum.
enum class Grouping : std::uint8_t {
  backwards,
  by_sign,  ///< those that are added, less those that are subtracted
  shuffled,
  interleaved,  ///< the even ones plus the odd ones
};

/// A line of the user's source.
struct Line {
  std::string file;
  int number = 0;

  friend auto operator<=>(const Line&, const Line&) = default;
};

/// One simulated driver. Each of its errors is a function of the seed, the operation and the operands, so it gives the
/// same bits on every machine, and equal results for equal expressions.
struct Driver {
  std::uint32_t seed = 0;
  Freedoms freedoms;
  HalfRounding half_rounding = HalfRounding::either;
  Grouping grouping = Grouping::backwards;
  bool contrary = false;  ///< every inexact result becomes its farther neighbour, not just every other one
  /// Results move only toward zero. Rounding to nearest has such a bias too, wherever a loop adds the same number.
  bool leans = false;
  int loudness = 1;                     ///< a power of two: its errors are so many times as large as is legal
  std::optional<std::set<Line>> lines;  ///< if set, it uses its freedoms only there

  /// The same bits for the same `what`, and others for another driver.
  [[nodiscard]] std::uint64_t draw(std::uint64_t what) const;

  friend bool operator==(const Driver&, const Driver&) = default;
};

/// What the runs behind a spread disturb.
enum class Disturbance : std::uint8_t {
  rounding,  ///< each inexact result, to one neighbour or the other; at mediump, in 16 bits
  legal,     ///< all that GLSL allows
};

/// The first is contrary, and so no random sample.
std::span<const Driver> drivers_for(Disturbance disturbance);
/// They show which values lie near a jump. The loudest come last.
std::span<const Driver> loud_drivers_for(Disturbance disturbance);
inline constexpr int usual_loudness = 8;

}  // namespace glparity::simulated
