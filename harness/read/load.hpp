#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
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
  /// Of a case file when it was found, so that an edit during a run changes nothing. If null, it is read again.
  std::shared_ptr<const std::string> text;
};

/// The cases in these files and folders, in a stable order and with unique names. A folder, links included, yields its
/// `*.toml` and
/// `*.shader_test` files; any other file that is named directly is a bare kernel. A file inside the folder `bundled` is
/// named by its path below that, however it was reached, so that it matches the bundled baselines.
///
/// Throws InputError for a missing path, a malformed case file, and a `--set` that no case has a use for.
std::vector<CaseRef> find_cases(std::span<const std::filesystem::path> paths, const model::Overrides& overrides = {},
                                const std::filesystem::path& bundled = {});

/// A folder below `root` for the name of a case, or for a part of one, whatever that holds.
std::filesystem::path folder_below(std::filesystem::path root, const std::string& name);

/// False only for a folder in which `find_cases` finds no file.
bool holds_cases(const std::filesystem::path& path);

/// Of a case file, with the values of its matrix in place. Nothing for a piglit test or a bare kernel.
std::optional<model::Value> load_document(const CaseRef& ref, const model::Overrides& overrides = {});

/// Throws InputError, and Unsupported for a piglit test that needs more than compute.
model::Case load_case(const CaseRef& ref, const model::Overrides& overrides = {});

}  // namespace glparity::read
