#pragma once

#include "harness/cases/buffers.hpp"
#include "harness/model/plan.hpp"

namespace glparity {

/// `job` has the buffers' memories in their initial state.
Check make_check(const CheckSpec& spec, const Buffers& buffers, const Job& job, const Scope& scope);

Reference known_values(std::vector<KnownValue> values);

}  // namespace glparity
