#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/analysis/ranges/allowed.hpp"
#include "harness/analysis/ranges/as_written.hpp"
#include "harness/exec/options.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::ranges {

/// One scalar of a job's memories.
struct ScalarPlace {
  std::size_t memory = 0;
  std::uint64_t offset = 0;
  numeric::Scalar type = numeric::Scalar::f32;
};

/// Why a range is too wide to judge by.
struct Instability {
  analysis::Finding warning;  ///< `unstable`, at the operation where the width jumped
  bool is_noise = false;      ///< rounding errors become another result altogether there, which no tolerance covers
  bool is_coarse = false;     ///< see Widening
};

/// What GLSL allows in every memory after a job, by the rules of the language that its modules were compiled as.
class AllowedRanges {
 public:
  /// Runs `job`, which it leaves unchanged, on ranges, with its invocations in one order. Throws as the backend `cpu`
  /// does.
  explicit AllowedRanges(const runtime::Job& job, const exec::CpuOptions& options = {},
                         Inputs inputs = Inputs::as_stored);
  AllowedRanges(AllowedRanges&&) noexcept;
  AllowedRanges& operator=(AllowedRanges&&) noexcept;
  ~AllowedRanges();

  [[nodiscard]] Allowed at(const ScalarPlace& place) const;
  /// The same in short, and much faster, for consecutive words that all lie inside the memory.
  void words_at(std::size_t memory, std::uint64_t offset, std::span<WordRange> words) const;

  /// For an unjudged value; nothing if no operation is behind its width.
  [[nodiscard]] std::optional<Instability> instability(const Allowed& allowed) const;
  /// `unstable` warnings for the loops that rounding may keep from ending.
  [[nodiscard]] std::vector<analysis::Finding> stalls() const;
  /// Whether the range of some index is not inside its array.
  [[nodiscard]] bool may_index_outside() const;
  /// `domain` warnings: edges of a builtin's domain that only the allowed range crosses. See DomainWarnings.
  [[nodiscard]] std::vector<analysis::Finding> warnings(bool only_near = false) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Line by line of the kernels, the value and range of what fed one scalar, and where its width came from.
std::string explain(const runtime::Job& job, const ScalarPlace& place, const exec::CpuOptions& options = {});

}  // namespace glparity::ranges
