#include "harness/analysis/coverage.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace glparity::analysis {
namespace {

void combine(std::uint64_t& count, std::uint64_t more, Counts counts) {
  count = counts == Counts::sum ? count + more : std::max(count, more);
}

void merge_lines(FileCoverage& all, const FileCoverage& more, Counts counts) {
  std::map<int, std::uint64_t> runs;
  std::set<int> whole;
  for (const FileCoverage* const part : {&std::as_const(all), &more}) {
    for (const LineCount& line : part->lines) {
      combine(runs[line.line], line.runs, counts);
      if (line.runs > 0 && std::ranges::count(part->in_part, line.line) == 0) whole.insert(line.line);
    }
  }
  all.lines.clear();
  all.in_part.clear();
  for (const auto& [line, count] : runs) {
    all.lines.push_back({line, count});
    if (count > 0 && !whole.contains(line)) all.in_part.push_back(line);
  }
}

void merge_branches(FileCoverage& all, const FileCoverage& more, Counts counts) {
  std::map<std::pair<int, int>, std::vector<std::uint64_t>> by_place;
  for (const FileCoverage* const part : {&std::as_const(all), &more}) {
    std::map<int, int> on_line;
    for (const BranchCounts& branch : part->branches) {
      std::vector<std::uint64_t>& taken = by_place[{branch.line, on_line[branch.line]++}];
      taken.resize(std::max(taken.size(), branch.taken.size()));
      for (std::size_t side = 0; side < branch.taken.size(); ++side) combine(taken[side], branch.taken[side], counts);
    }
  }
  all.branches.clear();
  for (auto& [place, taken] : by_place) all.branches.push_back({place.first, std::move(taken)});
}

}  // namespace

std::vector<int> FileCoverage::unreached() const {
  std::vector<int> never;
  for (const LineCount& line : lines) {
    if (line.runs == 0) never.push_back(line.line);
  }
  return never;
}

void merge(Coverage& all, const Coverage& more, Counts counts) {
  for (const FileCoverage& file : more) {
    const auto found = std::ranges::find(all, file.file, &FileCoverage::file);
    FileCoverage& known = found != all.end() ? *found : all.emplace_back(FileCoverage{file.file});
    merge_lines(known, file, counts);
    merge_branches(known, file, counts);
    add_sources(known.sources, file.sources);
  }
}

void add_sources(std::vector<SourceText>& known, std::span<const SourceText> more) {
  for (const SourceText& source : more) {
    const auto is_it = [&](const SourceText& other) {
      return other.first_line == source.first_line && other.file == source.file;
    };
    if (std::ranges::none_of(known, is_it)) known.push_back(source);
  }
}

}  // namespace glparity::analysis
