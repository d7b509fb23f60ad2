#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/cases/load.hpp"

namespace glparity {

/// The keys at the top of a case file.
const std::vector<std::string>& case_keys();

/// The case, without a name, in a document that has no `[matrix]` left. Throws InputError.
Case read_case(const Value& document, const std::filesystem::path& file, const Overrides& overrides);

}  // namespace glparity
