#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "harness/run/trial.hpp"

namespace glparity::validate {

/// A case with a snapshot of every buffer that it writes, and no other check.
class SnapshotTrial {
 public:
  /// Records the snapshots in a temporary folder.
  explicit SnapshotTrial(model::Case test);
  SnapshotTrial(const SnapshotTrial&) = delete;
  SnapshotTrial& operator=(const SnapshotTrial&) = delete;
  ~SnapshotTrial();

  struct Answer {
    model::Result result;
    bool changed = false;  ///< some bit
    /// The largest change of a float, as a share of the largest value in its buffer; infinite for an integer.
    double share = 0;
  };

  /// The text of the case's first kernel.
  [[nodiscard]] const shader::SourceFile& kernel() const;
  /// On `cpu`, with that text in its place.
  [[nodiscard]] Answer with_kernel(const std::string& text) const;

 private:
  [[nodiscard]] run::Outcome run(const model::Case& test, bool update) const;

  model::Case test_;
  std::unique_ptr<runtime::Executor> cpu_;
  std::filesystem::path folder_;
  run::Outcome recorded_;
};

/// How the faults that were planted in one case's kernel fared against its snapshots.
struct SnapshotScore {
  std::uint64_t changed = 0;  ///< faults that change any bit
  std::uint64_t caught = 0;
  /// Those that move an integer, or a float by over `rounding_share` of the largest in its buffer. That measure owes
  /// nothing to the spread.
  std::uint64_t large = 0;
  std::uint64_t large_caught = 0;
  std::vector<std::string> misses;  ///< of the large ones, a line each
};

inline constexpr double rounding_share = 1e-5;

/// Adds to `score`.
void try_snapshots(const model::Case& test, SnapshotScore& score);

}  // namespace glparity::validate
