#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/judge/evidence.hpp"
#include "harness/model/plan.hpp"

namespace glparity::judge {

/// Why a property does not hold of some values.
struct Breach {
  bool is_undefined = false;  ///< the predicate has no value, as it reads outside a buffer or the like
  std::string text;           ///< with the first values of `i`, and what the predicate read there
  std::uint64_t count = 0;    ///< the values of `i` for which it is false
};

/// Evaluates a property of `plan` on the CPU, with the checks for findings, over the memories of `finished`.
std::optional<Breach> find_breach(const model::Plan& plan, const model::Property& property,
                                  const runtime::Job& finished, Evidence& evidence);

}  // namespace glparity::judge
