#pragma once

#include <filesystem>
#include <string>

#include "harness/model/overrides.hpp"

namespace glparity::read {

/// The output of `glparity new`: a case file that runs this kernel as it is, when saved in `folder`.
/// Throws InputError and CompileError.
std::string new_case_text(const std::filesystem::path& kernel, const std::filesystem::path& folder = ".",
                          const model::Overrides& overrides = {});

}  // namespace glparity::read
