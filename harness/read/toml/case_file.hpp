#pragma once

#include <filesystem>

#include "harness/model/case.hpp"
#include "harness/model/overrides.hpp"

namespace glparity::toml {

/// The case, without a name, in a document that has no `[matrix]` left. Throws InputError.
model::Case read_case(const model::Value& document, const std::filesystem::path& file,
                      const model::Overrides& overrides);

}  // namespace glparity::toml
