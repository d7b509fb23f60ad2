#include "harness/read/expression_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "harness/base/errors.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/kernel_source.hpp"

namespace glparity::read {

using model::FunctionInput;
using model::Value;
using numeric::Scalar;
using shader::Type;

namespace {

struct Literal {
  Value value;
  Scalar type;
};

std::optional<Value> parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const bool hex = text.starts_with("0x");
  std::uint64_t magnitude = 0;
  const auto [stop, error] =
      std::from_chars(text.data() + (hex ? 2 : 0), text.data() + text.size(), magnitude, hex ? 16 : 10);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  if (!negative) return Value{numeric::Number::of(magnitude)};
  // An integer has no -0, and the caller's float may want one.
  if (magnitude == 0 || magnitude > std::uint64_t{1} << 63U) return std::nullopt;
  return Value{static_cast<std::int64_t>(0 - magnitude)};
}

std::optional<Value> parse_number(const std::string& text) {
  if (auto integer = parse_integer(text)) return integer;
  char* stop = nullptr;
  const double value = std::strtod(text.c_str(), &stop);
  return !text.empty() && *stop == '\0' ? std::optional(Value{model::Decimal{value}}) : std::nullopt;
}

std::optional<Literal> parse_literal(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (text == "true" || text == "false") return Literal{{text == "true"}, Scalar::boolean};
  using enum Scalar;
  constexpr std::array<std::pair<std::string_view, Scalar>, 7> suffixes{
      {{"", f32}, {"lf", f64}, {"ul", u64}, {"l", i64}, {"u", u32}, {"i", i32}, {"f", f32}}};
  for (const auto& [suffix, type] : suffixes) {
    if (!text.ends_with(suffix)) continue;
    if (auto value = parse_number(text.substr(0, text.size() - suffix.size()))) return Literal{std::move(*value), type};
  }
  return std::nullopt;
}

/// One number fills a vector, and the diagonal of a matrix.
Value::List spread(const Value& value, const Type& type) {
  if (type.kind != Type::Kind::matrix) return Value::List(data::scalar_count(type), value);
  const std::uint64_t rows = type.element().count;
  Value::List values(data::scalar_count(type));
  for (std::uint64_t i = 0; i < std::min(rows, type.count); ++i) values[(i * rows) + i] = value;
  return values;
}

FunctionInput parse_input(const std::string& argument) {
  const auto fail = [&argument](std::string_view why) {
    throw InputError(
        fmt::format("{}: {}; write values like x=1.5, n=32u, k=-7i, v=vec2(300,400) or h=mediump:300", argument, why));
  };
  std::string text = argument;
  std::erase(text, ' ');
  const std::size_t equals = text.find('=');
  FunctionInput input{.name = text.substr(0, equals)};
  if (equals == std::string::npos || !data::is_identifier(input.name)) fail("this is not NAME=VALUE");
  text.erase(0, equals + 1);
  if (const std::size_t colon = text.find(':'); colon != std::string::npos) {
    input.type = text.substr(0, colon) + " ";
    text.erase(0, colon + 1);
  }
  const std::size_t open = text.ends_with(')') ? text.find('(') : std::string::npos;
  const std::string components = open == std::string::npos ? text : text.substr(open + 1, text.size() - open - 2);

  Value::List values;
  for (std::size_t start = 0; start <= components.size();) {
    const std::size_t comma = std::min(components.find(',', start), components.size());
    const std::optional<Literal> literal = parse_literal(components.substr(start, comma - start));
    if (!literal) fail(fmt::format("`{}` is not a number", components.substr(start, comma - start)));
    if (values.empty())
      input.type += open == std::string::npos ? numeric::glsl_name(literal->type) : text.substr(0, open);
    values.push_back(literal->value);
    start = comma + 1;
  }
  const std::optional<Type> type = data::parse_type(input.type);
  if (!type) fail(fmt::format("`{}` is not a scalar, vector or matrix type", input.type));
  if (values.size() == 1) values = spread(values.front(), *type);
  if (values.size() != data::scalar_count(*type))
    fail(fmt::format("a {} does not take {} numbers", type->name, values.size()));
  input.values = Value{std::move(values)};
  return input;
}

}  // namespace

model::Case expression_case(const std::string& expression, std::span<const std::string> arguments,
                            std::span<const std::filesystem::path> includes, const model::Overrides& overrides) {
  model::FunctionCall function{
      .call = expression, .library = {{}, overrides.defines, overrides.include_directories}, .line = 1};
  for (const std::filesystem::path& path : includes) function.library.units.push_back(glsl::read_source(path));
  for (const std::string& argument : arguments) {
    FunctionInput input = parse_input(argument);
    if (std::ranges::count(function.inputs, input.name, &FunctionInput::name) != 0) {
      throw InputError(fmt::format("`{}` has two values; keep one", input.name));
    }
    function.inputs.push_back(std::move(input));
  }
  return {.name = expression, .file = "expression", .body = std::move(function)};
}

}  // namespace glparity::read
