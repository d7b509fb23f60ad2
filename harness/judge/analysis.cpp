#include "harness/judge/analysis.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <type_traits>

#include "harness/analysis/simulated/spread.hpp"
#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/base/errors.hpp"
#include "harness/exec/program.hpp"
#include "harness/ir/equal.hpp"
#include "harness/judge/operations.hpp"

namespace glparity::judge {

using analysis::Finding;
using runtime::Job;
using runtime::Launch;
using runtime::Step;
using runtime::Transfer;
using shader::Limits;

namespace {

/// The compared driver's subgroup size, where it matters; so backends that differ only in it can share an analysis.
std::uint32_t subgroup_size_for(const Job& job, const Limits& limits) {
  const shader::Module* previous = nullptr;
  for (const Step& step : job.steps) {
    const auto* const launch = std::get_if<Launch>(&step);
    if (launch == nullptr || launch->module.get() == previous) continue;
    previous = launch->module.get();
    if (limits.subgroup_size != 0 && previous->uses_subgroups) return limits.subgroup_size;
  }
  return exec::CpuOptions{}.subgroup_size;
}

Job run_on_cpu(const Job& job, const exec::CpuOptions& options) {
  Job finished = job.clone();
  cpu::make_cpu_backend(options)->run(finished);
  return finished;
}

/// But for the kernel.
bool same_launch(const Launch& a, const Launch& b) {
  const auto same_binding = [](const runtime::Binding& x, const runtime::Binding& y) {
    return x.memory == y.memory && x.image == y.image && x.range == y.range;
  };
  const auto size = [](const Launch& launch) {
    const runtime::IndirectGroups indirect = launch.indirect.value_or(runtime::IndirectGroups{});
    return std::tuple(launch.groups, launch.local_size, launch.indirect.has_value(), indirect.memory, indirect.offset);
  };
  return size(a) == size(b) && std::ranges::equal(a.bindings, b.bindings, same_binding);
}

/// All that a checked run reads of a kernel.
bool is_checked_alike(const Launch& a, const Launch& b, const exec::CpuOptions& options) {
  const auto resource = [](const shader::Resource& r) {
    return std::tie(r.kind, r.name, r.instance, r.read, r.written, r.format);
  };
  // GLSL ES 3.10 has a memory model of its own.
  const auto module = [](const shader::Module& m) {
    return std::tuple(m.local_size, m.uses_subgroups, m.source.language == shader::Language{true, 310});
  };
  const auto file = [](const auto& source) { return std::tie(source.path, source.text); };
  return module(*a.module) == module(*b.module) &&
         std::ranges::equal(a.module->resources, b.module->resources, {}, resource, resource) &&
         std::ranges::equal(a.module->source.files, b.module->source.files, {}, file, file) &&
         ir::equal(program_for(a, exec::Purpose::findings, options)->code,
                   program_for(b, exec::Purpose::findings, options)->code);
}

template <class SameKernel>
bool same_step(const Step& a, const Step& b, SameKernel same_kernel) {
  if (a.index() != b.index()) return false;
  if (const auto* const launch = std::get_if<Launch>(&a))
    return same_launch(*launch, std::get<Launch>(b)) && same_kernel(*launch, std::get<Launch>(b));
  const auto fields = [](const Transfer& t) { return std::tuple(t.from, t.to, t.from_offset, t.to_offset, t.size); };
  return fields(std::get<Transfer>(a)) == fields(std::get<Transfer>(b));
}

bool same_memory(const std::shared_ptr<runtime::Memory>& a, const std::shared_ptr<runtime::Memory>& b) {
  return a->size() == b->size() && a->has_contents() == b->has_contents() &&
         (a == b || a->size() == 0 || std::memcmp(a->read().data(), b->read().data(), a->size()) == 0);
}

}  // namespace

Analysis::Analysis(Job job, const Limits& limits, FindingPolicy policy, std::optional<analysis::Samples> samples,
                   const exec::CpuOptions& machine)
    : job_(std::move(job)),
      samples_(std::move(samples)),
      options_{.threads = machine.threads,
               .instruction_set = machine.instruction_set,
               .subgroup_size = subgroup_size_for(job_, limits)},
      policy_(std::move(policy)),
      subgroup_size_varies_(limits.subgroup_size_varies) {}

bool Analysis::describes(const Job& job, const Limits& limits) const {
  const auto same_kernel = [](const Launch& a, const Launch& b) {
    return a.module->fingerprint == b.module->fingerprint;
  };
  return std::ranges::equal(job_.steps, job.steps,
                            [&](const Step& a, const Step& b) { return same_step(a, b, same_kernel); }) &&
         options_.subgroup_size == subgroup_size_for(job, limits) &&
         subgroup_size_varies_ == limits.subgroup_size_varies &&
         std::ranges::equal(job_.memories, job.memories, same_memory);
}

void Analysis::borrow_from(const Analysis& other) {
  const auto rounding = [](const runtime::Rounding& r) { return std::tie(r.offset, r.other); };
  for (std::size_t i = 0; i < std::min(job_.memories.size(), other.job_.memories.size()); ++i) {
    const std::shared_ptr<runtime::Memory>& theirs = other.job_.memories[i];
    if (same_memory(job_.memories[i], theirs) &&
        std::ranges::equal(job_.memories[i]->roundings(), theirs->roundings(), {}, rounding, rounding))
      job_.memories[i] = theirs;
  }
  // Another subgroup size is another lowering, and samples decide which findings count.
  const auto is_general = [](const Analysis& analysis) {
    return !analysis.samples_ && std::ranges::none_of(analysis.job_.steps, [](const Step& step) {
      return std::holds_alternative<Launch>(step) && std::get<Launch>(step).module->uses_subgroups;
    });
  };
  if (inspection_.tried || !other.inspection_.value || !is_general(*this) || !is_general(other) ||
      options_.operand_order != other.options_.operand_order || job_.memories != other.job_.memories)
    return;
  const auto same_kernel = [this](const Launch& a, const Launch& b) { return is_checked_alike(a, b, options_); };
  try {
    if (std::ranges::equal(job_.steps, other.job_.steps,
                           [&](const Step& a, const Step& b) { return same_step(a, b, same_kernel); }))
      inspection_ = other.inspection_;
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): its own run will say why
  }
}

