#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "harness/analysis/watched_run.hpp"
#include "harness/ir/dependence.hpp"

namespace glparity::explore {

/// One outcome of a condition that depends on the inputs: twice its number, plus 1 for true. Conditions are those of
/// branches, of `?:`, of indices, and of the domains of builtins.
using Goal = std::uint32_t;

/// How far an invocation is from a goal: the comparisons that go the wrong way, and the gap between the operands of the
/// first. The default is that of one which does not get to the condition.
struct Distance {
  std::uint32_t unmet = std::numeric_limits<std::uint32_t>::max();
  double gap = 0;

  [[nodiscard]] bool is_known() const { return unmet != Distance{}.unmet; }
  friend auto operator<=>(const Distance&, const Distance&) = default;
};

/// What to measure in a run.
struct Aim {
  Goal goal = 0;
  std::optional<std::uint64_t> invocation;  ///< unset: all
  bool wants_loads = false;
};

struct Observation {
  std::vector<bool> reached;  ///< by goal
  Distance distance;          ///< the least
  std::uint64_t nearest = 0;  ///< the invocation that has it
  std::uint64_t last = 0;     ///< the last one that gets to the condition
  /// By memory: the offsets that the invocation loads, and on which the condition may depend.
  std::map<std::size_t, std::set<std::uint64_t>> loads;

  [[nodiscard]] bool has(Goal goal) const { return goal < reached.size() && reached[goal]; }
};

/// Watches the conditions of plain runs. A condition keeps its number from run to run, and from size to size.
class Probe final : private analysis::Watcher {
 public:
  /// Unless `uniforms_vary`, what depends only on them is no goal.
  explicit Probe(bool uniforms_vary) : uniforms_vary_(uniforms_vary) {}

  /// Throws as `cpu` does.
  Observation run(const runtime::Job& job, const exec::CpuOptions& options, const std::optional<Aim>& aim);
  /// Whether the condition is that of a branch.
  [[nodiscard]] bool steers(Goal goal) const { return steering_.contains(goal / 2); }
  /// Those that inputs are compared with.
  [[nodiscard]] const std::vector<double>& constants() const { return constants_; }

 private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  /// What is known of one program.
  struct Chart {
    std::shared_ptr<const exec::Program> program;
    ir::Dependence dependence;
    std::vector<const ir::Instruction*> definitions;  ///< by value
    std::vector<std::uint32_t> conditions;            ///< by value: its number, or `none`
    std::vector<std::uint32_t> branches;              ///< by block, for a branch on a value of an earlier one
    std::vector<bool> is_condition;

    /// For `aimed_at`, the number of a condition.
    std::uint32_t aimed_at = none;
    std::vector<std::uint32_t> terms;  ///< by value: its place in `distances_`, if the condition is made of it
    std::vector<bool> is_cause;        ///< by node
  };

  const std::vector<bool>& begin(const exec::CpuDispatch& dispatch) override;
  void see(const exec::Machine& machine, const exec::Operation& operation, exec::Chunks lanes) override;
  void see_branch(const exec::Machine& machine, std::uint32_t block, exec::Chunks lanes) override;

  Chart& chart_of(const exec::CpuDispatch& dispatch);
  void find_conditions(Chart& chart, const shader::Module& module);
  void note_constants(const ir::Code& code, const ir::Instruction& comparison);
  void take_aim(Chart& chart) const;
  /// Those of `lanes` that the aim is about.
  exec::Chunks aimed(const exec::Machine& machine, exec::Chunks lanes);
  /// By outcome.
  [[nodiscard]] std::array<Distance, 2> distances_of(const exec::Machine& machine, ir::Value value, std::uint32_t reg,
                                                     std::uint32_t lane) const;
  [[nodiscard]] std::array<Distance, 2> measure(const exec::Machine& machine, const exec::Operation& operation,
                                                std::uint32_t lane) const;
  void note_outcomes(const exec::Machine& machine, std::uint32_t condition, ir::Value value, std::uint32_t reg,
                     exec::Chunks lanes);

  bool uniforms_vary_;
  std::map<const exec::Program*, std::unique_ptr<Chart>> charts_;
  /// By kernel, line, subject, and order among those.
  std::map<std::tuple<std::uint64_t, std::uint32_t, int, std::string, std::uint32_t>, std::uint32_t> numbers_;
  std::set<std::uint32_t> steering_;
  std::vector<double> constants_;

  // Of the run under way.
  std::optional<Aim> aim_;
  Observation seen_;
  const Chart* chart_ = nullptr;
  std::vector<bool> watched_;
  std::vector<std::vector<std::array<Distance, 2>>> distances_;  ///< by term and lane
  std::array<exec::Chunk, 1> one_lane_{};
  exec::Partition sides_;
};

}  // namespace glparity::explore
