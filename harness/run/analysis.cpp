#include "harness/run/analysis.hpp"
#include "harness/backends/cpu/cpu_backend.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "harness/base/errors.hpp"

namespace glparity::run {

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

bool same_launch(const Launch& a, const Launch& b) {
  const auto same_binding = [](const runtime::Binding& x, const runtime::Binding& y) {
    return x.memory == y.memory && x.image == y.image;
  };
  const auto size = [](const Launch& launch) {
    const runtime::IndirectGroups indirect = launch.indirect.value_or(runtime::IndirectGroups{});
    return std::tuple(launch.groups, launch.local_size, launch.indirect.has_value(), indirect.memory, indirect.offset);
  };
  return a.module->fingerprint == b.module->fingerprint && size(a) == size(b) &&
         std::ranges::equal(a.bindings, b.bindings, same_binding);
}

bool same_step(const Step& a, const Step& b) {
  if (a.index() != b.index()) return false;
  if (const auto* const launch = std::get_if<Launch>(&a)) return same_launch(*launch, std::get<Launch>(b));
  const auto fields = [](const Transfer& t) { return std::tuple(t.from, t.to, t.from_offset, t.to_offset, t.size); };
  return fields(std::get<Transfer>(a)) == fields(std::get<Transfer>(b));
}

bool same_memory(const std::shared_ptr<runtime::Memory>& a, const std::shared_ptr<runtime::Memory>& b) {
  return a->size() == b->size() && a->has_contents() == b->has_contents() &&
         (a->size() == 0 || std::memcmp(a->read().data(), b->read().data(), a->size()) == 0);
}

}  // namespace

Analysis::Analysis(Job job, const Limits& limits, bool findings)
    : job_(std::move(job)), options_{.subgroup_size = subgroup_size_for(job_, limits)}, findings_(findings) {}

bool Analysis::describes(const Job& job, const Limits& limits) const {
  return std::ranges::equal(job_.steps, job.steps, same_step) &&
         options_.subgroup_size == subgroup_size_for(job, limits) &&
         std::ranges::equal(job_.memories, job.memories, same_memory);
}

template <class T, class Compute>
const T* Analysis::get(Lazy<T>& part, Compute compute) {
  // After one part has run into the step budget, the others would only take as long to do the same.
  if (!part.tried && !hit_limit_) {
    part.tried = true;
    try {
      part.value.emplace(compute());
    } catch (const Unsupported& error) {
      obstacle_ = error.what();
    } catch (const LimitExceeded& error) {
      obstacle_ = error.what();
      hit_limit_ = true;
    }
  }
  return part.value ? &*part.value : nullptr;
}

const findings::Inspection* Analysis::inspection() {
  return get(inspection_, [this] { return findings::inspect(job_, options_); });
}

const Job* Analysis::yardstick() {
  return get(yardstick_, [this] {
    Job finished = job_.clone();
    cpu::make_cpu_backend(options_)->run(finished);
    return finished;
  });
}

bool Analysis::has_ranges() {
  return get(ranges_, [this] {
           const findings::Inspection* const inspected = findings_ ? inspection() : nullptr;
           return ranges::AllowedRanges(job_, inspected != nullptr ? inspected->findings : std::vector<Finding>{},
                                        options_);
         }) != nullptr;
}

ranges::Allowed Analysis::allowed(const ranges::ScalarPlace& place) const { return ranges_.value->at(place); }

std::optional<Finding> Analysis::unstable(const ranges::Allowed& range) const { return ranges_.value->unstable(range); }

std::vector<Finding> Analysis::range_warnings() const {
  return ranges_.value ? ranges_.value->warnings() : std::vector<Finding>{};
}

std::string Analysis::explain(const ranges::ScalarPlace& place) const { return ranges::explain(job_, place, options_); }

}  // namespace glparity::run
