#include "harness/run/counterparts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/base/errors.hpp"

namespace glparity::run {

using model::Plan;
using model::View;

namespace {

/// Calls `visit(resource, binding)` wherever a memory is bound.
template <class AnyJob, class Visit>
void for_each_use(AnyJob& job, std::size_t memory, Visit visit) {
  for (auto& step : job.steps) {
    auto* const launch = std::get_if<runtime::Launch>(&step);
    for (std::size_t i = 0; launch != nullptr && i < launch->bindings.size(); ++i) {
      if (launch->bindings[i].memory == memory) visit(launch->module->resources[i], launch->bindings[i]);
    }
  }
}

/// The kind and the explicit number of a buffer's first binding.
std::optional<std::pair<shader::Resource::Kind, int>> binding_point(const Plan& plan, const View& buffer) {
  std::optional<std::pair<shader::Resource::Kind, int>> first;
  for_each_use(plan.job, buffer.memory, [&](const shader::Resource& resource, const runtime::Binding&) {
    if (!first && resource.binding >= 0) first = {resource.kind, resource.binding};
  });
  return first;
}

const View* counterpart_of(const View& buffer, const Plan& old, const Plan& next) {
  if (const auto named = std::ranges::find(next.buffers, buffer.name, &View::name); named != next.buffers.end())
    return &*named;
  const auto point = binding_point(old, buffer);
  const auto renamed = std::ranges::find_if(next.buffers, [&](const View& other) {
    return std::ranges::count(old.buffers, other.name, &View::name) == 0 && binding_point(next, other) == point;
  });
  return point && renamed != next.buffers.end() ? &*renamed : nullptr;
}

bool is_same_kind(const View& a, const View& b) {
  if (!a.image || !b.image) return !a.image && !b.image;
  return a.image->format == b.image->format && a.image->dimension == b.image->dimension;
}

}  // namespace

std::vector<std::optional<std::size_t>> share_inputs(const Plan& old, Plan& next) {
  std::vector<std::optional<std::size_t>> memories;
  for (const View& buffer : old.buffers) {
    const View* const other = counterpart_of(buffer, old, next);
    memories.push_back(other != nullptr ? std::optional(other->memory) : std::nullopt);
    if (other == nullptr) continue;
    if (!is_same_kind(buffer, *other)) {
      throw InputError(
          fmt::format("`{}` is another kind of image or buffer in the new kernel, so the two cannot be "
                      "given the same contents",
                      buffer.name));
    }
    next.job.memories[other->memory] = old.job.memories[buffer.memory];
    if (!buffer.image) continue;
    for_each_use(next.job, other->memory,
                 [&](const shader::Resource&, runtime::Binding& binding) { binding.image.shape = *buffer.image; });
  }
  // Their views may no longer fit.
  next.checks.clear();
  return memories;
}

}  // namespace glparity::run
