#include "harness/run/run_suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/run/trial.hpp"
#include "harness/run/worker_pool.hpp"

namespace glparity::run {

using model::Result;
using model::Status;
using read::CaseRef;
using report::BackendRecord;
using report::RunRecord;

namespace {

constexpr int exit_by_signal = 128;

/// The workers' side. A task is a case and a part is a backend; the task after the last case only opens the backend.
class Workshop {
 public:
  Workshop(const Suite& suite, const RunOptions& options, std::vector<std::string> backends)
      : suite_(suite), options_(options), names_(std::move(backends)), open_(names_.size()) {}

  Result operator()(std::size_t task, std::size_t part, const Link& link) {
    Result result;
    try {
      // Waking the parent is only needed to stop counting the driver's start, or to bring in a shorter limit.
      const bool restarts_clock = !open_[part] || options_.timeout;
      if (!open_[part]) open_[part] = options_.open(names_[part]);
      if (restarts_clock) link.set_timeout(Timeouts{}.seconds);
      if (task < suite_.cases.size()) return suite_.run(suite_.cases[task], *open_[part], link);
      describe_backend(result, open_[part]->info());
    } catch (const Unsupported& error) {
      result.conclude(Status::skip, error.what());
    } catch (const runtime::NoSuchDevice& error) {
      result.fail(model::Cause::unknown, error.what());
    } catch (const InputError& error) {
      result.fail(model::Cause::unknown, error.what());
      result.bad_input = true;
    }
    return result;
  }

 private:
  const Suite& suite_;
  const RunOptions& options_;
  std::vector<std::string> names_;
  std::vector<std::shared_ptr<runtime::Executor>> open_;
};

/// The selected backends, and last `cpu`, which names the processor even if it is not selected.
std::vector<std::string> with_cpu(std::vector<std::string> names) {
  names.emplace_back(backends::cpu_name);
  return names;
}

/// The parent's side.
class Run {
 public:
  Run(const Suite& suite, const RunOptions& options)
      : suite_(suite),
        options_(options),
        expectations_(options.expectations),
        pool_(Workshop(suite, options, with_cpu(options.backends)), std::max<std::size_t>(options.workers, 1),
              {options.timeout.value_or(Timeouts{}.seconds), options.timeout.has_value()}) {}

  int run() {
    RunRecord record{.seed = options_.seed, .shard = options_.shard};
    int signal = survey(record);
    if (signal != 0) return exit_by_signal + signal;
    if (record.problems.empty()) require_hardware(record);
    const bool refused = !record.problems.empty();
    // The cases are tried all the same, and each tells what became of it.
    std::ranges::move(failed_openings_, std::back_inserter(record.problems));
    reporter_.emplace(options_.reports, std::move(record), refused ? 0 : planned_results());
    if (!refused) signal = run_cases();

    if (signal == 0 && !refused) require_backends();
    reporter_->run().complete = signal == 0;
    const int exit_code = reporter_->finish();
    if (signal == 0 && !refused) expectations_.write_baseline();
    return signal == 0 ? exit_code : exit_by_signal + signal;
  }

 private:
  /// Opens each backend once, in a worker: a driver may crash even then.
  int survey(RunRecord& record) {
    std::optional<Assignment> all =
        Assignment{suite_.cases.size(), std::deque<std::size_t>(options_.backends.size() + 1)};
    std::iota(all->parts.begin(), all->parts.end(), 0);
    return pool_.run(
        [&] { return std::exchange(all, std::nullopt); },
        [&](std::size_t, std::size_t part, const Result& opened) {
          if (part == options_.backends.size()) {
            record.cpu = opened.device;
            return false;
          }
          // --device need not name a device of an API that nobody asked for.
          const bool is_missing =
              opened.status == Status::skip || (opened.status == Status::fail && is_unasked(options_.backends[part]));
          record.backends.push_back({options_.backends[part], opened.device, opened.driver, opened.hardware,
                                     is_missing ? opened.message : ""});
          if (opened.status == Status::fail && !is_missing) record.problems = {opened.message};
          if (opened.status == Status::crash || opened.status == Status::timeout) {
            failed_openings_.push_back(fmt::format("while opening {}: {}", options_.backends[part], opened.message));
          }
          return false;
        });
  }

  static bool has_driver(std::string_view name) { return backends::abilities_of(name).api != nullptr; }

  /// It is there only for some cases, which are its own.
  [[nodiscard]] bool is_unasked(std::string_view name) const {
    return options_.vulkan_cases && backends::abilities_of(name).is_vulkan;
  }

  [[nodiscard]] bool applies(std::string_view required) const {
    return !options_.partial || std::ranges::any_of(options_.backends, [&](const std::string& name) {
      return required == hardware_requirement ? has_driver(name) : name == required;
    });
  }

  void require_hardware(RunRecord& record) const {
    if (std::ranges::count(options_.required, hardware_requirement) == 0 || !applies(hardware_requirement)) return;
    std::string apis;
    for (const runtime::DriverApi* const api : backends::driver_apis())
      apis += fmt::format("{}{}", apis.empty() ? "" : " or ", api->name);
    std::string found = fmt::format("no {} backend is selected", apis);
    bool has_hardware = false;
    for (const BackendRecord& backend : record.backends) {
      if (!has_driver(backend.name) || (is_unasked(backend.name) && !backend.hardware)) continue;
      has_hardware = has_hardware || backend.hardware;
      if (backend.device.empty()) {
        found = backend.unavailable;
      } else if (!backend.hardware) {
        return record.problems.push_back("--require hardware: " + backend.device + " is a software device");
      }
    }
    if (!has_hardware) record.problems.push_back("--require hardware: " + found);
  }

