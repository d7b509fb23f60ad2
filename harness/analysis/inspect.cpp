#include "harness/analysis/inspect.hpp"

#include <algorithm>

#include "harness/analysis/checker.hpp"
#include "harness/analysis/reruns.hpp"

namespace glparity {
namespace {

void copy_written(WrittenWords& written, const Transfer& transfer) {
  if (written[transfer.to].empty()) return;
  for (std::uint64_t word = 0; word < transfer.size / 4; ++word) {
    written[transfer.to][(transfer.to_offset / 4) + word] =
        written[transfer.from].empty() ? 1 : written[transfer.from][(transfer.from_offset / 4) + word];
  }
}

}  // namespace

Inspection inspect(const Job& job, const CpuOptions& options) {
  const Job finished = job.clone();
  WrittenWords written;
  for (const auto& memory : job.memories) written.emplace_back(memory->has_contents() ? 0 : memory->size() / 4);
  FindingLog log;
  std::uint64_t loop_turns = 0;
  for_each_dispatch(
      finished, Purpose::findings, options,
      [&](const CpuDispatch& dispatch) {
        Checker checker(dispatch, written, log);
        checker.run_all();
        loop_turns = std::max(loop_turns, checker.loop_turns());
      },
      [&written](const Transfer& transfer) { copy_written(written, transfer); });

  // With undefined behaviour, a difference between two runs says nothing more.
  if (std::ranges::all_of(log.findings(), &Finding::warning)) {
    for (const auto find : {find_order_dependence, find_subgroup_dependence}) {
      if (std::optional<Finding> finding = find(job, finished, options)) log.add(*std::move(finding));
    }
  }
  return {log.findings(), loop_turns};
}

}  // namespace glparity
