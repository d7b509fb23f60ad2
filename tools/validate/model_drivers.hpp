#pragma once

#include "harness/random/campaign.hpp"

namespace glparity::validate {

/// `cpu`, and each simulated driver of both spreads, to be held to the allowed ranges as a real driver is. They leave
/// literals and inputs as they are, as every driver must.
random::Drivers model_drivers();

}  // namespace glparity::validate
