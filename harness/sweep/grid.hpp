#pragma once

#include <cstdint>
#include <vector>

#include "harness/sweep/axes.hpp"

namespace glparity::sweeps {

/// Inputs that differ only in the last argument, by equal steps. Floats share a sign and a binade; a zero and an
/// infinity are alone.
struct Run {
  std::uint32_t offset = 0;  ///< in its part
  std::uint32_t count = 0;
};

/// Every input of a sweep whose arguments have at most 32 bits together. Those bits are the input's pattern, and every
/// `stride`th pattern is taken. A part is what one dispatch computes; its size is the same on every machine.
class Grid {
 public:
  Grid(std::vector<Axis> axes, std::uint64_t stride);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] std::uint32_t stride() const { return stride_; }
  [[nodiscard]] std::uint32_t part_size() const { return part_size_; }
  /// Of the parts that have an input in range.
  [[nodiscard]] std::size_t part_count() const { return firsts_.size(); }

  [[nodiscard]] std::uint32_t pattern(std::size_t part, std::uint32_t offset) const {
    return firsts_[part] + (offset * stride_);
  }
  [[nodiscard]] Point point(std::uint32_t pattern) const;
  /// The inputs of a part that are in range.
  [[nodiscard]] std::vector<Run> runs(std::size_t part) const { return runs_from(firsts_[part], false); }

 private:
  [[nodiscard]] std::vector<Run> runs_from(std::uint64_t first, bool only_one) const;

  std::vector<Axis> axes_;
  std::uint32_t stride_;
  std::uint64_t patterns_ = 1;
  std::uint32_t part_size_;
  std::vector<std::uint64_t> edges_;  ///< the patterns of the last argument at which a run ends
  std::vector<std::uint32_t> firsts_;
};

}  // namespace glparity::sweeps
