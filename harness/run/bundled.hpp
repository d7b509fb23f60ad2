#pragma once

#include <filesystem>

namespace glparity::run {

/// The folders that come with the program: beside an installed one, and else in the source tree.
std::filesystem::path bundled_suites();
std::filesystem::path bundled_baselines();

/// Whether that file is one of the bundled suites.
bool is_bundled(const std::filesystem::path& file);

}  // namespace glparity::run
