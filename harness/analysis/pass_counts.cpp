#include "harness/analysis/pass_counts.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace glparity::analysis {

using ir::Point;

namespace {

void add_point_counts(const EdgeCounts& edges, std::vector<std::uint64_t>& passes) {
  const std::vector<ir::Block>& blocks = edges.program->code.blocks;
  std::vector<std::uint64_t> entered(blocks.size());
  entered[0] = edges.started;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    for (std::size_t i = 0; i < blocks[block].edges.size(); ++i) {
      entered[blocks[block].edges[i].target] += edges.taken[block][i];
      for (const std::uint32_t point : blocks[block].edges[i].points) passes[point] += edges.taken[block][i];
    }
  }
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    for (const std::uint32_t point : blocks[block].points) passes[point] += entered[block];
  }
}

/// Of the branch that starts at the point `first`.
std::vector<std::uint64_t> sides_taken(std::span<const Point> points, std::span<const std::uint64_t> passes,
                                       std::size_t first) {
  std::vector<std::uint64_t> taken{passes[first]};
  for (std::size_t rest = first + 1; rest < points.size() && points[rest].kind == Point::Kind::rest; ++rest) {
    taken.back() -= passes[rest];
    taken.push_back(passes[rest]);
  }
  return taken;
}

FileCoverage coverage_of(const shader::SourceFile& source, std::uint32_t file, std::span<const Point> points,
                         std::span<const std::uint64_t> passes) {
  FileCoverage covered{source.path.string()};
  std::map<int, std::uint64_t> runs;
  std::set<int> idle_effects;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point& point = points[i];
    if (point.file != file || point.line < source.first_line) continue;
    runs[point.line] = std::max(runs[point.line], passes[i]);
    if (point.kind == Point::Kind::effect && passes[i] == 0) idle_effects.insert(point.line);
    if (point.kind != Point::Kind::branch && point.kind != Point::Kind::selection) continue;
    std::vector<std::uint64_t> taken = sides_taken(points, passes, i);
    if (point.kind == Point::Kind::branch) std::ranges::reverse(taken);
    covered.branches.push_back({point.line, std::move(taken)});
  }
  std::ranges::stable_sort(covered.branches, {}, &BranchCounts::line);
  for (const auto& [line, count] : runs) {
    covered.lines.push_back({line, count});
    if (count > 0 && idle_effects.contains(line)) covered.in_part.push_back(line);
  }
  if (!covered.in_part.empty() || !covered.unreached().empty())
    covered.sources.push_back({covered.file, source.first_line, source.text});
  return covered;
}

}  // namespace

void EdgeCounts::add(const EdgeCounts& more) {
  started += more.started;
  for (std::size_t block = 0; block < taken.size(); ++block) {
    for (std::size_t edge = 0; edge < taken[block].size(); ++edge) taken[block][edge] += more.taken[block][edge];
  }
}

EdgeCounts& PassCounts::of(const exec::CpuDispatch& dispatch) {
  const auto found = std::ranges::find_if(programs_, [&](const EdgeCounts& known) {
    return known.module == dispatch.launch.module && known.program == dispatch.program;
  });
  if (found != programs_.end()) return *found;
  EdgeCounts& counts = programs_.emplace_back(EdgeCounts{dispatch.launch.module, dispatch.program});
  counts.taken.resize(dispatch.program->code.blocks.size());
  return counts;
}

Coverage PassCounts::coverage() const {
  Coverage all;
  std::set<const shader::Module*> done;
  for (const EdgeCounts& first : programs_) {
    if (!done.insert(first.module.get()).second) continue;
    // A kernel has a program for each set of images, and all have the same points.
    const std::vector<Point>& points = first.program->code.points;
    std::vector<std::uint64_t> passes(points.size());
    for (const EdgeCounts& edges : programs_) {
      if (edges.module == first.module) add_point_counts(edges, passes);
    }
    const std::vector<shader::SourceFile>& files = first.module->source.files;
    for (std::uint32_t file = 0; file < files.size(); ++file) {
      if (files[file].is_generated()) continue;
      FileCoverage covered = coverage_of(files[file], file, points, passes);
      if (!covered.lines.empty()) merge(all, {std::move(covered)}, Counts::sum);
    }
  }
  return all;
}

}  // namespace glparity::analysis
