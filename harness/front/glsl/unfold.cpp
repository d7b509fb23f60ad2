#include "harness/front/glsl/unfold.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <vector>

#include "harness/front/glsl/tokens.hpp"

namespace glparity::glsl {
namespace {

/// Builtins that turn integer arguments into inexact floats on the desktop: `sqrt(2)`.
bool is_float_builtin(std::string_view word) {
  constexpr auto names =
      std::to_array<std::string_view>({"acos",    "acosh",      "asin", "asinh",       "atan", "atanh",   "cos", "cosh",
                                       "degrees", "exp",        "exp2", "inversesqrt", "log",  "log2",    "mod", "pow",
                                       "sin",     "smoothstep", "sinh", "sqrt",        "tan",  "radians", "tanh"});
  return std::ranges::find(names, word) != names.end();
}

class Unfolder {
 public:
  Unfolder(std::string_view code, Hidden hidden)
      : hidden_(hidden), tokens_(code_tokens(code)), editor_(code), spared_(tokens_.size()) {}

  std::string run() {
    if (hidden_ == Hidden::constants) find_needed_constants();
    for (std::size_t i = 0; i < tokens_.size(); i = std::max(i + 1, constant_context_end(i))) {
      if (at(i) == "[") folded_until_ = std::max(folded_until_, end_of(i + 1, "]"));
      if (spared_[i]) continue;
      if (is_dividend_one(i)) {
        editor_.insert_before(tokens_[i], "(-(0,-");
        editor_.insert_after(tokens_[i], "))");
      } else if (is_hidden_literal(i) || is_hidden_integer(i)) {
        hide(i, i + 1);
      } else if (makes_float(i)) {
        hide(i + 2, end_of(i + 2, ","));
        if (is_float_type(at(i)) && !at(i).starts_with('d')) spare_components(i + 2);
      } else if (tokens_[i] == "const") {
        demote(i);
      }
    }
    return editor_.text();
  }

 private:
  [[nodiscard]] std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }

  /// True if the token could be the type in front of a declared name.
  [[nodiscard]] bool ends_type(std::size_t i) const {
    return i < tokens_.size() && tokens_[i].kind == Token::Kind::word && at(i) != "return" && at(i) != "else" &&
           at(i) != "do";
  }

  /// The first `stop` outside brackets from `i` on, or else the bracket that closes around `i`.
  [[nodiscard]] std::size_t end_of(std::size_t i, std::string_view stop) const {
    for (int depth = 0; i < tokens_.size() && !(depth == 0 && at(i) == stop); ++i) {
      if (at(i) == "(" || at(i) == "[" || at(i) == "{") ++depth;
      if ((at(i) == ")" || at(i) == "]" || at(i) == "}") && --depth < 0) break;
    }
    return i;
  }

  /// Where the language demands a constant, starting at token `i`: the end of that. Otherwise `i`.
  [[nodiscard]] std::size_t constant_context_end(std::size_t i) const {
    if (at(i) == "layout") return end_of(i + 2, ")");
    if (at(i) == "case") return end_of(i, ":");
    if (at(i) == "uniform") return end_of(i, ";");
    const bool array_size = at(i) == "[" && (is_float_type(at(i - 1)) || (ends_type(i - 1) && ends_type(i - 2)));
    return array_size ? end_of(i + 1, "]") : i;
  }

  [[nodiscard]] bool follows_shift(std::size_t i) const {
    return (at(i - 1) == "<" || at(i - 1) == ">") && at(i - 2) == at(i - 1);
  }

  /// A float, or an integer that makes its operation undefined, for which glslang would just make up a result. Other
  /// integers must stay constants, as they size arrays.
  [[nodiscard]] bool is_hidden_literal(std::size_t i) const {
    if (tokens_[i].kind != Token::Kind::integer) return tokens_[i].kind == Token::Kind::real;
    const std::uint64_t value = std::strtoull(std::string(at(i)).c_str(), nullptr, 0);
    const std::string_view before = at(i - 1);
    if (follows_shift(i)) return value >= 32;
    const bool is_negative = before == "-" && !ends_type(i - 2) && at(i - 2) != ")" && at(i - 2) != "]" &&
                             (i < 2 || tokens_[i - 2].kind != Token::Kind::integer);
    if (is_negative) return at(i - 2) == "%" || at(i + 1) == "%" || (at(i + 1) == ")" && at(i + 2) == "%");
    return value == 0 && (before == "/" || before == "%");
  }

