#include "harness/read/expression_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "harness/base/errors.hpp"
#include "harness/data/case_limits.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/read/toml/read_globals.hpp"
#include "harness/shader/target.hpp"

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

/// Reads "1.5", "vec2(300,400)" or "Light(vec3(1),2)".
class ArgumentParser {
 public:
  explicit ArgumentParser(const std::string& argument) : argument_(argument), rest_(argument) {
    std::erase(rest_, ' ');
  }

  FunctionInput input() {
    FunctionInput input{.name = take_until("=")};
    if (!accept('=') || !data::is_identifier(input.name)) fail("this is not NAME=VALUE");
    while (rest_.find(':') != std::string::npos) {
      const std::string qualifier = take_until(":");
      accept(':');
      if (qualifier == "unit") {
        input.unit = true;
      } else {
        input.type += qualifier + " ";
      }
    }
    const auto [value, type] = typed_value(0);
    if (!rest_.empty()) fail(fmt::format("`{}` follows the value", rest_));
    input.type += type;
    if (input.type != type && !data::parse_type(input.type))
      fail(fmt::format("`{}` is not a scalar, vector or matrix type", input.type));
    input.values = Value{Value::List{value}};
    return input;
  }

 private:
  [[noreturn]] void fail(std::string_view why) const {
    throw InputError(
        fmt::format("{}: {}; write values like x=1.5, n=32u, k=-7i, v=vec2(300,400) or h=mediump:300", argument_, why));
  }

  std::string take_until(std::string_view stops) {
    std::string start = rest_.substr(0, rest_.find_first_of(stops));
    rest_.erase(0, start.size());
    return start;
  }

  bool accept(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.erase(0, 1);
    return found;
  }

  std::pair<Value, std::string> typed_value(std::size_t depth) {
    if (depth > data::max_nesting) fail("it nests too deeply");
    const std::string word = take_until("(,)");
    if (!accept('(')) {
      const std::optional<Literal> literal = parse_literal(word);
      if (!literal) fail(fmt::format("`{}` is not a number", word));
      return {literal->value, std::string(numeric::glsl_name(literal->type))};
    }
    Value::List parts{typed_value(depth + 1).first};
    while (accept(',')) parts.push_back(typed_value(depth + 1).first);
    if (!accept(')')) fail("a `)` is missing");
    // The library says what any other name is.
    if (const std::optional<Type> type = data::parse_type(word)) {
      if (parts.size() == 1) parts = spread(parts.front(), *type);
      if (parts.size() != data::scalar_count(*type) || std::ranges::any_of(parts, data::is_composite))
        fail(fmt::format("a {} takes 1 or {} numbers", type->name, data::scalar_count(*type)));
    }
    return {{std::move(parts)}, word};
  }

  const std::string& argument_;
  std::string rest_;
};

}  // namespace

model::Case expression_case(const std::string& expression, std::span<const std::string> arguments,
                            std::span<const std::filesystem::path> includes, const model::Overrides& overrides) {
  model::FunctionCall function{.call = expression,
                               .library = {{}, overrides.defines, overrides.include_directories},
                               .line = 1,
                               .globals = toml::globals_from_arguments(overrides)};
  function.library.stage = overrides.stage.value_or(shader::Stage::compute);
  for (const std::filesystem::path& path : includes) function.library.units.push_back(glsl::read_source(path));
  for (const std::string& argument : arguments) {
    FunctionInput input = ArgumentParser(argument).input();
    if (std::ranges::count(function.inputs, input.name, &FunctionInput::name) != 0) {
      throw InputError(fmt::format("`{}` has two values; keep one", input.name));
    }
    function.inputs.push_back(std::move(input));
  }
  return {.name = expression, .file = "expression", .body = std::move(function)};
}

}  // namespace glparity::read
