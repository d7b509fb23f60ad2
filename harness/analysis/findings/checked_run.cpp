#include "harness/analysis/findings/checked_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "harness/exec/interleaver.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::findings {
namespace {

void copy_written(WrittenWords& written, const runtime::Transfer& transfer, std::uint32_t granule) {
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
void run_some_checked(const exec::CpuDispatch& dispatch, Checker& checker, WrittenWords& written) {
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
    if (dispatch.launch.module->resources[i].written) written[dispatch.launch.bindings[i].memory.value()].clear();
  }
}

void count_work(const Checker& checker, RunReport& report) {
  report.loop_turns = std::max(report.loop_turns, checker.loop_turns());
  report.steps += checker.steps();
}

/// Only to confirm that there is nothing to report: a finding must name the same invocation on any number of threads,
/// so the first one ends this as a meeting does.
void run_in_slices(const exec::CpuDispatch& dispatch, unsigned threads, WrittenWords& written, RaceLedger& ledger,
                   RunReport& report) {
  std::set<const ir::Instruction*> contested;
  std::mutex mutex;
  const auto run_slice = [&](const analysis::Slice& slice) {
    CheckedRun run{.log = analysis::FindingLog(), .undefined_indices = analysis::FindingLog()};
    RaceLedger own = ledger;
    Checker checker(dispatch, run, written, own, slice);
    exec::Scheduler scheduler(dispatch, checker);
    for (std::uint64_t batch = slice.first_batch; batch < slice.end_batch; ++batch) {
      scheduler.run_batch(batch);
      if (!run.log.findings().empty()) throw analysis::SlicesMeet();
    }
    const std::scoped_lock lock(mutex);
    report.checked.passes.of(dispatch).add(run.passes.of(dispatch));
    contested.merge(own.contested());
    count_work(checker, report);
  };
  analysis::for_each_slice(dispatch, threads, run_slice, [&ledger] { ledger.start_history(); });
  ledger.contested().merge(contested);
}

RunReport run_once(const runtime::Job& job, const exec::CpuOptions& options, const analysis::Samples* samples,
                   Checked groups, std::span<const analysis::Finding> known, bool may_slice) {
  RunReport report{.finished = job.clone(),
                   .checked = {.log = analysis::FindingLog(samples), .undefined_indices = analysis::FindingLog()}};
  CheckedRun& run = report.checked;
  const std::vector<std::uint32_t> granules = job.granules();
  WrittenWords written;
  for (std::size_t i = 0; i < granules.size(); ++i) {
    const auto copies_it = [i](const runtime::Step& step) {
      return std::holds_alternative<runtime::Transfer>(step) && std::get<runtime::Transfer>(step).from == i;
    };
    const bool matters =
        !job.memories[i]->has_contents() && (job.reads(i) || std::ranges::any_of(job.steps, copies_it));
    written.emplace_back(matters ? (job.memories[i]->size() / granules[i]) + 1 : 0);
  }
  const auto run_dispatch = [&](const exec::CpuDispatch& dispatch) {
    RaceLedger ledger(dispatch, known);
    std::deque<Checker> checkers;
    if (groups == Checked::some && !dispatch.program->is_interleaved && !ledger.hands_over()) {
      run_some_checked(dispatch, checkers.emplace_back(dispatch, run, written, ledger), written);
    } else if (may_slice && analysis::suits_slices(dispatch) && !ledger.needs_whole_sets()) {
      run_in_slices(dispatch, options.threads, written, ledger, report);
    } else {
      const exec::Waiting waiting = exec::run_interleaved(dispatch, checkers, run, written, ledger);
      report.waited = report.waited || waiting.happened;
      if (waiting.stall) report_stall(dispatch, *waiting.stall, run.log);
    }
    ledger.late_atomics().complete_all();
    for (const Checker& checker : checkers) count_work(checker, report);
    report.marks.follow(dispatch, ledger.contested());
  };
  exec::for_each_dispatch(report.finished, exec::Purpose::findings, options, run_dispatch,
                          [&](const runtime::Transfer& transfer) {
                            copy_written(written, transfer, granules[transfer.to]);
                            report.marks.follow(transfer);
                          });
  return report;
}

}  // namespace

RunReport run_checked(const runtime::Job& job, const exec::CpuOptions& options, const analysis::Samples* samples,
                      Checked groups, std::span<const analysis::Finding> known) {
  const unsigned threads = options.threads != 0 ? options.threads : exec::usable_cores();
  try {
    return run_once(job, options, samples, groups, known, threads > 1);
  } catch (const analysis::SlicesMeet&) {
    return run_once(job, options, samples, groups, known, false);
  }
}

}  // namespace glparity::findings
