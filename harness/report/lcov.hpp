#pragma once

#include <map>
#include <string>

#include "harness/model/result.hpp"

namespace glparity::report {

/// Sums coverage over cases, for a tracefile as geninfo(1) describes it. The backends of a case share one run on the
/// CPU, so a case counts once.
class Lcov {
 public:
  void add(const model::Result& result);
  /// All results of that case are in.
  void end_case(const std::string& name);
  std::string finish();

 private:
  std::map<std::string, analysis::Coverage> open_cases_;
  std::map<std::string, analysis::Coverage> files_;  ///< one for each real path
};

}  // namespace glparity::report
