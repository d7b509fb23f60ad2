#pragma once

#include <optional>
#include <string>

#include "harness/judge/evidence.hpp"
#include "harness/model/plan.hpp"
#include "harness/model/result.hpp"

namespace glparity::judge {

struct JudgeOptions {
  std::string driver;            ///< whom to name when a value is outside its range
  bool twin = false;             ///< the values come from a C++ twin, so an escape has the cause `reference`
  bool checks_only = false;      ///< what no check covers is not judged
  bool function = false;         ///< values of which GLSL promises nothing do not make the result inconclusive
  bool wide_is_answer = false;   ///< nor does any other range, however wide
  bool order_dependent = false;  ///< the output changes with the order of atomics, and the ranges follow only one order
};

/// The worst scalar of a failure, and the values that would have passed.
struct Witness {
  ranges::ScalarPlace place;
  numeric::Number low;
  numeric::Number high;
};

struct Verdict {
  /// Only the status, cause, message, counts, mismatches, advice and `unstable` warnings are set.
  model::Result result;
  std::optional<Witness> witness;
};

/// Judges what a backend left in `finished`, a clone of the plan's job. Nothing else in glparity compares results.
Verdict judge(const model::Plan& plan, const runtime::Job& finished, Evidence& evidence,
              const JudgeOptions& options = {});

}  // namespace glparity::judge
