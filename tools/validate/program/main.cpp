#include <fmt/format.h>
#include <getopt.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <system_error>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/read/load.hpp"
#include "harness/report/summary.hpp"
#include "harness/run/backend_lists.hpp"
#include "tools/validate/escapes.hpp"
#include "tools/validate/fault_trial.hpp"
#include "tools/validate/random_kernel.hpp"
#include "tools/validate/soundness.hpp"

namespace glparity::validate {

using runtime::Executor;

namespace {

constexpr std::string_view usage =
    "usage: glparity_validate random [--on LIST] [--first SEED] [--count N]\n"
    "       glparity_validate faults [--on LIST] PATH...\n"
    "LIST is gles3.2,gl4.5 unless given. GLPARITY_DEVICE picks the device.";

constexpr double least_share_judged = 0.9;
constexpr double most_median_width = 20;
constexpr double least_share_caught = 0.95;
/// Fewer kernels say little about shares and medians.
constexpr std::uint64_t least_kernels_for_figures = 100;

using Backends = std::vector<std::unique_ptr<Executor>>;

struct Options {
  std::string on = "gles3.2,gl4.5";
  std::uint64_t first = 0;
  std::uint64_t count = 1000;
  std::vector<std::filesystem::path> words;
};

std::uint64_t whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) throw InputError(fmt::format("`{}` is no whole number", text));
  return number;
}

Options parse(int argc, char** argv) {
  constexpr std::array<option, 4> known{{{"on", required_argument, nullptr, 'o'},
                                         {"first", required_argument, nullptr, 'f'},
                                         {"count", required_argument, nullptr, 'c'}}};
  Options options;
  for (int code = 0; (code = getopt_long(argc, argv, "", known.data(), nullptr)) != -1;) {
    if (code == '?') throw InputError(std::string(usage));
    if (code == 'o') options.on = optarg;
    if (code == 'f') options.first = whole_number(optarg);
    if (code == 'c') options.count = whole_number(optarg);
  }
  options.words.assign(argv + optind, argv + argc);
  return options;
}

Backends open_backends(const Options& options, bool announce) {
  Backends backends;
  for (const std::string& name : run::parse_backends(options.on)) {
    const runtime::BackendInfo& info = backends.emplace_back(backends::open(name))->info();
    if (announce) fmt::print("{}: {}; {}\n", info.name, info.device, info.driver);
  }
  return backends;
}

/// What outlasts a crash.
struct Progress {
  SoundnessTrial trial;
  std::uint64_t done = 0;
  bool in_kernel = false;
  Dialect dialect;  ///< of that kernel
};

/// The backends take turns, so a seed always meets the same one. `crashed` is the smallest case of the next seed.
bool resume_random(const Options& options, Progress& progress, std::optional<TreeKernel> crashed) {
  progress.in_kernel = false;
  const Backends backends = open_backends(options, !crashed);
  SoundnessTrial& trial = progress.trial;
  for (; progress.done < options.count; ++progress.done, crashed.reset()) {
    const std::uint64_t seed = options.first + progress.done;
    Executor& backend = *backends[seed % backends.size()];
    progress.dialect = dialect_of(backend.info().target);
    progress.in_kernel = !crashed;
    fmt::print("{}", crashed ? trial.note_crash(seed, *crashed, backend.info()) : trial.run(seed, backend));
    std::fflush(stdout);
  }
  progress.in_kernel = false;
  fmt::print("{}", trial.summary());
  const bool tight = trial.highp_share_judged() >= least_share_judged && trial.median_width() <= most_median_width;
  if (tight || options.count < least_kernels_for_figures) return trial.unexplained() == 0;
  fmt::print("too wide: the aims are {}% of highp values judged, and a median of {} ULP\n", 100 * least_share_judged,
             most_median_width);
  return false;
}

bool run_faults(std::span<const std::filesystem::path> paths, Executor& backend) {
  fmt::print(
      "\n| Case on {} | Faults | Caught | Caught by 1e-4 | 1e-4 on the correct kernel |\n|---|--:|--:|--:|---|\n",
      backend.info().name);
  FaultScore all;
  bool clean = true;
  for (const read::CaseRef& ref : read::find_cases(paths)) {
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
  return clean && share >= least_share_caught;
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

/// Does the work in a child process, and gives its status as `waitpid` does. This process never starts EGL.
int status_of_child(const std::function<int()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::exit(exit_code_of(work));  // not _exit, as drivers finish writing their caches at exit
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) throw std::system_error(errno, std::generic_category(), "fork");
  return status;
}

TreeKernel shrink_crash(const Options& options, const Progress& progress) {
  const std::uint64_t seed = options.first + progress.done;
  const std::vector<std::string> names = run::parse_backends(options.on);
  const shader::Target target{.language = progress.dialect.language};
  return shrink(random_kernel(seed, progress.dialect).kernel, target, [&](const TreeKernel& kernel) {
    const model::Plan plan = plan_of(kernel, target);
    const int status = status_of_child([&] {
      backends::open(names[seed % names.size()])->run(plan.job);
      return report::exit_passed;
    });
    return WIFSIGNALED(status);
  });
}

/// Random kernels crash drivers' compilers, so the process that runs them is replaced when it dies.
int run_random(const Options& options) {
  void* const shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  Progress& progress = *new (shared) Progress;
  for (std::optional<TreeKernel> crashed;; crashed = shrink_crash(options, progress)) {
    const int status = status_of_child(
        [&] { return resume_random(options, progress, crashed) ? report::exit_passed : report::exit_failed; });
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    if (WTERMSIG(status) == SIGPIPE || !progress.in_kernel) return report::exit_failed;
  }
}

int run(const Options& options) {
  if (options.words.size() == 1 && options.words[0] == "random") return run_random(options);
  if (options.words.size() < 2 || options.words[0] != "faults") throw InputError(std::string(usage));
  const auto fails = [&](const auto& backend) { return !run_faults(std::span(options.words).subspan(1), *backend); };
  return std::ranges::count_if(open_backends(options, true), fails) == 0 ? report::exit_passed : report::exit_failed;
}

}  // namespace
}  // namespace glparity::validate

int main(int argc, char** argv) {
  using namespace glparity::validate;
  return exit_code_of([&] { return run(parse(argc, argv)); });
}
