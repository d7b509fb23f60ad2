#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "harness/analysis/ranges/as_written.hpp"
#include "harness/analysis/ranges/observations.hpp"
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

  /// Takes a clone of `initial`.
  explicit RangeState(const runtime::Job& initial, Inputs taken = Inputs::as_stored);

  /// Calls `run` for each dispatch.
  void run(const exec::CpuOptions& options, const std::function<void(const exec::CpuDispatch&)>& run);

  /// The origin of site 0 of a dispatch; the others follow.
  std::uint32_t first_origin(const exec::CpuDispatch& dispatch);
  [[nodiscard]] Origin origin(std::uint32_t number) const;

  runtime::Job job;             ///< with the plain values
  std::vector<Shadow> shadows;  ///< by memory
  Observations seen;
  Inputs inputs;

 private:
  struct Kernel {
    std::shared_ptr<const exec::Program> program;
    const shader::Module* module;
    std::uint32_t first_origin;
  };

  std::vector<Kernel> kernels_;
};

}  // namespace glparity::ranges
