#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "harness/numeric/scalar.hpp"
#include "references/range.hpp"

namespace glparity::ranges {

/// The values that a conforming driver may leave in one scalar of a buffer.
struct Allowed {
  enum class Written : std::uint8_t { no, maybe, yes };
  using Fields = references::Fields;

  numeric::Number low;   ///< with fields: each field at its lowest
  numeric::Number high;  ///< with fields: each field at its highest
  Fields fields = Fields::whole;
  bool anything = false;          ///< GLSL promises nothing here: any bits, NaN too
  Written written = Written::no;  ///< `no`: the range is the initial value; `maybe`: that is allowed too
  bool computed = false;          ///< false for plain copies and constants
  /// The width is only rounding at the size of the terms that were summed, however near zero the result is.
  bool only_rounding = false;
  /// The width does not come from errors that have grown: GLSL leaves an operation open for the very operands of `cpu`.
  bool is_open = false;
  references::Authority authority =
      references::Authority::specification;  ///< the weakest source among the rules behind the range
  std::uint32_t origin = 0;                  ///< where the width jumped; see AllowedRanges::instability

  /// The sign of zero and the payload of a NaN never matter.
  [[nodiscard]] bool admits(numeric::Number value) const;
  /// How many values an integer, or its widest field, may take. Saturates.
  [[nodiscard]] std::uint64_t choices() const;
  /// Gives the bounds as numbers: those of each field of a packed word, and for the bits of a float those of the float.
  void for_each_span(const std::function<void(double low, double high)>& visit) const;
  /// "[0, 41]", "3", "anything".
  [[nodiscard]] std::string text() const;
};

/// What is allowed in a 32-bit word, where two bounds say it all.
struct WordRange {
  enum class Kind : std::uint8_t {
    other,      ///< only its Allowed tells
    untouched,  ///< nothing writes it
    certain,    ///< one value, of any type; but as a float it may be a NaN, or be flushed
    between,    ///< values of `type`
  };

  std::uint32_t low = 0;
  std::uint32_t high = 0;
  Kind kind = Kind::other;
  numeric::Scalar type = numeric::Scalar::u32;
  bool computed = false;
  references::Authority authority = references::Authority::specification;
  std::uint32_t origin = 0;
};

}  // namespace glparity::ranges