  void require_backends() {
    RunRecord& record = reporter_->run();
    const report::Summary& summary = reporter_->summary();
    const bool may_run_none = options_.partial || (options_.shard && suite_.cases.empty());
    for (const std::string& name : options_.required) {
      const auto ran = [&](const BackendRecord& backend) {
        const bool meant = name == hardware_requirement ? backend.hardware : backend.name == name;
        return meant && backend.unavailable.empty() && (may_run_none || summary.ran_on(backend.name) > 0);
      };
      if (!applies(name) || std::ranges::any_of(record.backends, ran)) continue;
      const auto backend = std::ranges::find(record.backends, name, &BackendRecord::name);
      std::string why = "it ran no case";
      if (backend != record.backends.end() && !backend->unavailable.empty()) why = backend->unavailable;
      if (backend == record.backends.end() && name != hardware_requirement) why = "--on does not select it";
      record.problems.push_back(fmt::format("--require {}: {}", name, why));
    }
  }

  [[nodiscard]] bool is_meant_for(const CaseRef& ref, const std::string& backend) const {
    if (is_unasked(backend) && !options_.vulkan_cases->contains(ref.name)) return false;
    return ref.on.empty() || std::ranges::count(ref.on, backend) > 0;
  }

  [[nodiscard]] std::uint64_t results_of(const CaseRef& ref) const {
    return std::ranges::count_if(options_.backends, [&](const std::string& name) { return is_meant_for(ref, name); });
  }

  [[nodiscard]] std::uint64_t planned_results() const {
    std::uint64_t count = 0;
    for (const CaseRef& ref : suite_.cases) count += results_of(ref);
    return count;
  }

  int run_cases() {
    for (const std::string& note : expectations_.choose_baselines(reporter_->run().backends, suite_.cases)) {
      reporter_->note(note);
    }
    std::size_t task = 0;
    const int signal = pool_.run(
        [&] { return task < suite_.cases.size() ? std::optional(assign(task++)) : std::nullopt; },
        [this](std::size_t done, std::size_t part, Result result) { return receive(done, part, std::move(result)); },
        [this](std::size_t running, std::size_t part, const char* stage, double seconds) {
          reporter_->show_activity(
              fmt::format("{}@{}: {}, {:.0f} s", suite_.cases[running].name, options_.backends[part], stage, seconds));
        });
    for (auto& [place, result] : first_attempts_) report(place.first, place.second, std::move(result));
    if (signal == 0 || !suite_.unfinished) return signal;
    for (std::uint64_t position = task * options_.backends.size(); Result& result : suite_.unfinished()) {
      reporter_->add(position++, std::move(result));
    }
    return signal;
  }

  /// Reports the skips that need no worker, and returns the rest.
  Assignment assign(std::size_t task) {
    const CaseRef& ref = suite_.cases[task];
    Assignment assignment{task, {}};
    for (std::size_t part = 0; part < options_.backends.size(); ++part) {
      const BackendRecord& backend = reporter_->run().backends[part];
      if (!is_meant_for(ref, backend.name)) continue;
      if (expectations_.skips(ref.name + "@" + backend.name)) {
        report(task, part, labelled(task, part, {.status = Status::skip, .message = "listed in --skips"}));
      } else if (!backend.unavailable.empty()) {
        receive(task, part, {.status = Status::skip, .message = backend.unavailable});
      } else {
        assignment.parts.push_back(part);
      }
    }
    return assignment;
  }

  Result labelled(std::size_t task, std::size_t part, Result result) {
    const CaseRef& ref = suite_.cases[task];
    const BackendRecord& backend = reporter_->run().backends[part];
    result.case_name = ref.name;
    result.file = ref.file.string();
    describe_backend(result, {backend.name, backend.device, backend.driver, backend.hardware});
    if (result.went_wrong() && suite_.repeat) result.repeat = suite_.repeat(ref, backend.name);
    return result;
  }

  /// An unexpected result is run once more. If it is then as expected, the first one stands, as a flake.
  bool receive(std::size_t task, std::size_t part, Result result) {
    result = labelled(task, part, std::move(result));
    expectations_.apply(suite_.cases[task], result);
    if (auto first = first_attempts_.extract({task, part})) {
      if (!result.fails_run() && Expectations::may_be_flake(result))
        first.mapped().expectation = model::Expectation::flake;
      report(task, part, std::move(first.mapped()));
    } else if (result.fails_run() && Expectations::may_be_flake(result)) {
      first_attempts_.emplace(std::pair(task, part), std::move(result));
      return true;
    } else {
      report(task, part, std::move(result));
    }
    return false;
  }

  void report(std::size_t task, std::size_t part, Result result) {
    expectations_.record(result);
    reporter_->add((task * options_.backends.size()) + part, std::move(result));
    if (++reported_[task] < results_of(suite_.cases[task])) return;
    reported_.erase(task);
    reporter_->end_case(suite_.cases[task].name);
  }

  const Suite& suite_;
  const RunOptions& options_;
  Expectations expectations_;
  WorkerPool pool_;
  std::optional<report::Reporter> reporter_;
  std::map<std::pair<std::size_t, std::size_t>, Result> first_attempts_;
  std::vector<std::string> failed_openings_;
  std::map<std::size_t, std::uint64_t> reported_;  ///< by unfinished task
};

}  // namespace

std::vector<std::string> parse_required(std::string_view list) {
  std::vector<std::string> known = backends::kernel_runners();
  known.emplace_back(hardware_requirement);
  return parse_list(list, known, "--require");
}

int run_suite(const Suite& suite, const RunOptions& options) { return Run(suite, options).run(); }

}  // namespace glparity::run
