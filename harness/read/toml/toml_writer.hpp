#pragma once

#include <string>
#include <string_view>

#include "harness/model/value.hpp"

namespace glparity::toml {

/// Bare if it can be, and else in quotes.
std::string spell_key(std::string_view name);
/// As it stands after `=`. A long list of numbers takes several lines.
std::string spell_value(const model::Value& value);
/// A whole case file, which `parse_toml` reads back.
std::string spell_document(const model::Value::Table& document);

}  // namespace glparity::toml
