#include "harness/report/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "harness/sweep/figures.hpp"

namespace glparity::report {

using model::Result;

namespace {

constexpr std::size_t max_missing_named = 10;

/// The kind of GPU. Shards of one run may differ in their processor, and with it in llvmpipe's "(..., 256 bits)".
std::string gpu_of(const RunRecord& run) {
  for (const BackendRecord& backend : run.backends) {
    if (backend.name != "cpu" && !backend.device.empty()) return backend.device.substr(0, backend.device.find(" ("));
  }
  return "cpu";
}

void notice_missing_shards(const std::vector<NamedReport>& parts, std::vector<std::string>& problems) {
  std::map<std::pair<std::string, std::uint32_t>, std::set<std::uint32_t>> present;
  for (const NamedReport& part : parts) {
    const RunRecord& run = part.report.run;
    if (run.shard) present[{gpu_of(run), run.shard->count}].insert(run.shard->index);
  }
  for (const auto& [run, indices] : present) {
    const std::uint64_t missing = run.second - indices.size();
    std::uint32_t index = 1;
    for (std::uint64_t named = 0; named < std::min(missing, max_missing_named); ++named, ++index) {
      while (indices.contains(index)) ++index;
      problems.push_back(fmt::format("shard {}/{} of the run on {} is missing", index, run.second, run.first));
    }
    if (missing > max_missing_named)
      problems.push_back(fmt::format("{} more shards are missing", missing - max_missing_named));
  }
}

void add_run(RunRecord& all, const NamedReport& part) {
  const RunRecord& run = part.report.run;
  if (all.cpu.find(run.cpu) == std::string::npos) all.cpu += (all.cpu.empty() ? "" : "; ") + run.cpu;
  for (const BackendRecord& backend : run.backends) {
    if (std::ranges::count(all.backends, backend) == 0) all.backends.push_back(backend);
  }
  for (const std::string& problem : run.problems) all.problems.push_back(part.file + ": " + problem);
  // A sweep's result tells what it lacks, and another report may have that.
  const auto is_sweep = [](const Result& result) { return result.sweep && !sweeps::is_complete(*result.sweep); };
  if (!run.complete && std::ranges::none_of(part.report.results, is_sweep))
    all.problems.push_back(part.file + " is incomplete: its run was cut short");
  analysis::add_sources(all.sources, run.sources);
  if (run.seed != all.seed) all.seed.reset();
}

auto gravity(const Result& result) {
  return std::tuple(result.fails_run(), result.went_wrong(), result.status != model::Status::skip);
}

}  // namespace

Report merge(std::vector<NamedReport> parts) {
  Report all;
  if (parts.empty()) return all;
  all.run.version = parts.front().report.run.version;
  all.run.seed = parts.front().report.run.seed;
  notice_missing_shards(parts, all.run.problems);

  std::map<std::tuple<std::string, std::string, std::string, std::string>, std::size_t> places;
  for (NamedReport& part : parts) {
    add_run(all.run, part);
    for (Result& result : part.report.results) {
      const auto [place, is_new] =
          places.try_emplace({result.case_name, result.backend, result.device, result.driver}, all.results.size());
      if (is_new) {
        all.results.push_back(std::move(result));
      } else if (Result& kept = all.results[place->second];
                 !sweeps::merge_sweeps(kept, result) && gravity(result) > gravity(kept)) {
        kept = std::move(result);
      }
    }
  }
  for (const Result& result : all.results) {
    if (!result.sweep || sweeps::is_complete(*result.sweep)) continue;
    all.run.problems.push_back(fmt::format("the sweep {} lacks some of its inputs", result.name()));
  }
  std::ranges::stable_sort(all.results, {}, &Result::case_name);
  return all;
}

}  // namespace glparity::report
