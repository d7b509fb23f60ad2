#pragma once

#include <filesystem>
#include <string>

#include "harness/front/glsl/kernel_source.hpp"

namespace glparity::cli {

/// The files of the git repository around `file`, as they were in the commit that `name` stands for. Throws InputError
/// if there is no git, no repository or no such commit.
glsl::Revision git_revision(const std::filesystem::path& file, const std::string& name);

}  // namespace glparity::cli
