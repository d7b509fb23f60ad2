#pragma once

#include <string>
#include <vector>

#include "harness/report/report.hpp"

namespace glparity::report {

struct NamedReport {
  std::string file;
  Report report;
};

/// Joins the shards of a run, and the runs of several machines. A missing shard or an incomplete part becomes one of
/// the run's problems. Of two results for one case, backend, device and driver, the worse is kept.
Report merge(std::vector<NamedReport> parts);

}  // namespace glparity::report
