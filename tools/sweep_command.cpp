#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <sstream>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/read/toml/read_globals.hpp"
#include "harness/read/toml/read_sweep.hpp"
#include "harness/report/json.hpp"
#include "harness/run/sweep_runs.hpp"
#include "harness/run/worker.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {

using model::Result;
using run::Descriptor;

namespace {

/// The latest word from a worker, which outlives it. A kill can tear only one of the two copies.
class Checkpoint {
 public:
  /// `text` has no NUL, which marks its end.
  void save(const std::string& text) const {
    for (const Descriptor& copy : copies_) {
      if (ftruncate(copy.get(), 0) != 0 || pwrite(copy.get(), text.c_str(), text.size() + 1, 0) < 0) return;
    }
  }

  [[nodiscard]] std::string load() const {
    for (const Descriptor& copy : copies_) {
      std::string text(lseek(copy.get(), 0, SEEK_END), ' ');
      if (pread(copy.get(), text.data(), text.size(), 0) > 0 && text.back() == '\0')
        return text.substr(0, text.size() - 1);
    }
    return "";
  }

 private:
  std::array<Descriptor, 2> copies_{Descriptor(memfd_create("sweep", MFD_CLOEXEC)),
                                    Descriptor(memfd_create("sweep", MFD_CLOEXEC))};
};

/// A line on the terminal that a worker keeps up to date; its own output goes to a log.
class ProgressLine {
 public:
  void show(const std::string& backends, double done) {
    const auto now = std::chrono::steady_clock::now();
    if (done_at_start_ == 1 || done == 1) std::tie(start_, done_at_start_) = std::pair(now, done);
    std::string line = "\r\033[K";
    if (done > done_at_start_) {
      const double left = std::chrono::duration<double>(now - start_).count() * (1 - done) / (done - done_at_start_);
      line += fmt::format("{}: {:.0f}%, {:.0f} s left\r", backends, 100 * done, std::ceil(left));
    }
    if (isatty(terminal_.get()) != 0) dprintf(terminal_.get(), "%s", line.c_str());
  }

