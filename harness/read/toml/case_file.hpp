#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/overrides.hpp"

namespace glparity::toml {

/// The keys at the top of a case file.
const std::vector<std::string>& case_keys();

/// The case, without a name, in a document that has no `[matrix]` left. Throws InputError.
model::Case read_case(const model::Value& document, const std::filesystem::path& file,
                      const model::Overrides& overrides);

}  // namespace glparity::toml
