#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/analysis/ranges/domain_warnings.hpp"
#include "harness/analysis/ranges/shadow.hpp"
#include "harness/exec/dispatch.hpp"

namespace glparity::ranges {

/// What the dispatches of one range run share.
class RangeState {
 public:
  /// An instruction's site in some kernel; Range::origin numbers these.
  struct Origin {
    const shader::Module* module = nullptr;
    const ir::Site* site = nullptr;
  };

  /// Takes a clone of `initial`. The memories that have a race among `findings` may hold anything.
  RangeState(const runtime::Job& initial, std::span<const analysis::Finding> findings);

  /// Calls `run` for each dispatch.
  void run(const exec::CpuOptions& options, const std::function<void(const exec::CpuDispatch&)>& run);

  /// The origin of site 0 of a dispatch; the others follow.
  std::uint32_t first_origin(const exec::CpuDispatch& dispatch);
  [[nodiscard]] Origin origin(std::uint32_t number) const;
  [[nodiscard]] bool has_race(const exec::CpuDispatch& dispatch, const ir::Site& site) const;
  /// A new one, for a barrier or a batch.
  std::uint8_t next_epoch() { return epoch_ = static_cast<std::uint8_t>((epoch_ % 255) + 1); }

  runtime::Job job;             ///< with the plain values
  std::vector<Shadow> shadows;  ///< by memory
  DomainWarnings warnings;

 private:
  struct Kernel {
    std::shared_ptr<const exec::Program> program;
    const shader::Module* module;
    std::uint32_t first_origin;
  };

  std::vector<analysis::Finding> races_;
  std::vector<Kernel> kernels_;
  std::uint8_t epoch_ = 1;
};

}  // namespace glparity::ranges
