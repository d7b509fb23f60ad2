#include "harness/read/piglit/piglit_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "harness/base/errors.hpp"

namespace glparity::piglit {

using numeric::Number;
using numeric::Scalar;

namespace {

bool is_separator(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == '(' || c == ')' || c == ','; }

std::string_view first_word(std::string_view text) {
  const auto* const start = std::ranges::find_if_not(text, is_separator);
  return {start, std::find_if(start, text.end(), [](char c) { return is_separator(c) || c == '#'; })};
}

std::string_view after(std::string_view text, std::string_view word) { return {word.end(), text.end()}; }

template <class T, class... Base>
bool parse_whole(std::string_view text, T& value, Base... base) {
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc{} && stop == text.end();
}

bool is_hex(std::string_view digits) { return digits.starts_with("0x") || digits.starts_with("0X"); }

}  // namespace

Line::Line(const std::filesystem::path& file, int number, std::string_view text)
    : file_(&file), number_(number), whole_(text), rest_(text) {}

std::string Line::text() const {
  std::string words;
  for (std::string_view rest = whole_, next; !(next = first_word(rest)).empty(); rest = after(rest, next)) {
    words.append(words.empty() ? "" : " ").append(next);
  }
  return words;
}

std::string_view Line::peek() const { return first_word(rest_); }

bool Line::accept(std::string_view words) {
  std::string_view rest = rest_;
  for (std::string_view wanted; !(wanted = first_word(words)).empty(); words = after(words, wanted)) {
    const std::string_view found = first_word(rest);
    if (found != wanted) return false;
    rest = after(rest, found);
  }
  rest_ = rest;
  return true;
}

std::string_view Line::word(std::string_view what) {
  const std::string_view found = peek();
  if (found.empty()) expected(what, found);
  rest_ = after(rest_, found);
  return found;
}

std::uint32_t Line::natural(std::string_view what, std::uint32_t most) {
  const std::string_view found = word(what);
  std::uint32_t value = 0;
  if (!parse_whole(found, value) || value > most) expected(fmt::format("{} from 0 to {}", what, most), found);
  return value;
}

double Line::real(std::string_view what) {
  const std::string_view found = word(what);
  double value = 0;
  if (!parse_whole(found.substr(found.starts_with('+') ? 1 : 0), value)) expected(what, found);
  return value;
}

Number Line::integer(Scalar type, bool octal) {
  const std::string_view found = word("an integer");
  std::string_view digits = found.substr(found.starts_with('-') || found.starts_with('+') ? 1 : 0);
  const int base = is_hex(digits) ? 16 : (octal && digits.starts_with('0') ? 8 : 10);
  if (base == 16) digits.remove_prefix(2);
  std::uint64_t bits = 0;
  if (!parse_whole(digits, bits, base)) expected("an integer", found);
  if (found.starts_with('-')) bits = 0 - bits;
  return {type, numeric::size_of(type) == 4 ? bits & UINT32_MAX : bits};
}

Number Line::value(Scalar type) {
  return numeric::is_float(type) && !is_hex(peek()) ? Number::from_double(type, real("a number")) : integer(type, true);
}

Number Line::expected_value(Scalar type) { return numeric::is_float(type) ? value(type) : integer(type, false); }

Comparison Line::comparison() {
  constexpr std::string_view what = "one of == != < <= > >=";
  const std::string_view found = word(what);
  if (found == "==") return {.equal = true};
  if (found == "!=") return {.less = true, .greater = true};
  if (found == "<" || found == "<=") return {.less = true, .equal = found.size() == 2};
  if (found == ">" || found == ">=") return {.equal = found.size() == 2, .greater = true};
  expected(what, found);
}

void Line::fail(std::string_view message) const { throw InputError(file_->string(), number_, message); }

void Line::expected(std::string_view what, std::string_view found) const {
  if (found.empty()) fail(fmt::format("the line ends too early; add {}", what));
  fail(fmt::format("expected {}, but found `{}`", what, found.substr(0, 80)));
}

}  // namespace glparity::piglit
