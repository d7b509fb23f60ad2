#pragma once

#include <filesystem>
#include <string>

#include "harness/run/trial.hpp"

namespace glparity::reduce {

/// Writes, for a failure, the exact source that the backend got, and a script on which piglit's shader_runner fails, or
/// for Vulkan VkRunner. Returns a line that names the files, or says why there can be no such test. Throws InputError.
std::string write_repro(const run::Outcome& outcome, runtime::Executor& backend, const std::filesystem::path& folder);

}  // namespace glparity::reduce