  /// A 1 that may end a dividend. glslang writes `matrix / s` as `matrix * (1 / s)`, so the user's own must differ.
  [[nodiscard]] bool is_dividend_one(std::size_t i) const {
    if (tokens_[i].kind != Token::Kind::real && (tokens_[i].kind != Token::Kind::integer || i < folded_until_))
      return false;
    std::size_t next = i + 1;
    while (at(next) == ")") ++next;
    double value = 0;
    std::from_chars(at(i).data(), at(i).data() + at(i).size(), value);
    return at(next) == "/" && static_cast<float>(value) == 1;
  }

  /// Any other integer literal, and a named constant that divides or shifts.
  [[nodiscard]] bool is_hidden_integer(std::size_t i) const {
    if (hidden_ == Hidden::floats || i < folded_until_) return false;
    if (tokens_[i].kind == Token::Kind::integer) return true;
    // A variable may hide the constant's name, and then be followed by `++` or `--`.
    const bool may_step = at(i + 1) == at(i + 2) && at(i + 1) != ")";
    return constants_.contains(at(i)) && (at(i - 1) == "/" || at(i - 1) == "%" || follows_shift(i)) &&
           at(i + 1) != "[" && at(i + 1) != "(" && !may_step;
  }

  /// A call that makes a float even of integer constants.
  [[nodiscard]] bool makes_float(std::size_t i) const {
    return at(i + 1) == "(" && at(i + 2) != ")" && !ends_type(i - 1) &&
           (is_float_type(at(i)) || is_float_builtin(at(i)));
  }

  void hide(std::size_t first, std::size_t end) {
    editor_.insert_before(tokens_[first], "(0,");
    editor_.insert_after(tokens_[end - 1], ")");
  }

  /// With its first argument hidden a constructor is not folded, and float literals in it need no conversion.
  void spare_components(std::size_t argument) {
    for (; tokens_[argument].kind == Token::Kind::real && (at(argument + 1) == "," || at(argument + 1) == ")");
         argument += 2) {
      spared_[argument] = at(argument).find_first_of("lLhH") == std::string_view::npos;
      if (at(argument + 1) == ")") return;
    }
  }

  /// The names that the declaration after `keyword` declares.
  [[nodiscard]] std::vector<std::string_view> declared_names(std::size_t keyword, std::size_t end) const {
    std::vector<std::string_view> names;
    for (std::size_t i = keyword; i < end; i = end_of(i, ",") + 1) {
      std::size_t name = std::min(end_of(i, "="), end) - 1;
      while (at(name) == "]") {
        while (at(name) != "[") --name;
        --name;
      }
      names.push_back(at(name));
    }
    return names;
  }

  [[nodiscard]] bool is_needed(std::size_t keyword, std::size_t end) const {
    return std::ranges::any_of(declared_names(keyword, end),
                               [this](std::string_view name) { return needed_.contains(name); });
  }

  void find_needed_constants() {
    const auto need = [this](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) needed_.insert(at(i));
    };
    for (std::size_t i = 0, end = 0; i < tokens_.size(); i = std::max(i + 1, end)) {
      end = at(i) == "[" ? end_of(i + 1, "]") : constant_context_end(i);
      need(i, end);
    }
    // A constant is declared after those that it is made of.
    for (std::size_t i = tokens_.size(); i-- > 0;) {
      const std::size_t end = tokens_[i] == "const" ? end_of(i, ";") : i;
      if (end > i && at(end) == ";" && is_needed(i, end)) need(i, end);
    }
  }

  void demote(std::size_t keyword) {
    const std::size_t end = end_of(keyword, ";");
    if (at(end) != ";") return;  // a parameter
    bool is_demoted = hidden_ == Hidden::constants && !is_needed(keyword, end);
    for (std::size_t i = keyword; i < end; ++i) {
      const bool reads_variable = demoted_.contains(at(i)) && at(i + 2) != "length" && at(i + 1) != "=";
      is_demoted = is_demoted || is_hidden_literal(i) || is_float_type(at(i)) || makes_float(i) || reads_variable;
    }
    if (is_demoted) {
      editor_.replace(tokens_[keyword], "");
    } else {
      folded_until_ = std::max(folded_until_, end);
    }
    for (const std::string_view name : declared_names(keyword, end)) (is_demoted ? demoted_ : constants_).insert(name);
  }

  Hidden hidden_;
  std::vector<Token> tokens_;
  TokenEditor editor_;
  std::vector<bool> spared_;
  std::set<std::string_view> demoted_;
  std::set<std::string_view> constants_;
  std::set<std::string_view> needed_;  ///< the words in sizes, indices, layouts and cases, and in the constants there
  std::size_t folded_until_ = 0;       ///< the end of an index or a `const`, in which integers must stay constants
};

}  // namespace

std::string unfold(std::string_view code, Hidden hidden) { return Unfolder(code, hidden).run(); }

}  // namespace glparity::glsl
