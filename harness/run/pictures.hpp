#pragma once

#include <vector>

#include "harness/model/picture.hpp"
#include "harness/run/trial.hpp"

namespace glparity::run {

/// Of the first few images that a finished trial wrote, those that fail first. Runs the simulated drivers.
std::vector<model::Picture> pictures_of(const Outcome& outcome);

}  // namespace glparity::run
