#include "harness/data/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace glparity::data {

using model::Field;
using model::Value;

const Value* find_field(const Value::Table& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Field::name);
  return found == table.end() ? nullptr : &found->value;
}

void set_field(Value::Table& table, const std::string& name, Value value) {
  const auto found = std::ranges::find(table, name, &Field::name);
  if (found == table.end()) {
    table.push_back({name, std::move(value)});
  } else {
    found->value = std::move(value);
  }
}

std::vector<std::string> field_names(const Value::Table& table) {
  std::vector<std::string> names(table.size());
  std::ranges::transform(table, names.begin(), &Field::name);
  return names;
}

bool is_composite(const Value& value) {
  return std::holds_alternative<Value::List>(value.data) || std::holds_alternative<Value::Table>(value.data);
}

std::string spell(const Value& value) {
  if (const auto* const integer = std::get_if<std::int64_t>(&value.data)) return std::to_string(*integer);
  if (const auto* const flag = std::get_if<bool>(&value.data)) return *flag ? "true" : "false";
  if (const auto* const number = std::get_if<numeric::Number>(&value.data)) return number->decimal();
  if (const auto* const decimal = std::get_if<model::Decimal>(&value.data)) {
    const std::string digits = fmt::format("{}", decimal->value);
    return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
  }
  return std::get<std::string>(value.data);
}

std::string describe(const Value& value) {
  if (const auto* const list = std::get_if<Value::List>(&value.data)) return fmt::format("a list of {}", list->size());
  if (std::holds_alternative<Value::Table>(value.data)) return "a table";
  return std::holds_alternative<std::string>(value.data) ? fmt::format("\"{:.60}\"", spell(value)) : spell(value);
}

std::size_t word_length(std::string_view text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, in_word) - text.begin());
}

bool is_identifier(std::string_view text) {
  return !text.empty() && word_length(text) == text.size() && std::isdigit(static_cast<unsigned char>(text[0])) == 0;
}

}  // namespace glparity::data
