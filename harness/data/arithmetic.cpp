#include "harness/data/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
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

template <class T>
T divisor(T value) {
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

double as_real(const Quantity& value) {
  return std::visit([](auto number) { return static_cast<double>(number); }, value);
}

bool is_whole(double value) { return std::fabs(value) < 0x1p64 && value == std::trunc(value); }

Quantity rounded(double whole) {
  if (!is_whole(whole)) throw ArithmeticError("the value does not fit in 64 bits");
  return static_cast<Integer>(whole);
}

Quantity truth(bool value) { return Integer{value ? 1 : 0}; }

struct Operator {
  std::string_view name;
  int precedence;                            ///< of a function: the number of its arguments
  Integer (*on_integers)(Integer, Integer);  ///< null: they are converted
  Quantity (*on_reals)(double, double);      ///< null: it takes only integers
};

constexpr Operator for_both(std::string_view name, int precedence, auto apply) {
  using Apply = decltype(apply);
  return {name, precedence, [](Integer a, Integer b) -> Integer { return Apply()(a, b); },
          [](double a, double b) -> Quantity {
            if constexpr (std::is_same_v<decltype(Apply()(a, b)), bool>) {
              return truth(Apply()(a, b));
            } else {
              return Apply()(a, b);
            }
          }};
}

// An operator comes before those that are its prefix.
constexpr std::array operators{
    for_both("||", 1, [](auto a, auto b) { return a != 0 || b != 0; }),
    for_both("&&", 2, [](auto a, auto b) { return a != 0 && b != 0; }),
    Operator{"|", 3, [](Integer a, Integer b) { return a | b; }},
    Operator{"&", 4, [](Integer a, Integer b) { return a & b; }},
    for_both("==", 5, std::equal_to()),
    for_both("!=", 5, std::not_equal_to()),
    Operator{"<<", 7, [](Integer a, Integer b) { return multiply(a, power(2, b)); }},
    Operator{">>", 7, [](Integer a, Integer b) { return (a - (a & (power(2, b) - 1))) / power(2, b); }},
    for_both("<=", 6, std::less_equal()),
    for_both(">=", 6, std::greater_equal()),
    for_both("<", 6, std::less()),
    for_both(">", 6, std::greater()),
    for_both("+", 8, std::plus()),
    for_both("-", 8, std::minus()),
    Operator{"*", 9, multiply, [](double a, double b) -> Quantity { return a * b; }},
    Operator{"/", 9, [](Integer a, Integer b) { return a / divisor(b); },
             [](double a, double b) -> Quantity { return a / divisor(b); }},
    Operator{"%", 9, [](Integer a, Integer b) { return a % divisor(b); }},
};

constexpr std::array functions{
    for_both("min", 2, [](auto a, auto b) { return std::min(a, b); }),
    for_both("max", 2, [](auto a, auto b) { return std::max(a, b); }),
    Operator{"pow", 2, power, [](double a, double b) -> Quantity { return std::pow(a, b); }},
    Operator{"ceil_div", 2, ceil_div},
    Operator{"ceil_log", 2, ceil_log},
    Operator{"floor", 1, [](Integer a, Integer) { return a; }, [](double a, double) { return rounded(std::floor(a)); }},
    Operator{"ceil", 1, [](Integer a, Integer) { return a; }, [](double a, double) { return rounded(std::ceil(a)); }},
    Operator{"sqrt", 1, nullptr, [](double a, double) -> Quantity { return std::sqrt(a); }},
};

/// The float literal that `text` starts with, and its length.
std::optional<std::pair<double, std::size_t>> leading_real(std::string_view text) {
  if (text.empty() || (text[0] != '.' && (text[0] < '0' || text[0] > '9'))) return std::nullopt;
  const std::string start(text.substr(0, 400));
  char* end = nullptr;
  const double value = std::strtod(start.c_str(), &end);
  const std::string_view literal(start.data(), end);
  const bool is_real =
      literal.find_first_of(literal.find_first_of("xX") == 1 ? ".pP" : ".eE") != std::string_view::npos;
  return is_real ? std::optional(std::pair(value, literal.size())) : std::nullopt;
}

using Variables = std::function<Quantity(std::string_view)>;

bool has_real_operand(std::string_view text, const Variables& variable) {
  while (!text.empty()) {
    if (leading_real(text)) return true;
    const std::string_view word = text.substr(0, std::max<std::size_t>(word_length(text), 1));
    text.remove_prefix(word.size());
    if (!is_identifier(word)) continue;
    if (text.substr(std::min(text.find_first_not_of(" \t\n"), text.size())).starts_with('(')) {
      if (word == "sqrt") return true;
    } else if (const Quantity value = variable(word);
               std::holds_alternative<double>(value) && !is_whole(as_real(value))) {
      return true;
    }
  }
  return false;
}

class Parser {
 public:
  Parser(std::string_view text, const Variables& variable)
      : rest_(text), variable_(variable), has_reals_(has_real_operand(text, variable)) {}

  Quantity whole() {
    const Quantity value = conditional();
    if (!peek().empty()) unexpected("an operator");
    if (!std::isfinite(as_real(value))) throw ArithmeticError("the value is not a finite number");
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
  Quantity nested(Parse parse) {
    if (++depth_ > max_nesting) throw ArithmeticError(fmt::format("it nests deeper than the limit of {}", max_nesting));
    const Quantity value = (this->*parse)();
    --depth_;
    return value;
  }

  /// Parses an operand whose value may not be needed, so that `n == 0 ? 0 : 1 / n` does not divide by zero.
  Quantity branch(bool taken) {
    const bool was_live = std::exchange(live_, live_ && taken);
    const Quantity value = nested(&Parser::conditional);
    live_ = was_live;
    return value;
  }

  Quantity conditional() {
    const Quantity condition = binary(1);
    if (!accept("?")) return condition;
    const Quantity then = branch(as_real(condition) != 0);
    expect(":");
    const Quantity otherwise = branch(as_real(condition) == 0);
    return as_real(condition) != 0 ? then : otherwise;
  }

  [[nodiscard]] Quantity apply(const Operator& operation, const Quantity& a, const Quantity& b) const {
    if (!live_) return Integer{0};
    if (operation.on_integers != nullptr && std::holds_alternative<Integer>(a) && std::holds_alternative<Integer>(b))
      return checked(operation.on_integers(std::get<Integer>(a), std::get<Integer>(b)));
    if (operation.on_reals == nullptr)
      throw ArithmeticError(fmt::format("`{}` takes integers; floor() and ceil() make one", operation.name));
    const Quantity result = operation.on_reals(as_real(a), as_real(b));
    if (!std::isfinite(as_real(result)))
      throw ArithmeticError(fmt::format("`{}` gives no finite number", operation.name));
    return result;
  }

  Quantity binary(int least_precedence) {
    Quantity left = operand();
    for (;;) {
      const auto* const next =
          std::ranges::find_if(operators, [&](const auto& o) { return peek().starts_with(o.name); });
      if (next == operators.end() || next->precedence < least_precedence) return left;
      accept(next->name);
      left = apply(*next, left, binary(next->precedence + 1));
    }
  }

  Quantity operand() {
    if (accept("-")) {
      const Quantity value = nested(&Parser::operand);
      return std::holds_alternative<Integer>(value) ? Quantity(checked(-std::get<Integer>(value))) : -as_real(value);
    }
    if (accept("!")) return truth(as_real(nested(&Parser::operand)) == 0);
    if (accept("(")) {
      const Quantity value = nested(&Parser::conditional);
      expect(")");
      return value;
    }
    if (const auto real = leading_real(rest_)) {
      rest_.remove_prefix(real->second);
      return real->first;
    }
    const std::string_view word = rest_.substr(0, word_length(rest_));
    if (word.empty()) unexpected("a number or a name");
    accept(word);
    if (!is_identifier(word)) return literal(word);
    if (accept("(")) return call(word);
    const Quantity value = variable_(word);
    return has_reals_ || std::holds_alternative<Integer>(value) ? value : rounded(as_real(value));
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

  Quantity call(std::string_view name) {
    const auto* const function = std::ranges::find(functions, name, &Operator::name);
    if (function == functions.end()) {
      std::vector<std::string> names(functions.size());
      std::ranges::transform(functions, names.begin(), &Operator::name);
      throw ArithmeticError(fmt::format("there is no function `{}`; {}", name, base::suggest(name, names)));
    }
    const Quantity first = nested(&Parser::conditional);
    if (function->precedence == 2) expect(",");
    const Quantity second = function->precedence == 2 ? nested(&Parser::conditional) : first;
    expect(")");
    return apply(*function, first, second);
  }

  std::string_view rest_;
  const Variables& variable_;
  bool has_reals_;
  std::size_t depth_ = 0;
  bool live_ = true;
};

}  // namespace

Quantity evaluate_arithmetic(std::string_view text, const std::function<Quantity(std::string_view name)>& variable) {
  return Parser(text, variable).whole();
}

}  // namespace glparity::data
