#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "harness/sweep/question.hpp"

namespace glparity::sweeps {

/// The allowed ranges of a call that unpacks floats from a word. Each component depends on a few bits only, so the
/// model is asked once for each of their patterns.
class FieldRanges {
 public:
  /// Nothing for any other call.
  static std::optional<FieldRanges> of(const Question& question, const Subject& subject);

  /// True only if the result is inside a range that is narrow enough to judge it.
  [[nodiscard]] bool accepts(std::uint32_t argument, std::uint32_t component, std::uint32_t result) const {
    return fields_[component].accepts(argument, result);
  }
  [[nodiscard]] bool is_undefined(std::uint32_t argument, std::uint32_t component) const {
    const Field& field = fields_[component];
    return field.undefined[(argument >> field.shift) & field.mask];
  }
  /// Whether it accepts all the results, for the arguments `first`, `first + step`, ...
  [[nodiscard]] bool accepts_all(std::uint32_t first, std::uint32_t step, std::span<const std::uint32_t> results) const;

 private:
  struct Field {
    int shift = 0;
    std::uint32_t mask = 0;
    std::vector<std::pair<float, float>> bounds;  ///< by pattern; empty ones accept nothing
    std::vector<bool> undefined;                  ///< by pattern: GLSL promises nothing

    [[nodiscard]] bool accepts(std::uint32_t argument, std::uint32_t result) const {
      const auto [low, high] = bounds[(argument >> shift) & mask];
      return (static_cast<unsigned>(low <= std::bit_cast<float>(result)) &
              static_cast<unsigned>(std::bit_cast<float>(result) <= high)) != 0;
    }
  };

  std::vector<Field> fields_;  ///< by component
};

}  // namespace glparity::sweeps
