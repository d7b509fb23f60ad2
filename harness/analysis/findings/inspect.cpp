#include "harness/analysis/findings/inspect.hpp"

#include <algorithm>

#include "harness/analysis/findings/checker.hpp"
#include "harness/analysis/findings/reruns.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::findings {
namespace {

void copy_written(WrittenWords& written, const runtime::Transfer& transfer) {
  if (written[transfer.to].empty()) return;
  for (std::uint64_t word = 0; word < transfer.size / exec::word_bytes; ++word) {
    written[transfer.to][(transfer.to_offset / exec::word_bytes) + word] =
        written[transfer.from].empty() ? 1 : written[transfer.from][(transfer.from_offset / exec::word_bytes) + word];
  }
}

}  // namespace

Inspection inspect(const runtime::Job& job, const exec::CpuOptions& options) {
  const runtime::Job finished = job.clone();
  WrittenWords written;
  for (const auto& memory : job.memories)
    written.emplace_back(memory->has_contents() ? 0 : memory->size() / exec::word_bytes);
  analysis::FindingLog log;
  std::uint64_t loop_turns = 0;
  exec::for_each_dispatch(
      finished, exec::Purpose::findings, options,
      [&](const exec::CpuDispatch& dispatch) {
        Checker checker(dispatch, written, log);
        exec::Scheduler(dispatch, checker).run_all();
        loop_turns = std::max(loop_turns, checker.loop_turns());
      },
      [&written](const runtime::Transfer& transfer) { copy_written(written, transfer); });

  // With undefined behaviour, a difference between two runs says nothing more.
  if (std::ranges::all_of(log.findings(), &analysis::Finding::warning)) {
    for (const auto find : {find_order_dependence, find_subgroup_dependence}) {
      if (std::optional<analysis::Finding> finding = find(job, finished, options)) log.add(*std::move(finding));
    }
  }
  return {log.findings(), loop_turns};
}

}  // namespace glparity::findings
