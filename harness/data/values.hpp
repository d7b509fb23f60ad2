#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/model/value.hpp"

namespace glparity::data {

/// Null if the table has no such field.
const model::Value* find_field(const model::Value::Table& table, std::string_view name);
/// Replaces the field of that name, or adds it.
void set_field(model::Value::Table& table, const std::string& name, model::Value value);
std::vector<std::string> field_names(const model::Value::Table& table);

bool is_composite(const model::Value& value);
/// A scalar as GLSL reads it, and a string as it is.
std::string spell(const model::Value& value);
/// For messages: "3.5", "\"length\"", "a list of 4", "a table".
std::string describe(const model::Value& value);

bool is_identifier(std::string_view text);
/// The length of the run of letters, digits and underscores that `text` starts with.
std::size_t word_length(std::string_view text);

}  // namespace glparity::data
