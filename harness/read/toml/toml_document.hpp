#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "harness/model/value.hpp"

namespace glparity::toml {

/// A TOML document as a table whose fields keep their order. The line of a string is that of its first character.
/// Throws InputError, naming `file`.
model::Value parse_toml(std::string_view text, const std::filesystem::path& file);

/// One value from the command line. What is not TOML is a string, so arithmetic needs no quotes.
model::Value parse_argument(std::string_view text);

}  // namespace glparity::toml
