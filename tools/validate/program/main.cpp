#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <functional>
#include <system_error>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/random/worker_driver.hpp"
#include "harness/read/load.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/backend_lists.hpp"
#include "tools/validate/deep_trial.hpp"
#include "tools/validate/fault_trial.hpp"
#include "tools/validate/model_drivers.hpp"
#include "tools/validate/narrowness.hpp"
#include "tools/validate/snapshot_trial.hpp"

namespace glparity::validate {

using runtime::Executor;

namespace {

constexpr std::string_view usage =
    "usage: glparity_validate random|fragments [--on LIST] [--first SEED] [--count N] [--out DIR]\n"
    "       glparity_validate deep [--on LIST] [--first SEED] [--count N]\n"
    "       glparity_validate faults [--on LIST] PATH...\n"
    "       glparity_validate snapshots PATH...\n"
    "LIST is gles3.2,gl4.5 unless given. GLPARITY_DEVICE picks the device.";

constexpr double least_share_judged = 0.9;
constexpr double most_median_width = 24;
constexpr double least_share_caught = 0.95;
/// In cases with the label `deep`, where many faults change the result by less than a driver may.
constexpr double least_share_caught_in_depth = 0.9;
constexpr double least_share_caught_by_snapshots = 0.98;
/// Fewer kernels say little about shares and medians.
constexpr std::uint64_t least_kernels_for_figures = 100;
constexpr double seconds_for_a_kernel = 10;

using Backends = std::vector<std::unique_ptr<Executor>>;

struct Options {
  std::string on = "gles3.2,gl4.5";
  std::uint64_t first = 0;
  std::uint64_t count = 1000;
  std::filesystem::path out;
  std::vector<std::filesystem::path> words;
};

std::uint64_t whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) throw InputError(fmt::format("`{}` is no whole number", text));
  return number;
}

Options parse(int argc, char** argv) {
  constexpr std::array<option, 5> known{{{"on", required_argument, nullptr, 'o'},
                                         {"first", required_argument, nullptr, 'f'},
                                         {"count", required_argument, nullptr, 'c'},
                                         {"out", required_argument, nullptr, 'd'}}};
  Options options;
  for (int code = 0; (code = getopt_long(argc, argv, "", known.data(), nullptr)) != -1;) {
    if (code == '?') throw InputError(std::string(usage));
    if (code == 'o') options.on = optarg;
    if (code == 'f') options.first = whole_number(optarg);
    if (code == 'd') options.out = optarg;
    if (code == 'c') options.count = whole_number(optarg);
  }
  options.words.assign(argv + optind, argv + argc);
  return options;
}

void print_now(const std::string& lines) {
  fmt::print("{}", lines);
  std::fflush(stdout);
}

void announce(const runtime::BackendInfo& info) { fmt::print("{}: {}; {}\n", info.name, info.device, info.driver); }

Backends open_backends(const Options& options) {
  Backends backends;
  for (const std::string& name : run::parse_backends(options.on))
    announce(backends.emplace_back(backends::open(name))->info());
  return backends;
}

bool run_random(const Options& options) {
  random::Drivers drivers;
  for (const std::string& name : run::parse_backends(options.on)) {
    const auto open = [name] { return backends::open(name); };
    announce(drivers.emplace_back(std::make_unique<random::WorkerDriver>(open, seconds_for_a_kernel))->info());
  }
  const random::Drivers models = model_drivers();
  const bool fragments = options.words[0] == "fragments";
  Narrowness ranges;
  const random::Tally tally =
      random::run_campaign(drivers, {.first = options.first,
                                     .count = options.count,
                                     .fragments = fragments,
                                     .out = options.out,
                                     .models = models,
                                     .say = print_now,
                                     .observe = [&](random::Specimen& specimen) { ranges.measure(specimen); }});
  fmt::print("{}{}", ranges.summary(), tally.summary());
  const bool tight = ranges.highp_share_judged() >= least_share_judged && ranges.median_width() <= most_median_width;
  // The aims are for kernels whose inputs are exact, which interpolated ones are not.
  if (tight || fragments || options.count < least_kernels_for_figures) return tally.unexplained == 0;
  fmt::print("too wide: the aims are {}% of highp values judged, and a median of {} ULP\n", 100 * least_share_judged,
             most_median_width);
  return false;
}

