#include "harness/data/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <limits>
#include <utility>

#include "harness/base/suggest.hpp"
#include "harness/data/case_limits.hpp"
#include "harness/data/values.hpp"

namespace glparity::data {
namespace {

Integer checked(Integer value) {
  if (value < std::numeric_limits<std::int64_t>::min() || value > std::numeric_limits<std::uint64_t>::max()) {
    throw ArithmeticError("the value does not fit in 64 bits");
  }
  return value;
}

Integer multiply(Integer a, Integer b) {
  Integer product = 0;
  return checked(__builtin_mul_overflow(a, b, &product) ? Integer{1} << 64 : product);
}

Integer divisor(Integer value) {
  if (value == 0) throw ArithmeticError("it divides by zero");
  return value;
}

Integer power(Integer base, Integer exponent) {
  if (exponent < 0 || exponent > 64) throw ArithmeticError("an exponent or a shift must be from 0 to 64");
  Integer result = 1;
  for (Integer i = 0; i < exponent; ++i) result = multiply(result, base);
  return result;
}

Integer ceil_div(Integer a, Integer b) { return (a / divisor(b)) + (a % b != 0 && (a < 0) == (b < 0) ? 1 : 0); }

/// How many divisions by `base`, each rounded up, bring `value` down to 1.
Integer ceil_log(Integer value, Integer base) {
  if (base < 2) throw ArithmeticError("the base of ceil_log must be 2 or more");
  Integer steps = 0;
  for (; value > 1; ++steps) value = ceil_div(value, base);
  return steps;
}

struct Operator {
  std::string_view name;
  int precedence;
  Integer (*apply)(Integer, Integer);
};

// An operator comes before those that are its prefix.
constexpr std::array operators{
    Operator{"||", 1, [](Integer a, Integer b) -> Integer { return a != 0 || b != 0; }},
    Operator{"&&", 2, [](Integer a, Integer b) -> Integer { return a != 0 && b != 0; }},
    Operator{"|", 3, [](Integer a, Integer b) { return a | b; }},
    Operator{"&", 4, [](Integer a, Integer b) { return a & b; }},
    Operator{"==", 5, [](Integer a, Integer b) -> Integer { return a == b; }},
    Operator{"!=", 5, [](Integer a, Integer b) -> Integer { return a != b; }},
    Operator{"<<", 7, [](Integer a, Integer b) { return multiply(a, power(2, b)); }},
    Operator{">>", 7, [](Integer a, Integer b) { return (a - (a & (power(2, b) - 1))) / power(2, b); }},
    Operator{"<=", 6, [](Integer a, Integer b) -> Integer { return a <= b; }},
    Operator{">=", 6, [](Integer a, Integer b) -> Integer { return a >= b; }},
    Operator{"<", 6, [](Integer a, Integer b) -> Integer { return a < b; }},
    Operator{">", 6, [](Integer a, Integer b) -> Integer { return a > b; }},
    Operator{"+", 8, [](Integer a, Integer b) { return a + b; }},
    Operator{"-", 8, [](Integer a, Integer b) { return a - b; }},
    Operator{"*", 9, multiply},
    Operator{"/", 9, [](Integer a, Integer b) { return a / divisor(b); }},
    Operator{"%", 9, [](Integer a, Integer b) { return a % divisor(b); }},
};

constexpr std::array functions{
    Operator{"min", 0, [](Integer a, Integer b) { return std::min(a, b); }},
    Operator{"max", 0, [](Integer a, Integer b) { return std::max(a, b); }},
    Operator{"pow", 0, power},
    Operator{"ceil_div", 0, ceil_div},
    Operator{"ceil_log", 0, ceil_log},
};

class Parser {
 public:
  Parser(std::string_view text, const std::function<Integer(std::string_view)>& variable)
      : rest_(text), variable_(variable) {}

  Integer whole() {
    const Integer value = conditional();
    if (!peek().empty()) unexpected("an operator");
    return value;
  }

 private:
  std::string_view peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    return rest_;
  }

  bool accept(std::string_view token) {
    if (!peek().starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) unexpected(fmt::format("`{}`", token));
  }

  [[noreturn]] void unexpected(std::string_view wanted) {
    throw ArithmeticError(peek().empty() ? fmt::format("expected {} at the end", wanted)
                                         : fmt::format("expected {} at `{:.20}`", wanted, rest_));
  }

  template <class Parse>
  Integer nested(Parse parse) {
    if (++depth_ > max_nesting) throw ArithmeticError(fmt::format("it nests deeper than the limit of {}", max_nesting));
    const Integer value = (this->*parse)();
    --depth_;
    return value;
  }

  /// Parses an operand whose value may not be needed, so that `n == 0 ? 0 : 1 / n` does not divide by zero.
  Integer branch(bool taken) {
    const bool was_live = std::exchange(live_, live_ && taken);
    const Integer value = nested(&Parser::conditional);
    live_ = was_live;
    return value;
  }

  Integer conditional() {
    const Integer condition = binary(1);
    if (!accept("?")) return condition;
    const Integer then = branch(condition != 0);
    expect(":");
    const Integer otherwise = branch(condition == 0);
    return condition != 0 ? then : otherwise;
  }

  [[nodiscard]] Integer apply(const Operator& operation, Integer a, Integer b) const {
    return live_ ? checked(operation.apply(a, b)) : 0;
  }

  Integer binary(int least_precedence) {
    Integer left = operand();
    for (;;) {
      const auto* const next =
          std::ranges::find_if(operators, [&](const auto& o) { return peek().starts_with(o.name); });
      if (next == operators.end() || next->precedence < least_precedence) return left;
      accept(next->name);
      left = apply(*next, left, binary(next->precedence + 1));
    }
  }

  Integer operand() {
    if (accept("-")) return checked(-nested(&Parser::operand));
    if (accept("!")) return nested(&Parser::operand) == 0 ? 1 : 0;
    if (accept("(")) {
      const Integer value = nested(&Parser::conditional);
      expect(")");
      return value;
    }
    const std::string_view word = rest_.substr(0, word_length(rest_));
    if (word.empty()) unexpected("a number or a name");
    accept(word);
    if (!is_identifier(word)) return literal(word);
    return accept("(") ? call(word) : variable_(word);
  }

  static Integer literal(std::string_view word) {
    std::string digits(word);
    std::erase(digits, '_');
    const bool hex = digits.starts_with("0x");
    const char* const end = digits.data() + digits.size();
    std::uint64_t value = 0;
    const auto [stop, error] = std::from_chars(digits.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
    if (error != std::errc{} || stop != end)
      throw ArithmeticError(fmt::format("`{:.30}` is not a 64-bit integer", word));
    return value;
  }

  Integer call(std::string_view name) {
    const auto* const function = std::ranges::find(functions, name, &Operator::name);
    if (function == functions.end()) {
      std::vector<std::string> names(functions.size());
      std::ranges::transform(functions, names.begin(), &Operator::name);
      throw ArithmeticError(fmt::format("there is no function `{}`; {}", name, base::suggest(name, names)));
    }
    const Integer first = nested(&Parser::conditional);
    expect(",");
    const Integer second = nested(&Parser::conditional);
    expect(")");
    return apply(*function, first, second);
  }

  std::string_view rest_;
  const std::function<Integer(std::string_view)>& variable_;
  std::size_t depth_ = 0;
  bool live_ = true;
};

}  // namespace

Integer evaluate_arithmetic(std::string_view text, const std::function<Integer(std::string_view name)>& variable) {
  return Parser(text, variable).whole();
}

}  // namespace glparity::data
