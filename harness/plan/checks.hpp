#pragma once

#include "harness/model/plan.hpp"
#include "harness/plan/buffers.hpp"

namespace glparity::plan {

/// `job` has the buffers' memories in their initial state.
model::Check make_check(const model::CheckSpec& spec, const Buffers& buffers, const runtime::Job& job,
                        const data::Scope& scope);

model::Reference known_values(std::vector<model::KnownValue> values);

}  // namespace glparity::plan
