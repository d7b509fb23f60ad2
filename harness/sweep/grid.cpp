#include "harness/sweep/grid.hpp"

#include <algorithm>
#include <bit>

namespace glparity::sweeps {
namespace {

/// Large enough to hide a dispatch, and small enough that its results stay in the last-level cache.
constexpr std::uint64_t largest_part = 1U << 20;
constexpr std::uint64_t smallest_part = 1U << 12;

std::vector<std::uint64_t> edges_of(const Axis& axis) {
  const std::uint64_t sign = std::uint64_t{1} << (axis.bits() - 1);
  std::vector<std::uint64_t> edges{sign, 2 * sign};
  if (numeric::is_float(axis.type)) {
    const std::uint64_t binade = axis.is_half() ? 1U << 10 : 1U << 23;
    for (std::uint64_t edge = binade; edge < 2 * sign; edge += binade) edges.push_back(edge);
    edges.insert(edges.end(), {1, sign + 1, sign - binade + 1, (2 * sign) - binade + 1});
  }
  for (const std::uint64_t rank : {axis.ranks().first, axis.ranks().second}) {
    edges.insert(edges.end(), {axis.pattern_of_rank(rank), axis.pattern_of_rank(rank) + 1});
  }
  std::ranges::sort(edges);
  return edges;
}

}  // namespace

Grid::Grid(std::vector<Axis> axes, std::uint64_t stride)
    : axes_(std::move(axes)), stride_(static_cast<std::uint32_t>(stride)), edges_(edges_of(axes_.back())) {
  for (const Axis& axis : axes_) patterns_ <<= axis.bits();
  part_size_ = static_cast<std::uint32_t>(
      std::clamp(std::bit_ceil((patterns_ + stride - 1) / stride), smallest_part, largest_part));
  for (std::uint64_t first = 0; first < patterns_; first += part_size_ * stride) {
    if (!runs_from(first, true).empty()) firsts_.push_back(static_cast<std::uint32_t>(first));
  }
}

Point Grid::point(std::uint32_t pattern) const {
  if (axes_.size() == 1) return {axes_[0].value(pattern).bits};
  return {axes_[0].value(pattern >> 16).bits, axes_[1].value(pattern & 0xffffU).bits};
}

std::vector<Run> Grid::runs_from(std::uint64_t first, bool only_one) const {
  std::vector<Run> runs;
  for (std::uint32_t offset = 0; offset < part_size_ && (runs.empty() || !only_one);) {
    const std::uint64_t pattern = first + (std::uint64_t{offset} * stride_);
    if (pattern >= patterns_) break;
    const std::uint64_t last = pattern & (edges_.back() - 1);
    const std::uint64_t to_edge = *std::ranges::upper_bound(edges_, last) - last;
    const auto count =
        static_cast<std::uint32_t>(std::min<std::uint64_t>((to_edge + stride_ - 1) / stride_, part_size_ - offset));
    const Point at = point(static_cast<std::uint32_t>(pattern));
    bool wanted = true;
    for (std::size_t i = 0; i < axes_.size(); ++i) wanted = wanted && axes_[i].contains({axes_[i].type, at[i]});
    if (wanted) runs.push_back({offset, count});
    offset += count;
  }
  return runs;
}

}  // namespace glparity::sweeps
