#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {
namespace {

class RunCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    shared_.define_backends(options);
    shared_.define_source(options);
    shared_.define_inputs(options);
    shared_.define_guess(options);
    shared_.define_analysis(options);
    shared_.define_snapshots(options);
    shared_.define_selection(options);
    shared_.define_expectations(options);
    shared_.define_reports(options);
  }

  int run(const std::vector<std::string>& paths) override {
    shared_.cases.sweeps = run::SweepRuns(shared_.run);
    const auto load = [this](const read::CaseRef& ref) { return read::load_case(ref, shared_.overrides); };
    return shared_.run_files(run::case_suite(shared_.find(paths), load, shared_.cases), "run");
  }

 private:
  SharedOptions shared_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace glparity::cli