bool run_deep(const Options& options) {
  const Backends backends = open_backends(options);
  DeepTrial trial;
  for (std::uint64_t seed = options.first; seed < options.first + options.count; ++seed) {
    print_now(trial.run(seed, *backends[seed % backends.size()]));
  }
  fmt::print("{}", trial.summary());
  return trial.alarms() == 0;
}

bool run_faults(std::span<const read::CaseRef> cases, double least_share, Executor& backend) {
  if (cases.empty()) return true;
  fmt::print(
      "\n| Case on {} | Faults | Caught | Caught by 1e-4 | 1e-4 on the correct kernel |\n|---|--:|--:|--:|---|\n",
      backend.info().name);
  FaultScore all;
  bool clean = true;
  for (const read::CaseRef& ref : cases) {
    const FaultScore score = try_faults(read::load_case(ref), backend);
    if (score.clean.status != model::Status::pass) {
      all.misses.push_back(
          fmt::format("{} is `{}` with no fault: {}", ref.name, name_of(score.clean.status), score.clean.message));
      clean = false;
      continue;
    }
    fmt::print("| {} | {} | {} | {} | {} |\n", ref.name, score.changed, score.caught, score.fixed_caught,
               score.fixed_flags_clean ? "false alarm" : "passes");
    all.changed += score.changed;
    all.caught += score.caught;
    all.fixed_caught += score.fixed_caught;
    all.misses.insert(all.misses.end(), score.misses.begin(), score.misses.end());
  }
  const double share = static_cast<double>(all.caught) / static_cast<double>(all.changed);
  fmt::print("| all | {} | {} ({:.1f}%) | {} | |\n\n", all.changed, all.caught, 100 * share, all.fixed_caught);
  for (const std::string& miss : all.misses) fmt::print("missed: {}\n", miss);
  return clean && share >= least_share;
}

bool run_snapshots(std::span<const read::CaseRef> cases) {
  SnapshotScore score;
  for (const read::CaseRef& ref : cases) try_snapshots(read::load_case(ref), score);
  for (const std::string& miss : score.misses) fmt::print("{}\n", miss);
  const double share = static_cast<double>(score.large_caught) / static_cast<double>(score.large);
  fmt::print(
      "caught: {} of {} faults that change any bit, and {} of {} ({:.1f}%) that change a value by over {} of the "
      "largest\n",
      score.caught, score.changed, score.large_caught, score.large, 100 * share, rounding_share);
  return share >= least_share_caught_by_snapshots;
}

int exit_code_of(const std::function<int()>& work) {
  const auto stop = [](const std::exception& error, int code) {
    fmt::print(stderr, "glparity_validate: {}\n", error.what());
    return code;
  };
  try {
    return work();
  } catch (const InputError& error) {
    return stop(error, report::exit_bad_input);
  } catch (const Unsupported& error) {
    return stop(error, report::exit_skipped);
  } catch (const std::exception& error) {
    return stop(error, report::exit_failed);
  }
}

int run(const Options& options) {
  if (options.words.size() == 1 && (options.words[0] == "random" || options.words[0] == "fragments"))
    return run_random(options) ? report::exit_passed : report::exit_failed;
  if (options.words.size() == 1 && options.words[0] == "deep")
    return run_deep(options) ? report::exit_passed : report::exit_failed;
  if (options.words.size() < 2 || (options.words[0] != "faults" && options.words[0] != "snapshots"))
    throw InputError(std::string(usage));
  std::vector<read::CaseRef> cases = read::find_cases(std::span(options.words).subspan(1));
  if (options.words[0] == "snapshots") return run_snapshots(cases) ? report::exit_passed : report::exit_failed;
  const auto deep = std::ranges::stable_partition(
      cases, [](const read::CaseRef& ref) { return std::ranges::count(ref.labels, "deep") == 0; });
  const auto fails = [&](const auto& backend) {
    const bool shallow_pass = run_faults({cases.begin(), deep.begin()}, least_share_caught, *backend);
    return !run_faults(deep, least_share_caught_in_depth, *backend) || !shallow_pass;
  };
  return std::ranges::count_if(open_backends(options), fails) == 0 ? report::exit_passed : report::exit_failed;
}

}  // namespace
}  // namespace glparity::validate

int main(int argc, char** argv) {
  using namespace glparity::validate;
  return exit_code_of([&] { return run(parse(argc, argv)); });
}
