#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "harness/judge/evidence.hpp"
#include "harness/judge/policy.hpp"

namespace glparity::judge {

inline constexpr std::array other_operand_orders{shader::OperandOrder::reads_last, shader::OperandOrder::reversed};

/// All that the CPU can say about one job. Each part is computed when it is first needed, and then kept.
class Analysis final : public Evidence {
 public:
  /// `job` must stay in its initial state. Other schedules are tried only if `policy` lets its findings pass. Of
  /// `machine` it takes the threads and the instruction set, on which no answer depends.
  Analysis(runtime::Job job, const shader::Limits& limits, FindingPolicy policy = {},
           std::optional<analysis::Samples> samples = std::nullopt, const exec::CpuOptions& machine = {});

  /// Whether it also holds for that job, which does the same on the same inputs.
  [[nodiscard]] bool describes(const runtime::Job& job, const shader::Limits& limits) const;
  /// That of a compiler which evaluates operands in another order.
  [[nodiscard]] std::shared_ptr<Analysis> in_order(shader::OperandOrder order) const;

  /// Shares the initial memories of `other` that are equal to its own. Takes its findings too, if all are and the
  /// kernels are lowered to the same code. Both must have the same policy.
  void borrow_from(const Analysis& other);
  /// Takes the job as the backend `cpu` has just finished it, which spares a second run.
  void borrow_yardstick(const runtime::Job& finished);

  /// `enter` hears of each part that it starts to compute, as `run::Link::enter` does.
  void tell_stages(std::function<void(const char* stage)> enter) { enter_ = std::move(enter); }

  const runtime::Job* yardstick() override;
  /// The same from one thread, so that atomics have the same order on every machine.
  const runtime::Job* repeatable_result();
  const findings::Inspection* inspection() override;
  bool has_ranges() override;
  simulated::Simulation* simulation() override;
  [[nodiscard]] std::string obstacle() const override { return obstacle_; }
  [[nodiscard]] bool hit_limit() const override { return hit_limit_; }

  [[nodiscard]] ranges::Allowed allowed(const ranges::ScalarPlace& place) const override;
  void allowed_words(std::size_t memory, std::uint64_t offset, std::span<ranges::WordRange> words) const override;
  ranges::Allowed allowed_as_written(const ranges::ScalarPlace& place) override;
  [[nodiscard]] std::optional<ranges::Instability> instability(const ranges::Allowed& range) const override;
  /// Whether a driver may go out of bounds although `cpu` does not. True if there are no ranges to tell.
  bool may_index_outside();
  /// Warnings for the loops that may never end in mediump. Only a job with such floats is run on ranges for this.
  std::vector<analysis::Finding> mediump_stalls();
  /// What the run on ranges noticed, if there has been one.
  [[nodiscard]] std::vector<analysis::Finding> range_warnings(bool only_near) const;
  [[nodiscard]] std::string explain(const ranges::ScalarPlace& place) const;
  /// In words. Empty if the job cannot be simulated, or if the range leaves no choice.
  std::string spread_at(const ranges::ScalarPlace& place, simulated::Disturbance disturbance);

 private:
  template <class T>
  struct Lazy {
    bool tried = false;
    std::optional<T> value;
  };

  template <class T, class Compute>
  T* get(Lazy<T>& part, const char* stage, Compute compute);
  const ranges::AllowedRanges* get_ranges(Lazy<ranges::AllowedRanges>& part, ranges::Inputs inputs);

  runtime::Job job_;
  std::optional<analysis::Samples> samples_;
  exec::CpuOptions options_;
  FindingPolicy policy_;
  bool subgroup_size_varies_;
  Lazy<findings::Inspection> inspection_;
  Lazy<runtime::Job> yardstick_;
  Lazy<runtime::Job> repeatable_result_;
  Lazy<ranges::AllowedRanges> ranges_;
  Lazy<ranges::AllowedRanges> ranges_as_written_;
  Lazy<simulated::Simulation> simulation_;
  std::function<void(const char*)> enter_ = [](const char*) {};
  std::string obstacle_;
  bool hit_limit_ = false;
};

}  // namespace glparity::judge
