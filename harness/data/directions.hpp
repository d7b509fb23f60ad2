#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace glparity::data {

/// A vector of up to four components; the others are 0.
using Direction = std::array<double, 4>;

/// Nothing for a vector that has no direction.
std::optional<Direction> normalized(Direction vector);

/// Draws vectors of length 1, the same on every machine.
class DirectionSampler {
 public:
  /// `bounds` has the least and the greatest value of each component.
  explicit DirectionSampler(std::vector<std::pair<double, double>> bounds);

  /// True if next to no direction lies inside the bounds.
  [[nodiscard]] bool is_empty() const { return specials_.empty(); }
  /// The axes and the diagonals, both ways round, as far as the bounds allow.
  [[nodiscard]] const std::vector<Direction>& specials() const { return specials_; }
  /// Evenly over the sphere; but one `sample` in four lies close to an axis or to a plane between two.
  [[nodiscard]] Direction draw(std::uint64_t sample, std::uint64_t bits) const;

 private:
  [[nodiscard]] bool admits(const std::optional<Direction>& direction) const;
  [[nodiscard]] std::optional<Direction> find(std::uint64_t bits, bool grazing) const;

  std::vector<std::pair<double, double>> bounds_;
  std::vector<Direction> specials_;
};

}  // namespace glparity::data
