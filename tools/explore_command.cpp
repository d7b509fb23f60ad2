#include <fmt/format.h>

#include <algorithm>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/explore/explore.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {
namespace {

/// Beyond the budget, for compiling, the first run and saving.
constexpr double spare_seconds = 300;

class ExploreCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    options.group("Search");
    options.path("--out", "DIR", "write a case file for each find", options_.out);
    options.value("--seconds", "N", "for each case; default: 10",
                  [this](const std::string& text) { seconds_ = parse_positive("--seconds", text); });
    options.value("--runs", "N", "stop after so many inputs, which are the same on every machine",
                  [this](const std::string& text) { options_.runs = parse_count("--runs", text); });
    options.value("--on", "LIST", "must include cpu, on which the search runs", [](const std::string& names) {
      if (std::ranges::count(run::parse_backends(names), backends::cpu_name) == 0)
        throw InputError(fmt::format("--on {}: the search runs on cpu; give the cases that it saves to `run`", names));
    });
    shared_.define_cpu(options);
    shared_.define_source(options);
    shared_.define_inputs(options);
    shared_.define_findings(options);
    shared_.define_selection(options);
    shared_.define_reports(options);
  }

  int run(const std::vector<std::string>& paths) override {
    if (paths.empty()) throw InputError("name a kernel, case files or folders: glparity explore blur.comp --out found");
    if (options_.runs == 0) throw InputError("--runs 0: the search needs at least one");
    if (!shared_.cases.trial.judge.policy.looks) throw InputError("--no-findings leaves nothing to search for");
    options_.seconds = seconds_.value_or(options_.runs ? longest_seconds : options_.seconds);
    options_.trial = shared_.cases.trial;
    shared_.run.backends = {std::string(backends::cpu_name)};

    run::Suite suite{shared_.find(paths)};
    if (shared_.list) return shared_.run_files(std::move(suite), "explore");
    std::error_code error;
    if (!options_.out.empty()) std::filesystem::create_directories(options_.out, error);
    if (error) throw InputError(options_.out.string(), 0, "cannot create this folder: " + error.message());
    // Findings are the kernel's, whichever backends the case is meant for.
    for (read::CaseRef& ref : suite.cases) ref.on.clear();
    suite.run = [this](const read::CaseRef& ref, runtime::Executor& cpu, const run::Link& link) {
      link.set_timeout(std::min(options_.seconds, longest_seconds) + spare_seconds);
      model::Result result = explore::explore(ref, shared_.overrides, options_, cpu);
      if (result.went_wrong() && !result.finds.empty()) result.repeat = repeat(result.finds.front());
      return result;
    };
    return run::run_suite(suite, shared_.run);
  }

 private:
  static constexpr double longest_seconds = 30 * 24 * 3600;

  [[nodiscard]] std::string repeat(const model::Find& find) const {
    if (find.saved.empty()) return "";
    std::string command = "glparity run " + shell_word(find.saved);
    for (const std::filesystem::path& folder : shared_.overrides.include_directories)
      command += " -I " + shell_word(folder.string());
    return command;
  }

  SharedOptions shared_;
  explore::ExploreOptions options_;
  std::optional<double> seconds_;
};

}  // namespace

std::unique_ptr<Command> make_explore_command() { return std::make_unique<ExploreCommand>(); }

}  // namespace glparity::cli
