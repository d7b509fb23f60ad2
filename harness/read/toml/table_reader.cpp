#include "harness/read/toml/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/data/values.hpp"

namespace glparity::toml {

using model::Field;
using model::Value;

TableReader::TableReader(const Value& table, std::string title, const std::filesystem::path& file)
    : fields_(std::get_if<Value::Table>(&table.data)), title_(std::move(title)), file_(&file), line_(table.line) {
  if (fields_ == nullptr)
    fail(line_, fmt::format("{} must be a table, {{ key = value }}, but is {}", title_, data::describe(table)));
}

void TableReader::fail(int line, std::string_view message) const { throw InputError(file_->string(), line, message); }

const TableReader& TableReader::only(const std::vector<std::string>& keys) const {
  for (const Field& field : *fields_) {
    if (std::ranges::find(keys, field.name) == keys.end()) unknown_key(field, keys);
  }
  return *this;
}

void TableReader::unknown_key(const Field& field, const std::vector<std::string>& keys) const {
  fail(field.value.line,
       fmt::format("unknown key `{}` in {}; {}", field.name, title_, base::suggest(field.name, keys)));
}

std::string TableReader::one_of(const std::vector<std::string>& keys) const {
  std::string present;
  for (const Field& field : *fields_) {
    if (std::ranges::find(keys, field.name) == keys.end()) continue;
    if (!present.empty())
      fail(field.value.line, fmt::format("{} has both `{}` and `{}`; keep one", title_, present, field.name));
    present = field.name;
  }
  return present;
}

int TableReader::line(std::string_view key) const { return find(key) != nullptr ? find(key)->line : line_; }

const Value* TableReader::find(std::string_view key) const { return data::find_field(*fields_, key); }

std::optional<Value> TableReader::optional(std::string_view key) const {
  return find(key) != nullptr ? std::optional(*find(key)) : std::nullopt;
}

const Value& TableReader::required(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr) fail(line_, fmt::format("{} has no `{}`; add it", title_, key));
  return *value;
}

const std::string& TableReader::as_text(const Value& value, std::string_view key) const {
  const auto* const text = std::get_if<std::string>(&value.data);
  if (text == nullptr)
    fail(value.line, fmt::format("`{}` takes text in quotes, but has {}", key, data::describe(value)));
  return *text;
}

std::string TableReader::text(std::string_view key) const {
  return find(key) != nullptr ? as_text(*find(key), key) : "";
}

bool TableReader::flag(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr) return false;
  if (const auto* const flag = std::get_if<bool>(&value->data)) return *flag;
  fail(value->line, fmt::format("`{}` must be true or false, but is {}", key, data::describe(*value)));
}

std::optional<double> TableReader::non_negative(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr) return std::nullopt;
  double number = -1;
  if (const auto* const integer = std::get_if<std::int64_t>(&value->data)) number = static_cast<double>(*integer);
  if (const auto* const decimal = std::get_if<model::Decimal>(&value->data)) number = decimal->value;
  if (number >= 0 && std::isfinite(number)) return number;
  fail(value->line, fmt::format("`{}` must be a finite number, 0 or more, but is {}", key, data::describe(*value)));
}

Value::List TableReader::list(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr) return {};
  const auto* const items = std::get_if<Value::List>(&value->data);
  return items != nullptr ? *items : Value::List{*value};
}

std::vector<std::string> TableReader::texts(std::string_view key) const {
  std::vector<std::string> texts;
  for (const Value& item : list(key)) texts.push_back(as_text(item, key));
  return texts;
}

TableReader TableReader::table(std::string_view key) const {
  static const Value empty{Value::Table{}};
  return {find(key) != nullptr ? *find(key) : empty, fmt::format("`{}`", key), *file_};
}

std::vector<TableReader> TableReader::tables(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr) return {};
  const auto* const items = std::get_if<Value::List>(&value->data);
  if (items == nullptr) return {table(key)};
  std::vector<TableReader> readers;
  for (const Value& item : *items) readers.emplace_back(item, fmt::format("a `{}` entry", key), *file_);
  return readers;
}

std::size_t TableReader::choice(const Value& value, std::string_view key,
                                const std::vector<std::string>& choices) const {
  const std::string& name = as_text(value, key);
  const auto found = std::ranges::find(choices, name);
  if (found == choices.end())
    fail(value.line, fmt::format("`{}` cannot be \"{}\"; {}", key, name, base::suggest(name, choices)));
  return static_cast<std::size_t>(found - choices.begin());
}

std::filesystem::path TableReader::existing_file(const Value& name, std::string_view key) const {
  std::filesystem::path path = file_->parent_path() / as_text(name, key);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) {
    fail(name.line,
         fmt::format("there is no file {}; write `{}` as a path from the case file's folder", path.string(), key));
  }
  return path;
}

}  // namespace glparity::toml
