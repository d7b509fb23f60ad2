#include "harness/read/toml/toml_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/data/values.hpp"

namespace glparity::toml {

using model::Field;
using model::Value;

namespace {

constexpr std::size_t line_width = 100;

bool is_control(unsigned char c) { return c < ' ' || c == 0x7f; }

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += is_control(c) ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return result + '"';
}

std::string spell_text(const std::string& text) {
  const auto needs_escape = [](char c) { return is_control(c) && c != '\n' && c != '\t'; };
  const bool is_source = text.ends_with('\n') && text.find("'''") == std::string::npos;
  return is_source && std::ranges::none_of(text, needs_escape) ? "'''\n" + text + "'''" : in_quotes(text);
}

std::string spell_number(const Value& value) {
  std::string digits = data::spell(value);
  const auto* const number = std::get_if<numeric::Number>(&value.data);
  if (number == nullptr) return digits;
  // TOML's integers have no -0, and end at 2^63.
  if (number->type == numeric::Scalar::u64 && number->as<std::int64_t>() < 0) return in_quotes(digits);
  const bool looks_whole = digits.find_first_not_of("-0123456789") == std::string::npos;
  return numeric::is_float(number->type) && looks_whole ? digits + ".0" : digits;
}

std::string spell_list(const Value::List& list) {
  std::string text;
  std::size_t line_start = 0;
  for (const Value& item : list) {
    const std::string word = spell_value(item);
    if (&item != list.data()) {
      const bool is_full = text.size() - line_start + word.size() > line_width;
      if (is_full) line_start = text.size();
      text += is_full ? ",\n  " : ", ";
    }
    text += word;
  }
  return line_start == 0 ? "[" + text + "]" : "[\n  " + text + ",\n]";
}

const Value::Table* table_in(const Value& value) { return std::get_if<Value::Table>(&value.data); }

std::string assignments(const Value& table) {
  std::string text;
  for (const auto& [name, value] : *table_in(table))
    text += fmt::format("{} = {}\n", spell_key(name), spell_value(value));
  return text;
}

/// Empty unless the field is a list of tables, as `dispatch`, or a table of tables, as `buffer`.
std::string sections(const Field& field) {
  std::string text;
  if (const auto* const list = std::get_if<Value::List>(&field.value.data)) {
    for (const Value& item : *list) {
      if (table_in(item) == nullptr) return "";
      text += fmt::format("\n[[{}]]\n{}", spell_key(field.name), assignments(item));
    }
  } else if (const Value::Table* const table = table_in(field.value)) {
    for (const auto& [name, item] : *table) {
      if (table_in(item) == nullptr) return "";
      text += fmt::format("\n[{}.{}]\n{}", spell_key(field.name), spell_key(name), assignments(item));
    }
  }
  return text;
}

}  // namespace

std::string spell_key(std::string_view name) { return data::is_identifier(name) ? std::string(name) : in_quotes(name); }

std::string spell_value(const Value& value) {
  if (const auto* const text = std::get_if<std::string>(&value.data)) return spell_text(*text);
  if (const auto* const list = std::get_if<Value::List>(&value.data)) return spell_list(*list);
  const Value::Table* const table = table_in(value);
  if (table == nullptr) return spell_number(value);
  std::string text;
  for (const auto& [name, item] : *table)
    text += fmt::format("{} {} = {}", text.empty() ? "" : ",", spell_key(name), spell_value(item));
  return text.empty() ? "{}" : "{" + text + " }";
}

std::string spell_document(const Value::Table& document) {
  Value::Table plain;
  std::string rest;
  // Dispatches and draws run in the order of their lines.
  std::multimap<int, std::string> steps;
  for (const Field& field : document) {
    const auto* const list = std::get_if<Value::List>(&field.value.data);
    if (list != nullptr && (field.name == "dispatch" || field.name == "draw")) {
      for (const Value& step : *list) steps.emplace(step.line, sections({field.name, {Value::List{step}}}));
      continue;
    }
    const std::string own = sections(field);
    if (own.empty()) plain.push_back(field);
    rest += own;
  }
  for (const auto& [line, text] : steps) rest += text;
  return assignments({std::move(plain)}) + rest;
}

}  // namespace glparity::toml
