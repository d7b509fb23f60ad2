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

/// Marks the taint of a NaN that the kernel made from numbers. Such a value is defined: the taint lasts only while it
/// is a NaN, matters only where it is stored, and gives way to any other.
inline constexpr Taint nan_mark = 0x40000000;

constexpr bool is_of_nan(Taint taint) { return taint != unset_taint && (taint & nan_mark) != 0; }

/// The causes of the undefined values in one batch, kept until one of those values matters.
class UndefinedValues {
 public:
  struct Cause {
    const ir::Instruction* instruction = nullptr;  ///< a `Require`, `Narrow`, `Use` or `Compute`, or an access
    std::uint64_t invocation = 0;
    std::array<std::uint64_t, 2> operands{};  ///< the bits of those to show; for memory, the offset
  };

  /// `indices` gets those findings once more whose value is used as an index.
  UndefinedValues(const exec::CpuDispatch& dispatch, analysis::FindingLog& log, analysis::FindingLog& indices)
      : dispatch_(dispatch), log_(log), indices_(indices) {}

  void clear();
  Taint add(const Cause& cause);
  /// For a value that depends on both.
  Taint join(Taint a, Taint b) { return a == b || b == 0 ? a : a == 0 ? b : join_distinct(a, b); }
  /// Makes findings of all causes behind an undefined value.
  void report(Taint taint) { report_to(log_, &Event::reported, taint); }
  void report_index(Taint taint) {
    report(taint);
    report_to(indices_, &Event::indexes, taint);
  }
  /// For a NaN that is stored. Gives its finding's place in the log.
  std::optional<std::size_t> report_nan(Taint taint) { return add_finding(log_, events_[taint & ~nan_mark].cause); }
  /// For what is worth a warning even if the value is never used.
  void report_now(const Cause& cause) { add_finding(log_, cause); }

 private:
  struct Event {
    Cause cause;
    std::array<Taint, 2> parts{};  ///< of a join, which has no instruction
    bool reported = false;
    bool indexes = false;
  };

  Taint join_distinct(Taint a, Taint b);
  void report_to(analysis::FindingLog& log, bool Event::* done, Taint taint);
  std::optional<std::size_t> add_finding(analysis::FindingLog& log, const Cause& cause) const;
  [[nodiscard]] std::string describe(const Cause& cause) const;

  const exec::CpuDispatch& dispatch_;
  analysis::FindingLog& log_;
  analysis::FindingLog& indices_;
  std::vector<Event> events_;
  std::vector<Taint> latest_;  ///< two for each site: the second is for NaNs
};

}  // namespace glparity::findings
