#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/model/plan.hpp"
#include "harness/random/tree.hpp"
#include "harness/shader/target.hpp"

// A kernel runs as the case file that is written for it, so the file that a driver's developer gets is what failed.
namespace glparity::random {

/// A case file that needs no other file.
std::string case_text(const TreeKernel& kernel);

/// Throws as `make_plan` does.
model::Plan plan_of(const std::string& text, const shader::Target& target);

/// One result of the kernel, in all lanes.
model::View result_view(const TreeKernel& kernel, const model::Plan& plan, std::size_t result);

/// What `cpu` makes of a part of the kernel, lane after lane. Empty if that part cannot stand alone.
std::vector<numeric::Number> values_of(const Tree& part, const TreeKernel& kernel, const shader::Target& target);

/// For a reader: the kernel's own code, with the values that its inputs have in one lane.
std::string listing(const TreeKernel& kernel, std::uint32_t lane);

}  // namespace glparity::random
