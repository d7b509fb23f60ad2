#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "harness/analysis/ranges/range_domain.hpp"
#include "harness/analysis/ranges/ranges.hpp"

namespace glparity::ranges {

/// One operation of the invocation that is followed.
struct TraceStep {
  const ir::Instruction* instruction = nullptr;
  numeric::Number value;
  references::Range range;
  std::array<std::uint32_t, 4> sources{};  ///< earlier steps; 0 for none
  std::uint64_t offset = 0;                ///< of an access, in its space
};

/// Watches a run on ranges. It finds the last invocation that writes a scalar, and records all that one invocation
/// computes on its plain path.
class Tracer final : public exec::PausableDomain {
 public:
  struct Invocation {
    const runtime::Launch* launch = nullptr;
    std::uint64_t number = 0;
  };

  static constexpr std::size_t max_steps = std::size_t{1} << 21;

  /// It sets `writer`, which must outlive it, at each write of the scalar.
  Tracer(const exec::CpuDispatch& dispatch, RangeState& state, const ScalarPlace& place, const Invocation& followed,
         std::optional<Invocation>& writer);

  void begin_batch(const exec::Batch& batch) override { domain_.begin_batch(batch); }
  void run_block(std::uint32_t block, exec::Chunks lanes) override;
  Branch branch(std::uint32_t block, exec::Chunks lanes, exec::Partition& sides) override {
    return domain_.branch(block, lanes, sides);
  }
  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, exec::Chunks waiting) override;
  [[nodiscard]] const exec::Machine& plain() const override { return domain_.plain(); }

  /// Step 0 stands for none.
  [[nodiscard]] const std::vector<TraceStep>& steps() const { return steps_; }
  /// The followed invocation's last write of the scalar.
  [[nodiscard]] std::uint32_t final_step() const { return final_step_; }

 private:
  [[nodiscard]] std::optional<std::uint32_t> followed_lane(exec::Chunks lanes) const;
  void observe(const exec::Operation& operation, exec::Chunks lanes);
  void record(const exec::Operation& operation, std::uint32_t lane);

  const exec::CpuDispatch& dispatch_;
  RangeDomain domain_;
  ScalarPlace place_;
  Invocation followed_;
  std::optional<Invocation>& writer_;
  std::vector<TraceStep> steps_{1};
  std::uint32_t final_step_ = 0;
  std::vector<std::uint32_t> step_of_;                                       ///< by register
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> stored_;  ///< steps, by space and offset
  exec::Partition enabled_;
};

}  // namespace glparity::ranges
