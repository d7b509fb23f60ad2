#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/judge/analysis.hpp"
#include "harness/judge/compare.hpp"
#include "harness/judge/facts.hpp"

// Does a kernel still compute the same? Snapshots and `diff` both ask that, and both of `cpu`.

namespace glparity::judge {

/// What an earlier version of a kernel left in the memory of a view.
struct Earlier {
  std::string name;  ///< "the snapshot"
  std::span<const std::byte> bytes;
  /// As Rounding::radii; empty if they are not known. It is called only if some value differs.
  std::function<std::vector<double>()> radii;
  Analysis* analysis = nullptr;  ///< if that version can still be run
  std::size_t memory = 0;        ///< in the job of `analysis`
  /// A kernel that has become much less accurate is held to about the earlier rounding, and not to its own.
  bool holds_accuracy = false;
};

struct Sameness : Facts {
  std::uint64_t differing = 0;  ///< in any bit
  Deviation largest;            ///< of the finite ones
  bool is_reordered = false;    ///< the elements were compared in any order
  bool is_touched = false;      ///< one of the versions changed some value
};

/// Compares the check's view as `now` leaves it, which must have a `repeatable_result`. The check's tolerance decides
/// if it has one, and else the rounding of both. Values beyond that get a complaint with `symptom`.
Sameness compare_versions(const model::Plan& plan, const model::Check& check, Analysis& now, const Earlier& earlier,
                          Symptom symptom);

/// Advice, if rounding moves the values of `now` many times as far as it moved the earlier ones.
std::optional<std::string> note_lost_accuracy(const model::View& view, std::span<const double> now,
                                              std::span<const double> earlier, const std::string& earlier_name);

}  // namespace glparity::judge
