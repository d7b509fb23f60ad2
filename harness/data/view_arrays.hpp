#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/data/npy.hpp"
#include "harness/model/plan.hpp"

namespace glparity::data {

/// Scalars of one type inside a memory, as NumPy would hold them: without padding.
struct ViewArray {
  struct Axis {
    std::uint64_t count;
    std::uint64_t stride;
  };

  std::string name;  ///< "bodies.velocity"; fit for a file
  numeric::Scalar type = numeric::Scalar::f32;
  std::uint64_t offset = 0;
  std::vector<Axis> axes;  ///< the slowest first

  [[nodiscard]] std::uint64_t size() const;
  /// The contents of a `.npy` file.
  [[nodiscard]] std::string to_npy(std::span<const std::byte> memory) const;
  /// Stores the values of `array`, which has this size and type.
  void fill(std::span<std::byte> memory, const NpyArray& array) const;
};

/// One for a view, or for each member of its structures. An image has its axes as NumPy users index them.
std::vector<ViewArray> arrays_of(const model::View& view);

/// The view's name, fit for a file.
std::string file_stem_of(const model::View& view);

}  // namespace glparity::data
