#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/numeric/scalar.hpp"
#include "harness/shader/image.hpp"

namespace glparity::random {

/// The invocations of a random kernel, all in one group. The driver's compiler takes far longer than running them.
inline constexpr std::uint32_t lanes = 64;

/// A type: a scalar, vector or matrix, unless it is `compound`.
struct Shape {
  numeric::Scalar scalar = numeric::Scalar::f32;
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;
  std::string_view compound;  ///< the name of an array or a structure

  [[nodiscard]] std::uint32_t components() const { return rows * columns; }
  [[nodiscard]] std::string name() const;
  friend auto operator<=>(const Shape&, const Shape&) = default;
};

/// A variable that comes from a buffer.
struct Input {
  numeric::Precision precision = numeric::Precision::high;
  std::vector<numeric::Number> values;  ///< lane after lane
};

/// An input, a constant, or an operation or statement made of other trees.
struct Tree {
  Shape shape;
  /// GLSL in which `$0` to `$9` are the operands, `$t`, `$k` and `$x` are fresh names, and `@` is the name of `shape`.
  /// The last line is the value; lines before it are statements. `$i` is the lane, and `$z` a `uint` 0 from a buffer.
  std::string text;
  std::vector<Tree> operands;
  /// The builtin's name in the table of builtins, or a word such as "loop" or "constant".
  std::string_view family;
  /// It has no value: its text is whole lines, and it stands at the start of one.
  bool is_statement = false;
  std::shared_ptr<const Input> input;
  /// Only for one result of a kernel: its four components go to an image of this format.
  const shader::ImageFormat* image = nullptr;

  /// 0 for a leaf.
  [[nodiscard]] int depth() const;
  /// Whether that is true of this tree or of any part of it.
  [[nodiscard]] bool contains(const std::function<bool(const Tree&)>& is_it) const;
  [[nodiscard]] bool has_statements() const;
  /// No input or variable reaches it, so a compiler can fold it.
  [[nodiscard]] bool is_constant() const;
};

/// A kernel that stores the value of each result, in each lane. Its text may name these, which it then gets:
///
///     terms    a buffer of floats
///     totals   a buffer of 2 * `lanes` integers, 0 at first
///     cells    an r32i image of `lanes` x 2 texels, 0 at first
struct TreeKernel {
  numeric::Precision precision = numeric::Precision::high;  ///< of its temporaries
  std::vector<Tree> results;
  std::vector<numeric::Number> terms;
  /// A fragment shader has a pixel for each lane, in two rows, and the input `v`, whose corners are the first terms.
  bool is_fragment = false;
  /// Statements at global scope. Only a program has any.
  std::vector<Tree> declarations;

  [[nodiscard]] bool is_program() const { return !declarations.empty(); }
  [[nodiscard]] bool contains(const std::function<bool(const Tree&)>& is_it) const;
};

/// "vec2(1.0, 0.5)", from the values of all components.
Tree constant(const Shape& shape, std::span<const numeric::Number> values);

Tree statement(std::string text, std::vector<Tree> operands = {}, std::string_view family = "");

}  // namespace glparity::random
