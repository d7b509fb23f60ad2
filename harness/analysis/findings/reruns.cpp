#include "harness/analysis/findings/reruns.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/analysis/finding_log.hpp"
#include "harness/base/errors.hpp"
#include "harness/exec/machine.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::findings {

using analysis::Finding;
using exec::CpuOptions;
using numeric::Number;
using runtime::Job;

namespace {

/// Sums in another order differ by their rounding, which the allowed ranges cover.
bool differ(Number a, Number b) {
  if (a == b || !numeric::is_float(a.type)) return a != b;
  const double x = a.to_double();
  const double y = b.to_double();
  return !(std::isnan(x) && std::isnan(y)) && !(std::fabs(x - y) <= 0x1p-8 * (std::fabs(x) + std::fabs(y)));
}

/// "`o[3]` is 7 instead of 1" for the first such scalar of a space, or nothing.
std::string first_difference(const ir::Space& space, runtime::Memory& usual, runtime::Memory& other) {
  const std::byte* const expected = usual.read().data();
  const std::byte* const got = other.read().data();
  if (std::equal(expected, expected + usual.size(), got)) return "";
  std::string text;
  shader::for_each_scalar(space.type, 0, shader::unsized_length(space.type, usual.size()),
                          [&](const shader::Type& type, std::uint64_t offset) {
                            if (!text.empty() || offset + type.size > usual.size()) return;
                            const Number a = Number::load(type.scalar, expected + offset);
                            const Number b = Number::load(type.scalar, got + offset);
                            if (!differ(a, b)) return;
                            text = fmt::format("{} is {} instead of {}", analysis::element_name(space, offset),
                                               b.decimal(), a.decimal());
                          });
  return text;
}

/// A launch of a job with its code.
struct Stage {
  const runtime::Launch* launch;
  std::shared_ptr<const exec::Program> program;
};

std::vector<Stage> stages_of(const Job& job, const CpuOptions& options) {
  std::vector<Stage> stages;
  for (const runtime::Step& step : job.steps) {
    if (const auto* launch = std::get_if<runtime::Launch>(&step))
      stages.push_back({launch, exec::program_for(*launch, exec::Purpose::findings, options)});
  }
  return stages;
}

std::string difference_after_rerun(const Job& job, const Job& finished, const CpuOptions& options,
                                   exec::AtomicOrder order) {
  const Job other = job.clone();
  try {
    exec::for_each_dispatch(other, exec::Purpose::values, options, [order](const exec::CpuDispatch& dispatch) {
      exec::Machine machine(dispatch, order);
      exec::Scheduler scheduler(dispatch, machine);
      order.backwards ? scheduler.run_all_backwards() : scheduler.run_all();
    });
  } catch (const LimitExceeded&) {
    return "a loop does not end";
  }
  for (const Stage& stage : stages_of(job, options)) {
    for (std::size_t i = 0; i < stage.launch->bindings.size(); ++i) {
      if (!stage.launch->module->resources[i].written) continue;
      const std::size_t memory = stage.launch->bindings[i].memory.value();
      std::string text =
          first_difference(stage.program->code.spaces[i], *finished.memories[memory], *other.memories[memory]);
      if (!text.empty()) return text;
    }
  }
  return "";
}

/// An atomic whose order can show: its old value is used, or it does not commute.
std::optional<Finding> at_ordered_atomic(const Stage& stage) {
  for (const ir::Block& block : stage.program->code.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      const auto* const update = instruction.get_if<ir::AtomicUpdate>();
      if (update == nullptr || (instruction.result == ir::no_value && update->atomic == ir::Atomic::combine)) continue;
      return analysis::finding_at(analysis::FindingKind::order_dependent, *stage.launch->module,
                                  stage.program->code.sites[instruction.site]);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Finding> find_order_dependence(const Job& job, const Job& finished, const CpuOptions& options) {
  for (const Stage& stage : stages_of(job, options)) {
    std::optional<Finding> finding = at_ordered_atomic(stage);
    if (!finding) continue;
    const std::string difference = difference_after_rerun(job, finished, options, {.backwards = true});
    if (difference.empty()) break;
    finding->message = fmt::format(
        "the output depends on the order of atomics: in the opposite one {}; if any order will do, check with "
        "`unordered = true`",
        difference);
    return finding;
  }
  return std::nullopt;
}

std::optional<Finding> find_subgroup_dependence(const Job& job, const Job& finished, const CpuOptions& options) {
  for (const Stage& stage : stages_of(job, options)) {
    const ir::Code& code = stage.program->code;
    if (code.subgroup_size == 0) continue;
    for (const std::uint32_t size : {8U, 16U, 32U, 64U}) {
      if (size == code.subgroup_size) continue;
      CpuOptions other = options;
      other.subgroup_size = size;
      const std::string difference = difference_after_rerun(job, finished, other, {});
      if (difference.empty()) continue;
      Finding finding =
          analysis::finding_at(analysis::FindingKind::subgroup_size, *stage.launch->module, code.subgroup_site);
      finding.message = fmt::format(
          "the output depends on the subgroup size, which differs between devices: with {} in place of {}, {}", size,
          code.subgroup_size, difference);
      return finding;
    }
    break;
  }
  return std::nullopt;
}

}  // namespace glparity::findings
