#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/runner/run_suite.hpp"
#include "harness/sweep/sweep.hpp"

namespace glparity {

/// Runs sweeps in a worker, which is asked for one backend at a time. The first GL profile takes the later ones along,
/// so that they share the reference. `cpu` runs alone, and so never answers for a driver's crash.
class SweepRuns {
 public:
  SweepRuns() = default;
  explicit SweepRuns(const RunOptions& options, SweepControl control = {});

  /// Without `timeout` or --timeout, a sweep has time for as long as it makes progress. Throws as Suite::run may.
  Result run(const CaseRef& ref, const Sweep& sweep, std::optional<double> timeout, Executor& backend,
             const SetTimeout& set_timeout);

 private:
  std::vector<Result> run_with_companions(const CaseRef& ref, const Sweep& sweep, Executor& backend,
                                          const SweepControl& control);

  std::vector<std::string> backends_;
  std::function<std::unique_ptr<Executor>(const std::string& name)> open_;
  bool has_timeout_ = false;
  SweepControl control_;

  std::string case_name_;
  bool shared_ = false;                  ///< that case has had its joint run; a second attempt is made alone
  std::map<std::string, Result> ready_;  ///< by backend
};

}  // namespace glparity