 private:
  Descriptor terminal_{dup(STDOUT_FILENO)};
  std::chrono::steady_clock::time_point start_;
  double done_at_start_ = 1;
};

double parse_bound(std::string_view option, const std::string& text) {
  return text == "0" ? 0 : parse_positive(option, text);
}

class SweepCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    shared_.define_backends(options);
    shared_.define_source(options);
    define_question(options);
    shared_.define_globals(options);
    options.value("--shard", "K/N", "only part K of N of the inputs; `glparity report` merges the parts",
                  [this](const std::string& text) { shared_.run.shard = run::parse_shard(text); });
    options.value("--resume", "PART", "go on where an interrupted sweep said to", [this](const std::string& text) {
      control_.first_part = text == "0" ? 0 : parse_count("--resume", text);
    });
    shared_.define_findings(options);
    shared_.define_expectations(options);
    shared_.define_reports(options);
  }

  int run(const std::vector<std::string>& arguments) override {
    read(arguments);
    const std::vector<read::CaseRef> cases{{.name = sweep_.call}};
    shared_.run = shared_.run_for(cases, [this](const read::CaseRef&) { return model::Case{.body = sweep_}; });
    const Checkpoint checkpoint;
    ProgressLine line;
    control_.progress = [&](const std::vector<Result>& results, double done, std::uint64_t next_part) {
      std::string text = fmt::format("{}\n", next_part);
      for (const Result& result : results) text += report::to_json(result) + "\n";
      checkpoint.save(text);
      if (!shared_.run.reports.quiet) line.show(names_of(results), done);
    };
    run::SweepRuns runs(shared_.run, control_);
    run::Suite suite{.cases = cases};
    suite.run = [&](const read::CaseRef& ref, runtime::Executor& backend, const run::Link& link) {
      return runs.run(ref, sweep_, std::nullopt, shared_.cases.trial.judge.policy, backend, link);
    };
    suite.repeat = [this](const read::CaseRef&, const std::string& backend) { return command_for(backend); };
    suite.unfinished = [&] { return unfinished(checkpoint.load()); };
    return run::run_suite(suite, shared_.run);
  }

 private:
  void define_question(OptionTable& options) {
    options.group("Sweep");
    const auto define = [&](const char* name, const char* placeholder, const char* help, OptionTable::Take take) {
      shared_.define_repeated(options, name, placeholder, help, std::move(take));
    };
    using Text = const std::string&;
    define("--include", "FILE", "a GLSL library whose functions the expressions may call",
           [this](Text file) { sweep_.library.units.push_back(glsl::read_source(file)); });
    define("--against", "EXPR", "the reference, evaluated as real numbers; default: the expression itself",
           [this](Text text) { sweep_.against = text; });
    define("--range", "LO:HI", "only these inputs, both ends included", [this](Text text) {
      sweep_.range = toml::parse_sweep_range(text);
      if (!sweep_.range) throw InputError(fmt::format("--range {}: write two numbers, the lower first: -10:10", text));
    });
    define("--ulp", "N", "judge by this tolerance instead of the allowed range",
           [this](Text text) { sweep_.tolerance.ulp = parse_bound("--ulp", text); });
    define("--abs", "X", "the same for the absolute error; meeting one of the two is enough",
           [this](Text text) { sweep_.tolerance.abs = parse_bound("--abs", text); });
    define("--stride", "N", "only every Nth bit pattern; an odd N meets all low bits",
           [this](Text text) { sweep_.stride = parse_count("--stride", text); });
    define("--samples", "N", "where there are over 2^32 inputs; default: 1048576",
           [this](Text text) { sweep_.samples = parse_count("--samples", text); });
    define("--seed", "N", "changes the sample", [this](Text text) { sweep_.seed = parse_count("--seed", text); });
  }

  void read(const std::vector<std::string>& arguments) {
    if (arguments.empty()) throw InputError("give an expression of x: glparity sweep 'sin(x)'");
    arguments_ = arguments;
    sweep_.call = arguments.front();
    for (const std::string& argument : std::span(arguments).subspan(1)) {
      const model::SweepInput& input = sweep_.inputs.emplace_back(toml::parse_sweep_input(argument));
      if (std::ranges::count(sweep_.inputs, input.name, &model::SweepInput::name) > 1) {
        throw InputError(fmt::format("`{}` is declared twice; keep one", input.name));
      }
    }
    sweep_.globals = toml::globals_from_arguments(shared_.overrides);
    sweep_.library.defines = shared_.overrides.defines;
    sweep_.library.include_directories = shared_.overrides.include_directories;
    if (const std::optional<report::Shard>& shard = shared_.run.shard) {
      control_.shard = shard->index - 1;
      control_.shards = shard->count;
    }
  }

  static std::string names_of(const std::vector<Result>& results) {
    std::string names;
    for (const Result& result : results) names += (names.empty() ? "" : ",") + result.backend;
    return names;
  }

  [[nodiscard]] std::string command_for(const std::string& backends) const {
    std::vector<std::string> words{"sweep"};
    words.insert(words.end(), arguments_.begin(), arguments_.end());
    const std::optional<report::Shard>& shard = shared_.run.shard;
    return shared_.repeat(words, backends) + (shard ? fmt::format(" --shard {}/{}", shard->index, shard->count) : "");
  }

  /// What the interrupted backends had covered, with the commands that do the rest.
  [[nodiscard]] std::vector<Result> unfinished(const std::string& saved) const {
    std::istringstream lines(saved);
    std::string next_part;
    std::getline(lines, next_part);
    std::vector<Result> results;
    for (std::string line; std::getline(lines, line);) results.push_back(report::parse_result(line));
    const std::vector<std::string>& all = shared_.run.backends;
    const bool only_cpu = names_of(results) == backends::cpu_name && all.size() > 1;
    const std::string resume = fmt::format("resume with: {} --resume {}", command_for(names_of(results)), next_part);
    for (Result& result : results) {
      result.case_name = sweep_.call;
      result.advice.push_back(resume);
      if (only_cpu) {
        result.advice.push_back("not started: " +
                                command_for(fmt::to_string(fmt::join(all.begin() + 1, all.end(), ","))));
      }
    }
    return results;
  }

  SharedOptions shared_;
  std::vector<std::string> arguments_;
  model::Sweep sweep_;
  sweeps::SweepControl control_;
};

}  // namespace

std::unique_ptr<Command> make_sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace glparity::cli
