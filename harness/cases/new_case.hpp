#pragma once

#include <filesystem>
#include <string>

#include "harness/cases/load.hpp"

namespace glparity {

/// The output of `glparity new`: a case file that runs this kernel as it is, when saved in `folder`.
/// Throws InputError and CompileError.
std::string new_case_text(const std::filesystem::path& kernel, const std::filesystem::path& folder = ".",
                          const Overrides& overrides = {});

}  // namespace glparity
