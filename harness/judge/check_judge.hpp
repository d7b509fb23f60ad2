#pragma once

#include <vector>

#include "harness/judge/judge.hpp"

namespace glparity::judge {

/// What all checks of one run share.
struct Hearing {
  const model::Plan& plan;
  const runtime::Job& finished;
  Evidence& evidence;
  const JudgeOptions& options;
};

struct CheckVerdict : Verdict {
  bool meaningful = false;  ///< it has a reference, or the kernel wrote some of it
};

/// Judges one check, but for the 32-bit words that `covered` marks, if it is not null.
CheckVerdict judge_check(const Hearing& hearing, const model::Check& check, const std::vector<bool>* covered);

}  // namespace glparity::judge
