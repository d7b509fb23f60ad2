#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "harness/model/plan.hpp"

namespace glparity::run {

/// Gives the buffers of `next` the contents and sizes of their counterparts in `old`: those of the same name, or else
/// at the same binding. Returns, for each of the old buffers, its memory in `next`.
///
/// Throws InputError if two counterparts cannot hold the same bytes.
std::vector<std::optional<std::size_t>> share_inputs(const model::Plan& old, model::Plan& next);

}  // namespace glparity::run
