#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "harness/analysis/finding_log.hpp"
#include "harness/exec/machine.hpp"

namespace glparity::findings {

/// Warns of a sum of `float16_t` that has grown so large that its terms no longer change it.
class StalledSums {
 public:
  StalledSums(const exec::CpuDispatch& dispatch, const exec::Machine& plain, analysis::FindingLog& log);

  void begin_batch();
  /// After any computation has run.
  void follow(const exec::Operation& operation, exec::Chunks lanes) {
    if (!sums_.empty()) follow_sum(operation, lanes);
  }

 private:
  struct Lane {
    float total = 0;
    float lost = 0;  ///< since it has had that value
  };
  struct Sum {
    std::size_t total_operand;
    std::vector<Lane> lanes;
  };

  void follow_sum(const exec::Operation& operation, exec::Chunks lanes);

  const exec::CpuDispatch& dispatch_;
  const exec::Machine& plain_;
  analysis::FindingLog& log_;
  std::map<const ir::Instruction*, Sum> sums_;  ///< the additions of which one operand comes from their own result
};

}  // namespace glparity::findings
