#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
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

/// `float`, `double`, or a vector or matrix of them.
bool is_float_type(std::string_view word);

/// A word of a layout qualifier, in lower case: glslang takes them in any.
std::string layout_id(const Token& token);

/// The tokens of preprocessed GLSL, without those of the directives that remain.
std::vector<Token> code_tokens(std::string_view text);

/// Changes a text at its tokens. The new parts must hold no line end, so that every token stays on its line.
class TokenEditor {
 public:
  explicit TokenEditor(std::string_view text) : text_(text) {}

  void insert_before(const Token& token, std::string_view part) { edit(token).before += part; }
  void insert_after(const Token& token, std::string_view part) { edit(token).after += part; }
  void replace(const Token& token, std::string part) { edit(token).spelling = std::move(part); }

  [[nodiscard]] std::string text() const;

 private:
  struct Edit {
    std::size_t size;
    std::string spelling;
    std::string before;
    std::string after;
  };

  Edit& edit(const Token& token);

  std::string_view text_;
  std::map<std::size_t, Edit> edits_;  ///< by where the token starts
};

/// Replaces comments by spaces, so that every other token stays on its line.
std::string strip_comments(std::string_view text);

}  // namespace glparity::glsl
