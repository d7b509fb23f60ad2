#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/model/overrides.hpp"
#include "harness/read/draft.hpp"

namespace glparity::plan {

struct NewCase {
  std::string text;
  read::Draft draft;                      ///< what the text says
  std::vector<analysis::Finding> growth;  ///< a warning for each buffer that was grown
  bool scales = true;                     ///< all sizes follow the case's parameters
};

/// For `glparity new`: a case file that runs this kernel as it is, when saved in `folder`. Throws InputError,
/// Unsupported and CompileError.
NewCase new_case(const std::filesystem::path& kernel, const std::filesystem::path& folder = ".",
                 const model::Overrides& overrides = {});

}  // namespace glparity::plan
