#pragma once

#include <cstdint>
#include <string>

#include "harness/runtime/executor.hpp"

namespace glparity::validate {

/// Gives correct, deep random kernels to the judge, and counts its false alarms.
class DeepTrial {
 public:
  /// The result and the kernel if it is an alarm, or else "".
  std::string run(std::uint64_t seed, runtime::Executor& backend);

  [[nodiscard]] std::uint64_t alarms() const { return alarms_; }
  [[nodiscard]] std::string summary() const;

 private:
  std::uint64_t passes_ = 0;
  std::uint64_t inconclusive_ = 0;
  std::uint64_t alarms_ = 0;
  std::uint64_t values_ = 0;
  std::uint64_t judged_ = 0;
  std::uint64_t sampled_ = 0;
};

}  // namespace glparity::validate
