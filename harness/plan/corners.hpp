#pragma once

#include <array>
#include <optional>

#include "harness/data/scope.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/shader/module.hpp"

namespace glparity::plan {

/// An input's values at the four corners of a rectangle. `value` is one for all, or a table with `corners`, or with
/// `from` and `to`. Throws InputError.
runtime::Memory corner_values(const shader::Resource& input, const model::Value& value, const data::Scope& scope);

/// `from` and `to`, each with as many numbers as the input has.
model::Value ramp(const shader::Resource& input, const std::array<double, 4>& from, const std::array<double, 4>& to);

/// For a bare fragment shader: 0 to 1 across the rectangle if its name suggests texture coordinates, and else values
/// that are neither 0 nor those of an input with another `number`.
model::Value guess_varying(const shader::Resource& input, std::size_t number);

/// For an attribute without a buffer: the corners of the viewport, or 0 to 1 across it, if its name says which.
std::optional<model::Value> usual_attribute(const shader::Resource& input);

}  // namespace glparity::plan