void Analysis::borrow_yardstick(const Job& finished) {
  if (!yardstick_.tried) yardstick_ = {true, finished};
}

std::shared_ptr<Analysis> Analysis::in_order(shader::OperandOrder order) const {
  auto other = std::make_shared<Analysis>(
      job_, Limits{.subgroup_size = options_.subgroup_size, .subgroup_size_varies = subgroup_size_varies_}, policy_,
      samples_, options_);
  other->options_.operand_order = order;
  return other;
}

template <class T, class Compute>
T* Analysis::get(Lazy<T>& part, const char* stage, Compute compute) {
  // After one part has run into the step budget, the others would only take as long to do the same.
  if (!part.tried && !hit_limit_) {
    part.tried = true;
    enter_(stage);
    try {
      part.value.emplace(compute());
    } catch (const Unsupported& error) {
      obstacle_ = error.what();
    } catch (const LimitExceeded& error) {
      obstacle_ = error.what();
      hit_limit_ = true;
    }
    // The runs of a simulation are made later, as the judge asks for them.
    if (!std::is_same_v<T, simulated::Simulation>) enter_("judging");
  }
  return part.value ? &*part.value : nullptr;
}

const findings::Inspection* Analysis::inspection() {
  return get(inspection_, "looking for undefined behaviour", [this] {
    const auto allows = [this](const Finding& finding) { return policy_.only_warns || policy_.allows(finding); };
    return findings::inspect(job_, options_, {samples_ ? &*samples_ : nullptr, allows, subgroup_size_varies_});
  });
}

const Job* Analysis::yardstick() {
  return get(yardstick_, "running on cpu", [this] { return run_on_cpu(job_, options_); });
}

const Job* Analysis::repeatable_result() {
  exec::CpuOptions options = options_;
  options.threads = 1;
  return get(repeatable_result_, "running on cpu", [&] { return run_on_cpu(job_, options); });
}

const ranges::AllowedRanges* Analysis::get_ranges(Lazy<ranges::AllowedRanges>& part, ranges::Inputs inputs) {
  return get(part, "computing allowed ranges", [&] { return ranges::AllowedRanges(job_, options_, inputs); });
}

bool Analysis::has_ranges() { return get_ranges(ranges_, ranges::Inputs::as_stored) != nullptr; }

std::vector<Finding> Analysis::mediump_stalls() {
  const auto is_narrow = [](const ir::Compute& compute) { return compute.precision != numeric::Precision::high; };
  return any_float_operation(job_, is_narrow) && has_ranges() ? ranges_.value->stalls() : std::vector<Finding>{};
}

simulated::Simulation* Analysis::simulation() {
  return get(simulation_, "running simulated drivers", [this] { return simulated::Simulation(job_, options_); });
}

std::string Analysis::spread_at(const ranges::ScalarPlace& place, simulated::Disturbance disturbance) {
  if (!has_ranges()) return "";
  const ranges::Allowed range = allowed(place);
  if (range.is_open || range.choices() == 1 || simulation() == nullptr) return "";
  const simulated::Spread spread(*simulation(), disturbance);
  return simulated::clipped(spread.around({place, range.fields}), range).text();
}

bool Analysis::may_index_outside() { return !has_ranges() || ranges_.value->may_index_outside(); }

ranges::Allowed Analysis::allowed_as_written(const ranges::ScalarPlace& place) {
  const ranges::AllowedRanges* const loosened = get_ranges(ranges_as_written_, ranges::Inputs::as_written);
  return loosened != nullptr ? loosened->at(place) : allowed(place);
}

ranges::Allowed Analysis::allowed(const ranges::ScalarPlace& place) const { return ranges_.value->at(place); }

void Analysis::allowed_words(std::size_t memory, std::uint64_t offset, std::span<ranges::WordRange> words) const {
  ranges_.value->words_at(memory, offset, words);
}

std::optional<ranges::Instability> Analysis::instability(const ranges::Allowed& range) const {
  return ranges_.value->instability(range);
}

std::vector<Finding> Analysis::range_warnings(bool only_near) const {
  return ranges_.value ? ranges_.value->warnings(only_near) : std::vector<Finding>{};
}

std::string Analysis::explain(const ranges::ScalarPlace& place) const { return ranges::explain(job_, place, options_); }

}  // namespace glparity::judge
