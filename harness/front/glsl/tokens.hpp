#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace glparity::glsl {

/// A word, a number or one character of punctuation. It points into the text that was split.
struct Token {
  enum class Kind : std::uint8_t { word, integer, real, punctuation };

  Kind kind;
  std::string_view text;
  int line;

  friend bool operator==(const Token& token, std::string_view spelling) { return token.text == spelling; }
};

/// Splits GLSL that has no comments.
std::vector<Token> tokenize(std::string_view text);

/// The tokens after the `#` if `line` is a directive; otherwise none.
std::vector<Token> directive_of(std::string_view line);

/// Replaces comments by spaces, so that every other token stays on its line.
std::string strip_comments(std::string_view text);

}  // namespace glparity::glsl
