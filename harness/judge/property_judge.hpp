#pragma once

#include <cstddef>

#include "harness/judge/check_judge.hpp"

namespace glparity::judge {

/// A property of the case. It must hold of the backend's values, and of those of every schedule.
CheckFacts judge_property(const Hearing& hearing, const model::Property& property);

/// Whether some property is evaluated on what the backend leaves in that memory.
bool has_property_of(const model::Plan& plan, std::size_t memory);

/// The warning for the first property of a case whose checks see nothing of what the kernels wrote.
analysis::Finding blind_property(const model::Property& property);

}  // namespace glparity::judge
