#pragma once

#include <optional>

#include "harness/judge/facts.hpp"

namespace glparity::judge {

struct Verdict {
  model::Result result;
  std::optional<Witness> witness;
};

/// Gives the facts their status, cause and message, from one table. Nothing else in glparity assigns blame.
Verdict decide(Facts facts);

}  // namespace glparity::judge
