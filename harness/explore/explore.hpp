#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "harness/model/overrides.hpp"
#include "harness/model/result.hpp"
#include "harness/read/load.hpp"
#include "harness/run/trial.hpp"

namespace glparity::explore {

struct ExploreOptions {
  double seconds = 10;
  std::optional<std::uint64_t> runs;  ///< ends the search sooner, and at the same input on every machine
  std::filesystem::path out;          ///< gets a case file for each find, unless it is empty
  run::TrialOptions trial;
};

/// Searches for inputs that raise a finding or reach new code. The result fails if a finding does; its coverage is that
/// of all inputs. The seed of `overrides` is the search's. Throws InputError and Unsupported.
model::Result explore(const read::CaseRef& ref, const model::Overrides& overrides, const ExploreOptions& options,
                      runtime::Executor& cpu);

}  // namespace glparity::explore
