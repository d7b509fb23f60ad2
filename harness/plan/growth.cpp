#include "harness/plan/growth.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/analysis/overruns.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using analysis::Overrun;
using read::Draft;

namespace {

/// New contents may lead to new indices. An index that follows the length itself would go on for ever.
constexpr int max_rounds = 4;
/// An overrun of up to this many elements is what a missing clamp or a `<=` makes.
constexpr std::uint64_t few = 16;
/// A buffer may grow to these bytes, or to this multiple of its first size. A further index is garbage.
constexpr std::uint64_t ample_bytes = std::uint64_t{64} << 20;
constexpr std::uint64_t ample_factor = 16;
/// The least GL_MAX_TEXTURE_SIZE of desktop GL.
constexpr std::uint64_t max_image_extent = 16384;

/// The length for an array or axis that started with `first` elements, if the kernel wants `wanted`.
std::uint64_t length_for(std::uint64_t wanted, std::uint64_t first) {
  if (wanted <= first + std::clamp<std::uint64_t>(first - 1, 1, few)) return first;
  // `x[2u * i + 2u]` has two elements for each invocation, and overruns those.
  const std::uint64_t rest = wanted % first;
  return rest <= std::min(few, first / 8) ? wanted - rest : wanted;
}

double volume_of(const std::vector<std::uint64_t>& size) {
  double volume = 1;
  for (const std::uint64_t extent : size) volume *= static_cast<double>(extent);
  return volume;
}

class Grower {
 public:
  explicit Grower(Draft& draft) : buffers_(draft.buffers), first_(draft.buffers) {}

  /// Gives the buffers that have grown.
  std::set<std::size_t> grow(const std::vector<Overrun>& overruns, const runtime::Job& job) {
    const std::vector<Draft::Buffer> before = buffers_;
    std::set<std::size_t> grown;
    for (const Overrun& overrun : overruns) {
      const std::size_t i = overrun.memory;
      if (i >= buffers_.size() || overrun.axis >= buffers_[i].size.size() || overrun.length == 0) continue;
      const std::uint64_t now = before[i].size[overrun.axis];
      const std::uint64_t wanted = (((overrun.index + 1) * now) + overrun.length - 1) / overrun.length;
      std::vector<std::uint64_t> size = buffers_[i].size;
      size[overrun.axis] = length_for(wanted, first_[i].size[overrun.axis]);
      const double element_bytes = static_cast<double>(job.memories[i]->size()) / volume_of(before[i].size);
      if (size[overrun.axis] <= now || !is_sane(i, size, element_bytes)) continue;
      buffers_[i].size = std::move(size);
      reasons_.insert_or_assign(i, overrun);
      grown.insert(i);
    }
    return grown;
  }

  void give_up(std::size_t buffer) {
    buffers_[buffer].size = first_[buffer].size;
    reasons_.erase(buffer);
  }

  [[nodiscard]] std::vector<analysis::Finding> warnings() const {
    std::vector<analysis::Finding> all;
    for (const auto& [i, reason] : reasons_) {
      const bool is_image = runtime::is_image(*buffers_[i].resource);
      analysis::Finding& warning = all.emplace_back(reason.place);
      warning.warning = true;
      warning.message = fmt::format(
          "`{}` was grown from {} to {} {}, as {} uses {} {}; see that the real one is as large", buffers_[i].name,
          fmt::join(first_[i].size, " x "), fmt::join(buffers_[i].size, " x "), is_image ? "texels" : "elements",
          reason.place.message, is_image ? fmt::format("{} =", "xyz"[reason.axis]) : "index", reason.index);
    }
    return all;
  }

 private:
  [[nodiscard]] bool is_sane(std::size_t buffer, const std::vector<std::uint64_t>& size, double element_bytes) const {
    const shader::Resource& resource = *buffers_[buffer].resource;
    const bool has_axes = runtime::is_image(resource) && resource.dimension != shader::ImageDimension::buffer;
    if (has_axes && std::ranges::max(size) > std::max(max_image_extent, std::ranges::max(first_[buffer].size)))
      return false;
    const double bytes = volume_of(size) * element_bytes;
    return bytes <= ample_bytes ||
           (volume_of(size) <= ample_factor * volume_of(first_[buffer].size) && bytes <= runtime::max_memory_bytes);
  }

  std::vector<Draft::Buffer>& buffers_;
  const std::vector<Draft::Buffer> first_;
  std::map<std::size_t, Overrun> reasons_;  ///< by buffer
};

}  // namespace

model::Plan grow_to_fit(Draft& draft, const shader::Limits& limits, const std::function<model::Plan()>& plan_draft) {
  model::Plan plan = plan_draft();
  if (std::ranges::all_of(draft.buffers, [](const Draft::Buffer& buffer) { return buffer.size.empty(); })) return plan;
  Grower grower(draft);
  for (int round = 1; round <= max_rounds; ++round) {
    const std::set<std::size_t> grown = grower.grow(analysis::find_overruns(plan.job, limits), plan.job);
    if (grown.empty()) break;
    if (round == max_rounds) std::ranges::for_each(grown, [&](std::size_t buffer) { grower.give_up(buffer); });
    plan = plan_draft();
  }
  plan.made_up.growth = grower.warnings();
  return plan;
}

}  // namespace glparity::plan
