#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/analysis/ranges/ranges.hpp"
#include "harness/model/circumstance.hpp"
#include "harness/model/result.hpp"

namespace glparity::judge {

/// What went wrong, without a word on whose fault it is.
enum class Symptom : std::uint8_t {
  refused,   ///< neither glslang nor the backend compiles the kernel
  disputed,  ///< only one of them does, or it links and should not
  finding,   ///< one that is no warning
  limit,     ///< `cpu` or the backend reached one
  crash,
  timeout,
  stray_store,        ///< the backend changed the guard bytes beside a buffer
  escape,             ///< a value of the backend is outside its allowed range
  not_finite,         ///< a NaN or an infinity stands where a number is expected
  unreachable,        ///< a value of the reference is outside the range
  inexact,            ///< `cpu` misses the reference by more than its rounding, or it is outside the legal spread
  bad_schedule,       ///< a check fails on `cpu` when invocations run in some legal order
  violated,           ///< a property is false of the backend's values, and of those of `cpu`
  missed,             ///< a legal value misses the tolerance
  stray,              ///< a value of the backend that its range cannot judge is outside the legal spread
  changed,            ///< two versions of a kernel differ by more than their rounding
  outdated,           ///< `cpu` differs so from a snapshot, or there is none
  unexplained,        ///< a value differs, and there are no ranges
  weak_check,         ///< that warning or `fragile`, denied
  suspect_reference,  ///< that warning, denied
  denied,             ///< any other warning, denied
  undecided,          ///< the check could hardly have failed
};

/// The worst scalar of a failure, and the values that would have passed.
struct Witness {
  ranges::ScalarPlace place;
  numeric::Number low;
  numeric::Number high;
};

/// Which 32-bit words of a memory fail. Those beyond the list do not.
struct FailedWords {
  std::size_t memory = 0;
  std::vector<bool> words;
};

struct Complaint {
  Symptom symptom = Symptom::undecided;
  std::string text;
  std::vector<std::string> advice;
  std::uint64_t mismatched = 0;
  std::vector<model::Mismatch> mismatches;
  std::optional<Witness> witness;
  std::vector<model::Circumstance> circumstances;  ///< beside those of the whole run
  FailedWords failed;
};

/// All that is known about one run on one backend. Whoever finds something out adds it here, and `decide` alone makes
/// a status and a cause of it.
struct Facts {
  model::Result result;  ///< with the counts, the findings, and the message and advice of a pass
  /// Warnings about the values, which a failing finding makes meaningless.
  std::vector<analysis::Finding> remarks;
  std::vector<Complaint> complaints;
  std::vector<model::Circumstance> circumstances;

  Complaint& complain(Symptom symptom, std::string text, std::vector<std::string> advice = {});
  [[nodiscard]] bool has(Symptom symptom) const;
  [[nodiscard]] bool has(model::Circumstance::Kind kind) const;
  /// Adds the counts, remarks and complaints of another part of the same run.
  void add(Facts part);
};

}  // namespace glparity::judge
