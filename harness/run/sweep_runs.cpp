#include "harness/run/sweep_runs.hpp"

#include <algorithm>
#include <utility>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/judge/causes.hpp"
#include "harness/run/mishaps.hpp"
#include "harness/run/worker.hpp"

namespace glparity::run {

using model::Result;
using runtime::Executor;
using sweeps::SweepControl;

SweepRuns::SweepRuns(const RunOptions& options, SweepControl control)
    : backends_(options.backends),
      open_(options.open),
      has_timeout_(options.timeout.has_value()),
      control_(std::move(control)) {}

Result SweepRuns::run(const read::CaseRef& ref, const model::Sweep& sweep, std::optional<double> timeout,
                      const judge::FindingPolicy& policy, Executor& backend, const Link& link) {
  const std::string& name = backend.info().name;
  if (backends::abilities_of(name).runs_twins) throw Unsupported("a sweep has no twin");
  if (std::exchange(case_name_, ref.name) != ref.name) {
    ready_.clear();
    shared_ = false;
  }
  if (auto ready = ready_.extract(name)) return std::move(ready.mapped());

  SweepControl control = control_;
  control.policy = policy;

  control.progress = [&](const std::vector<Result>& results, double done, std::uint64_t next_part) {
    if (!timeout && !has_timeout_) link.set_timeout(Timeouts{}.seconds);
    if (control_.progress) control_.progress(results, done, next_part);
  };
  std::vector<Result> results;
  judge::Facts facts;
  catch_mishaps([&] { results = run_with_companions(ref, sweep, backend, control); }, backend, model::Expect::results,
                facts);
  if (facts.has(judge::Symptom::crash)) link.retire();
  if (results.empty()) return judge::decide(std::move(facts)).result;
  if (control_.progress) control_.progress({}, 1, 0);
  for (std::size_t i = 1; i < results.size(); ++i) ready_.emplace(results[i].backend, results[i]);
  return std::move(results.front());
}

std::vector<Result> SweepRuns::run_with_companions(const read::CaseRef& ref, const model::Sweep& sweep,
                                                   Executor& backend, const SweepControl& control) {
  std::vector<sweeps::Contestant> contestants{{&backend}};
  if (backends::abilities_of(backend.info().name).api == nullptr || std::exchange(shared_, true)) {
    return sweeps::run_sweep(sweep, contestants, control);
  }
  sweeps::check_sweep(sweep, backend.info().target);
  std::vector<std::unique_ptr<Executor>> companions;
  bool is_later = false;
  for (const std::string& name : backends_) {
    const bool is_meant =
        !backends::abilities_of(name).runs_twins && (ref.on.empty() || std::ranges::count(ref.on, name) > 0);
    if (!std::exchange(is_later, is_later || name == backend.info().name) || !is_meant) continue;
    try {
      std::unique_ptr<Executor> companion = open_(name);
      sweeps::check_sweep(sweep, companion->info().target);
      contestants.push_back({companions.emplace_back(std::move(companion)).get()});
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it says why when its own turn comes
    }
  }
  try {
    return sweeps::run_sweep(sweep, contestants, control);
  } catch (const std::runtime_error&) {
    if (companions.empty()) throw;
  }
  return sweeps::run_sweep(sweep, {contestants.data(), 1}, control);  // the fault may have been a companion's
}

}  // namespace glparity::run
