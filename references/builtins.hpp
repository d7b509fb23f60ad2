#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "references/algebra.hpp"
#include "references/authority.hpp"

namespace glparity::references {

/// A scalar, vector or matrix argument, column after column. A vector is one column.
struct Argument {
  Terms terms;
  std::size_t columns = 1;

  [[nodiscard]] std::size_t rows() const { return terms.size() / columns; }
  [[nodiscard]] Term at(std::size_t column, std::size_t row) const { return terms[(column * rows()) + row]; }
  /// A scalar stands for every component.
  [[nodiscard]] Term operator[](std::size_t i) const { return terms[terms.size() == 1 ? 0 : i]; }
};

using Arguments = std::span<const Argument>;

/// An operator or builtin function of GLSL, as a formula over the operations. Its accuracy is inherited from theirs.
struct Builtin {
  enum class Shapes : std::uint8_t {
    scalar_or_vector,
    vector,
    any,  ///< scalar, vector or matrix
    matrix,
    square_matrix,
    fixed,  ///< one signature, such as `cross` or `packHalf2x16`
  };

  /// What the prototype of GLSL ES fixes, whatever the arguments' precision.
  struct Prototype {
    std::optional<numeric::Precision> operation;
    std::optional<numeric::Precision> result;
    std::uint8_t counted_arguments = 4;  ///< the leading ones whose precision counts
  };

  /// The function's name, or the operator: "+", "matrix *", "unary -". The two forms of `atan` and `mix` share a row.
  std::string_view name;
  /// The component types of the first argument: `b`ool, `i`nt, `u`int, `l` int64_t, `L` uint64_t, `f`loat, `d`ouble.
  std::string_view types;
  Shapes shapes;
  /// The formula that the accuracy is inherited from, for the manual; empty for a single operation or an exact result.
  std::string_view formula;
  /// Takes the `in` arguments; gives the components of the result, then those of the `out` arguments.
  std::function<Terms(Arguments)> expand;
  Prototype prototype{};
  Authority authority = Authority::specification;  ///< for the formula
  /// Its result starts again with each period, so a wide range of it is noise, whatever made the argument's wide.
  bool is_sawtooth = false;
};

std::span<const Builtin> builtins();
/// Throws std::out_of_range for a name that the table lacks.
const Builtin& builtin_named(std::string_view name);

/// A constructor's conversion of one scalar, with the cases that GLSL leaves undefined. To a small type it is in
/// the type that holds that, and has yet to be wrapped or rounded.
Term checked_conversion(numeric::Scalar type, Term x);

}  // namespace glparity::references
