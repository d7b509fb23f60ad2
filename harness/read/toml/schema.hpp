#pragma once

#include <string>

namespace glparity::toml {

/// A JSON Schema (draft 7) for case files. It knows the keys and the kinds of their values. It requires none, as a
/// matrix may add any.
std::string case_schema();

}  // namespace glparity::toml
