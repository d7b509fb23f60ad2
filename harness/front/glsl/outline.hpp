#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {

/// The tokens from `first` to before `end`.
struct TokenRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// One name that a declaration introduces.
struct Declarator {
  std::size_t name = 0;
  TokenRange sizes;        ///< the brackets after the name
  TokenRange initializer;  ///< with its `=`
};

/// Of variables, a parameter, a member, a structure or a block; or only qualifiers, as in `layout(std430) buffer;`.
struct Declaration {
  TokenRange qualifiers;
  TokenRange type;                   ///< with its brackets, or its braces and `struct`
  std::string_view type_name;        ///< also of the structure or block that it defines
  std::vector<Declaration> members;  ///< of that structure or block
  std::vector<Declarator> declarators;
  std::size_t end = 0;        ///< the token that closes it
  std::size_t scope_end = 0;  ///< of the braces around it, or of the unit
  bool is_global = false;
};

/// The prototype or the definition of a function.
struct Signature {
  std::size_t name = 0;
  TokenRange type;
  std::vector<Declaration> parameters;
  std::optional<std::size_t> body;  ///< its opening brace
};

/// What a unit declares, found from its tokens. The unit must be preprocessed, must compile, and must outlive this.
class Outline {
 public:
  explicit Outline(std::string_view code);

  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  /// Empty outside the unit.
  [[nodiscard]] std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }
  [[nodiscard]] bool is_word(std::size_t i) const { return i < tokens_.size() && tokens_[i].kind == Token::Kind::word; }
  /// The other bracket of a pair; for any other token, itself.
  [[nodiscard]] std::size_t partner(std::size_t i) const { return i < partners_.size() ? partners_[i] : i; }
  /// The first of `stops` outside brackets from `i` on, or else the bracket that closes around `i`.
  [[nodiscard]] std::size_t find(std::size_t i, std::string_view stops) const;
  /// The first token from `i` on that is not part of a `[...]`.
  [[nodiscard]] std::size_t after_brackets(std::size_t i) const;

  /// Global and local ones, in order.
  [[nodiscard]] const std::vector<Declaration>& declarations() const { return declarations_; }
  [[nodiscard]] const std::vector<Signature>& functions() const { return functions_; }

  [[nodiscard]] bool has_qualifier(const Declaration& declaration, std::string_view word) const;
  /// The names in all its `layout(...)`, in order and in lower case.
  [[nodiscard]] std::vector<std::string> layout_ids(const Declaration& declaration) const;

 private:
  void scan(TokenRange statements, bool is_global);
  /// Where the next statement starts, or the first inside this one.
  [[nodiscard]] std::size_t after_other_statement(std::size_t i) const;
  /// Nothing if the tokens at `i` start no declaration. A parameter need not have a name.
  [[nodiscard]] std::optional<Declaration> declaration_at(std::size_t i, bool is_parameter) const;
  [[nodiscard]] std::vector<Declaration> declarations_in(std::size_t bracket) const;
  [[nodiscard]] std::size_t after_qualifiers(std::size_t i) const;

  std::vector<Token> tokens_;
  std::vector<std::size_t> partners_;
  std::vector<Declaration> declarations_;
  std::vector<Signature> functions_;
};

}  // namespace glparity::glsl
