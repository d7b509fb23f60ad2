#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "harness/numeric/scalar.hpp"

namespace glparity::piglit {

/// "observed op expected".
struct Comparison {
  bool less = false;
  bool equal = false;
  bool greater = false;

  template <class T>
  [[nodiscard]] bool holds(T observed, T expected) const {
    if (observed == expected) return equal;
    return observed < expected ? less : (observed > expected ? greater : less && greater);
  }
};

/// Reads one line from left to right. Brackets and commas count as spaces, and what is not asked for is ignored.
/// Whatever does not find what it is asked for throws InputError.
class Line {
 public:
  Line(const std::filesystem::path& file, int number, std::string_view text);

  [[nodiscard]] int number() const { return number_; }
  /// Without indentation, comment and repeated spaces.
  [[nodiscard]] std::string text() const;
  /// The next word, or nothing at the end of the line or at a comment.
  [[nodiscard]] std::string_view peek() const;

  /// Moves past `words` if they come next.
  bool accept(std::string_view words);
  std::string_view word(std::string_view what);
  /// A decimal from 0 to `most`.
  std::uint32_t natural(std::string_view what, std::uint32_t most = INT32_MAX);
  double real(std::string_view what);
  /// An integer as in C, wrapped to the width of `type`, or a float; `0x` gives a float's bits.
  numeric::Number value(numeric::Scalar type);
  /// The same, but a leading 0 does not mean octal.
  numeric::Number expected_value(numeric::Scalar type);
  Comparison comparison();

  [[noreturn]] void fail(std::string_view message) const;

 private:
  [[noreturn]] void expected(std::string_view what, std::string_view found) const;
  numeric::Number integer(numeric::Scalar type, bool octal);

  const std::filesystem::path* file_;
  int number_;
  std::string_view whole_;
  std::string_view rest_;
};

}  // namespace glparity::piglit
