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
#include "harness/exec/options.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::ranges {

/// One scalar of a job's memories.
struct ScalarPlace {
  std::size_t memory = 0;
  std::uint64_t offset = 0;
  numeric::Scalar type = numeric::Scalar::f32;
};

/// What GLSL allows in every memory after a job, by the rules of the language that its modules were compiled as.
class AllowedRanges {
 public:
  /// Runs `job`, which it leaves unchanged, on ranges. What the kernel reads through a race among `findings` may be
  /// anything; other undefined values are recognised without them. Throws as the backend `cpu` does.
  explicit AllowedRanges(const runtime::Job& job, std::span<const analysis::Finding> findings = {},
                         const exec::CpuOptions& options = {});
  AllowedRanges(AllowedRanges&&) noexcept;
  AllowedRanges& operator=(AllowedRanges&&) noexcept;
  ~AllowedRanges();

  [[nodiscard]] Allowed at(const ScalarPlace& place) const;

  /// For an unjudged value: the `unstable` warning at the operation where its width jumped, if there is one.
  [[nodiscard]] std::optional<analysis::Finding> unstable(const Allowed& allowed) const;

  /// `domain` warnings: edges of a builtin's domain that only the allowed range crosses.
  [[nodiscard]] std::vector<analysis::Finding> warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Line by line of the kernels, the value and range of what fed one scalar, and where its width came from.
std::string explain(const runtime::Job& job, const ScalarPlace& place, const exec::CpuOptions& options = {});

}  // namespace glparity::ranges
