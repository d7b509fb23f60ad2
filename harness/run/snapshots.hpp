#pragma once

#include <string>

#include "harness/judge/analysis.hpp"
#include "harness/judge/facts.hpp"
#include "harness/model/plan.hpp"

namespace glparity::run {

struct SnapshotOptions {
  bool update = false;
  std::string how_to_update = "run it again with --update-snapshots";
};

/// Holds what `cpu` makes of a plan to the snapshots of its checks, or with `update` writes those that differ. Throws
/// InputError for a file that is damaged or cannot be written.
judge::Facts check_snapshots(const model::Plan& plan, judge::Analysis& analysis, const SnapshotOptions& options);

}  // namespace glparity::run
