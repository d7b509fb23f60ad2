#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>

#include "harness/model/value.hpp"

// For changing a case file that has been read without an error.

namespace glparity::explore {

/// Null if there is no such field.
inline model::Value* field_at(model::Value::Table& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &model::Field::name);
  return found == table.end() ? nullptr : &found->value;
}

/// Null unless that field is a table.
inline model::Value::Table* table_at(model::Value::Table& table, std::string_view name) {
  model::Value* const value = field_at(table, name);
  return value == nullptr ? nullptr : std::get_if<model::Value::Table>(&value->data);
}

inline model::Value::Table& ensure_table(model::Value::Table& table, const std::string& name) {
  if (field_at(table, name) == nullptr) table.push_back({name, {model::Value::Table{}}});
  return *table_at(table, name);
}

inline void erase_field(model::Value::Table& table, std::string_view name) {
  std::erase_if(table, [name](const model::Field& field) { return field.name == name; });
}

/// Makes a list of a single value, or of none.
inline model::Value::List& ensure_list(model::Value::Table& table, const std::string& name) {
  if (field_at(table, name) == nullptr) table.push_back({name, {model::Value::List{}}});
  model::Value& value = *field_at(table, name);
  if (!std::holds_alternative<model::Value::List>(value.data)) value = {model::Value::List{value}};
  return std::get<model::Value::List>(value.data);
}

/// Visits the dispatches and the draws, also those inside a sequence.
inline void for_each_dispatch(model::Value::Table& document, const std::function<void(model::Value::Table&)>& visit) {
  for (const std::string key : {"dispatch", "draw", "sequence"}) {
    if (field_at(document, key) == nullptr) continue;
    for (model::Value& entry : ensure_list(document, key)) {
      auto& table = std::get<model::Value::Table>(entry.data);
      if (field_at(table, "sequence") != nullptr) {
        for_each_dispatch(table, visit);
      } else {
        visit(table);
      }
    }
  }
}

}  // namespace glparity::explore
