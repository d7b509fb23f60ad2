#pragma once

#include <filesystem>
#include <string>

#include "harness/read/load.hpp"

// A case with the same inputs and another version of its kernels. Of a function case, those are its includes.

namespace glparity::read {

struct Replacement {
  std::filesystem::path old_file;  ///< its path or the last parts of that; may be empty if the case has one kernel
  std::filesystem::path new_file;
};

/// Returns false if the case has no such kernel. Throws InputError if it is not clear which one is meant.
bool replace_kernel(model::Case& test, const Replacement& replacement);

/// Gives the case its kernels and includes as they were. An include that `revision` does not know stays as it is, and a
/// kernel throws InputError. `name` is that of the revision.
void restore_kernels(model::Case& test, const CaseRef& ref, const model::Overrides& overrides,
                     const glsl::Revision& revision, const std::string& name);

}  // namespace glparity::read
