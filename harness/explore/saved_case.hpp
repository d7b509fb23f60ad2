#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "harness/explore/inputs.hpp"
#include "harness/model/result.hpp"

namespace glparity::explore {

/// Makes the paths in a case that lay in the folder `from` start from `to`.
void move_paths(model::Value::Table& document, const std::filesystem::path& from, const std::filesystem::path& to);

/// What sets an input apart from the subject's own: "length = 1, x = -1.0". Empty if nothing does.
std::string describe_input(const Subject& subject, const Input& input);

/// Writes the subject with this input as a case file, and gives its path: `stem` with the kind and line of the find. It
/// replaces only a file that an earlier search has written, and none of `taken`, to which it adds its own. Throws
/// InputError.
std::filesystem::path save_case(const Subject& subject, const Input& input, const model::Find& find,
                                const std::filesystem::path& stem, std::set<std::filesystem::path>& taken);

}  // namespace glparity::explore
