#include "harness/analysis/findings/checked_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/exec/interleaver.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::findings {
namespace {

void copy_written(std::vector<std::vector<std::uint8_t>>& written, const runtime::Transfer& transfer,
                  std::uint32_t granule) {
  if (written[transfer.to].empty()) return;
  for (std::uint64_t word = 0; word < transfer.size / granule; ++word) {
    written[transfer.to][(transfer.to_offset / granule) + word] =
        written[transfer.from].empty() ? 1 : written[transfer.from][(transfer.from_offset / granule) + word];
  }
}

void report_stall(const exec::CpuDispatch& dispatch, const exec::Stall& stall, analysis::FindingLog& log) {
  log.add(analysis::FindingKind::forward_progress, dispatch, stall.site, stall.invocation, [&] {
    return analysis::invocation_name(dispatch, stall.invocation) +
           (stall.waits_for == exec::Stall::For::unstarted_group
                ? " waits here for a work group that need not have started, and a GPU may hang; let each group draw "
                  "its number from an atomic counter and wait only for lower ones, or split the dispatch"
                : " waits here for another subgroup of its work group, which need not run meanwhile; use barrier()");
  });
}

/// Checks the first batches, the last, and one in 32 of the others.
void run_some_checked(const exec::CpuDispatch& dispatch, Checker& checker, CheckedRun& run) {
  constexpr std::uint64_t first_invocations = 4096;
  exec::Machine machine(dispatch);
  exec::Scheduler plain(dispatch, machine);
  exec::Scheduler checked(dispatch, checker);
  bool any_plain = false;
  for (std::uint64_t batch = 0; batch < dispatch.batch_count(); ++batch) {
    const bool is_checked = dispatch.batch(batch).first_invocation < first_invocations || batch % 32 == 0 ||
                            batch + 1 == dispatch.batch_count();
    (is_checked ? checked : plain).run_batch(batch);
    any_plain = any_plain || !is_checked;
  }
  for (std::size_t i = 0; any_plain && i < dispatch.launch.bindings.size(); ++i) {
    if (dispatch.launch.module->resources[i].written) run.written[dispatch.launch.bindings[i].memory.value()].clear();
  }
}

}  // namespace

RunReport run_checked(const runtime::Job& job, const exec::CpuOptions& options, const analysis::Samples* samples,
                      Checked groups, std::span<const analysis::Finding> known) {
  RunReport report{.finished = job.clone(),
                   .checked = {.log = analysis::FindingLog(samples), .undefined_indices = analysis::FindingLog()}};
  CheckedRun& run = report.checked;
  const std::vector<std::uint32_t> granules = job.granules();
  for (std::size_t i = 0; i < granules.size(); ++i)
    run.written.emplace_back(job.memories[i]->has_contents() ? 0 : (job.memories[i]->size() / granules[i]) + 1);
  const auto run_dispatch = [&](const exec::CpuDispatch& dispatch) {
    RaceLedger ledger(dispatch, known);
    std::deque<Checker> checkers;
    if (groups == Checked::some && !dispatch.program->is_interleaved && !ledger.hands_over()) {
      run_some_checked(dispatch, checkers.emplace_back(dispatch, run, ledger), run);
    } else {
      const exec::Waiting waiting = exec::run_interleaved(dispatch, checkers, run, ledger);
      report.waited = report.waited || waiting.happened;
      if (waiting.stall) report_stall(dispatch, *waiting.stall, run.log);
    }
    ledger.late_atomics().complete_all();
    for (const Checker& checker : checkers) {
      report.loop_turns = std::max(report.loop_turns, checker.loop_turns());
      report.steps += checker.steps();
    }
    report.marks.follow(dispatch, ledger.contested());
  };
  exec::for_each_dispatch(report.finished, exec::Purpose::findings, options, run_dispatch,
                          [&](const runtime::Transfer& transfer) {
                            copy_written(run.written, transfer, granules[transfer.to]);
                            report.marks.follow(transfer);
                          });
  return report;
}

}  // namespace glparity::findings
