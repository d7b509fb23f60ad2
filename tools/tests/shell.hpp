#pragma once

#include <filesystem>
#include <string>

namespace glparity::cli {

/// Runs `command` in `folder`, with its output in `.out` and `.errors` there, and returns its exit code.
/// It has the built `glparity` on its PATH, and llvmpipe as the device whatever else the machine has.
int run_shell(const std::filesystem::path& folder, const std::string& command);

}  // namespace glparity::cli
