#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/overrides.hpp"

namespace glparity::read {

/// Enough to select a case and to load it later, also in another process.
struct CaseRef {
  std::string name;
  std::filesystem::path file;
  std::size_t variant = 0;  ///< which combination of the file's `[matrix]`
  std::vector<std::string> labels;
  std::vector<std::string> on;  ///< as Case::on
};

/// The cases in these files and folders, in a stable order and with unique names. A folder yields its `*.toml` and
/// `*.shader_test` files; any other file that is named directly is a bare kernel. A file inside the folder `bundled` is
/// named by its path below that, however it was reached, so that it matches the bundled baselines.
///
/// Throws InputError for a missing path, a malformed case file, and a `--set` that no case has a use for.
std::vector<CaseRef> find_cases(std::span<const std::filesystem::path> paths, const model::Overrides& overrides = {},
                                const std::filesystem::path& bundled = {});

/// Throws InputError, and Unsupported for a piglit test that needs more than compute.
model::Case load_case(const CaseRef& ref, const model::Overrides& overrides = {});

}  // namespace glparity::read
