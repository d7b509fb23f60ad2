#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/run/run_suite.hpp"
#include "harness/sweep/sweep.hpp"

namespace glparity::run {

/// Runs sweeps in a worker, which is asked for one backend at a time. The first driver takes the later ones along,
/// so that they share the reference. `cpu` runs alone, and so never answers for a driver's crash.
class SweepRuns {
 public:
  SweepRuns() = default;
  explicit SweepRuns(const RunOptions& options, sweeps::SweepControl control = {});

  /// Without `timeout` or --timeout, a sweep has time for as long as it makes progress. Throws as Suite::run may.
  model::Result run(const read::CaseRef& ref, const model::Sweep& sweep, std::optional<double> timeout,
                    const judge::FindingPolicy& policy, runtime::Executor& backend, const Link& link);

 private:
  std::vector<model::Result> run_with_companions(const read::CaseRef& ref, const model::Sweep& sweep,
                                                 runtime::Executor& backend, const sweeps::SweepControl& control);

  std::vector<std::string> backends_;
  std::function<std::unique_ptr<runtime::Executor>(const std::string& name)> open_;
  bool has_timeout_ = false;
  sweeps::SweepControl control_;

  std::string case_name_;
  bool shared_ = false;                         ///< that case has had its joint run; a second attempt is made alone
  std::map<std::string, model::Result> ready_;  ///< by backend
};

}  // namespace glparity::run
