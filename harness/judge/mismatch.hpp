#pragma once

#include <optional>

#include "harness/judge/facts.hpp"
#include "harness/judge/sides.hpp"

namespace glparity::judge {

/// One failed scalar, for people. With `ranges`, its allowed range is shown too.
model::Mismatch describe_mismatch(const model::Plan& plan, const Sides& sides, const ViewSite& site,
                                  const Evidence* ranges);

/// The same for programs: with `ranges` the allowed range would have passed, and without them the expected value with
/// its tolerance. Nothing for an unordered check, in which no place has a value of its own.
std::optional<Witness> witness_of(const Sides& sides, const ViewSite& site, const Evidence* ranges);

}  // namespace glparity::judge
