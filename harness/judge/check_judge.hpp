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

struct CheckFacts : Facts {
  bool changed = false;     ///< the backend changed some scalar
  bool differs = false;     ///< some scalar is not the expected one, within the tolerance
  bool meaningful = false;  ///< it has a reference, or the kernel wrote some of it
  /// Of a function: the share of the results inside the user's bounds that have no range.
  double undefined_share = 0;
  std::uint64_t left_to_order = 0;  ///< the values that are unjudged because they depend on order
};

/// Looks at one check, but for the scalars at the bytes that `covered` marks, if it is not null.
CheckFacts judge_check(const Hearing& hearing, const model::Check& check, const std::vector<bool>* covered);

/// The warning for a tolerance that a result of all zeros meets.
analysis::Finding weak_tolerance(const std::string& name, const model::Tolerance& tolerance, std::string file,
                                 int line);

}  // namespace glparity::judge
