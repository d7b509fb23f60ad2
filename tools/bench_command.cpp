#include "harness/base/errors.hpp"
#include "harness/timing/timing.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {
namespace {

class BenchCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    shared_.define_backends(options);
    shared_.define_source(options);
    shared_.define_inputs(options);
    shared_.define_guess(options);
    shared_.define_analysis(options);
    shared_.define_selection(options);
    shared_.define_reports(options);
    options.group("Timing");
    options.value("--seconds", "S", "how long to time each case on each backend; default: 0.5",
                  [this](const std::string& text) { seconds_ = parse_positive("--seconds", text); });
    shared_.run.workers = 1;  // others would disturb the times
  }

  int run(const std::vector<std::string>& paths) override {
    if (paths.empty()) throw InputError("name the case files, folders or kernel to time");
    shared_.cases.amend = [this](run::Outcome& outcome, runtime::Executor& backend) { time(outcome, backend); };
    const auto load = [this](const read::CaseRef& ref) { return read::load_case(ref, shared_.overrides); };
    return shared_.run_files(run::case_suite(shared_.find(paths), load, shared_.cases), "bench");
  }

 private:
  /// The speed of a wrong result is of no interest.
  void time(run::Outcome& outcome, runtime::Executor& backend) const {
    if (outcome.result.status != model::Status::pass || !outcome.finished) return;
    try {
      outcome.result.bench = timing::time_job(outcome.plan->job, backend, seconds_);
    } catch (const runtime::StrayStore& error) {
      outcome.result.advice.push_back(std::string("not timed, as ") + error.what());
    } catch (const DriverError& error) {
      outcome.result.conclude(model::Status::crash, error.what());
    }
  }

  SharedOptions shared_;
  double seconds_ = 0.5;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace glparity::cli
