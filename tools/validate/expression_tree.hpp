#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "harness/model/plan.hpp"

namespace glparity::validate {

/// The invocations of a random kernel. The driver's compiler takes far longer than running them.
inline constexpr std::uint32_t lanes = 64;

/// A scalar, vector or matrix type.
struct Shape {
  numeric::Scalar scalar = numeric::Scalar::f32;
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;

  [[nodiscard]] std::uint32_t components() const { return rows * columns; }
  [[nodiscard]] std::string name() const;
  friend auto operator<=>(const Shape&, const Shape&) = default;
};

/// A variable that comes from a buffer.
struct Input {
  numeric::Precision precision = numeric::Precision::high;
  std::vector<numeric::Number> values;  ///< lane after lane
};

/// An input, a constant, or an operation on other trees.
struct Tree {
  Shape shape;
  /// GLSL in which `$0` to `$9` are the operands and `$t`, `$k` and `$x` are fresh names. The last line is the value;
  /// lines before it are statements. `terms` is a buffer of 256 floats, and `$i` the lane.
  std::string text;
  std::vector<Tree> operands;
  std::shared_ptr<const Input> input;

  /// 0 for a leaf.
  [[nodiscard]] int depth() const;
  [[nodiscard]] bool has_statements() const;
};

/// A kernel that stores the value of each tree, in each lane.
struct TreeKernel {
  numeric::Precision precision = numeric::Precision::high;  ///< of its temporaries
  std::vector<Tree> results;
  std::vector<numeric::Number> terms;
};

/// The kernel's statements, with the values that its inputs have in one lane.
std::string listing(const TreeKernel& kernel, std::uint32_t lane);

/// A line "// constant: TEXT" for each part of the kernel's trees that no input reaches.
std::string constant_parts(const TreeKernel& kernel);

/// Its `buffers` are one array of `lanes` values for each result. Throws as `compile` does.
model::Plan plan_of(const TreeKernel& kernel, const shader::Target& target);

/// "vec2(1.0, 0.5)", from the values of all components.
std::string literal(const Shape& shape, std::span<const numeric::Number> values);

}  // namespace glparity::validate
