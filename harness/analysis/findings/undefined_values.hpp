#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/analysis/finding_log.hpp"

namespace glparity::findings {

/// Why a value is undefined: a number from UndefinedValues, or 0 if it is defined.
using Taint = std::uint32_t;
/// Never assigned. It becomes an event of its own when it is read.
inline constexpr Taint unset_taint = 0xffffffff;

/// The causes of the undefined values in one batch, kept until one of those values matters.
class UndefinedValues {
 public:
  struct Cause {
    const ir::Instruction* instruction = nullptr;  ///< a `Require`, `Narrow` or `Use`, or an access to memory
    std::uint64_t invocation = 0;
    std::array<std::uint64_t, 2> operands{};  ///< the bits of those to show; for memory, the offset
  };

  UndefinedValues(const exec::CpuDispatch& dispatch, analysis::FindingLog& log) : dispatch_(dispatch), log_(log) {}

  void clear();
  Taint add(const Cause& cause);
  /// For a value that depends on both.
  Taint join(Taint a, Taint b) { return a == b || b == 0 ? a : a == 0 ? b : join_distinct(a, b); }
  /// Makes findings of all causes behind a value.
  void report(Taint taint);
  /// For what is worth a warning even if the value is never used.
  void report_now(const Cause& cause);

 private:
  struct Event {
    Cause cause;
    std::array<Taint, 2> parts{};  ///< of a join, which has no instruction
    bool reported = false;
  };

  Taint join_distinct(Taint a, Taint b);
  [[nodiscard]] std::string describe(const Cause& cause) const;

  const exec::CpuDispatch& dispatch_;
  analysis::FindingLog& log_;
  std::vector<Event> events_;
  std::vector<Taint> latest_;  ///< by site
};

}  // namespace glparity::findings
