#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/read/expression_case.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {
namespace {

class EvalCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    shared_.define_backends(options);
    shared_.define_source(options);
    shared_.define_repeated(options, "--include", "FILE", "a GLSL library whose functions the expression may call",
                            [this](const std::string& file) { includes_.emplace_back(file); });
    shared_.define_globals(options);
    shared_.define_stage(options, false);
    shared_.define_analysis(options);
    shared_.define_reports(options);
  }

  int run(const std::vector<std::string>& arguments) override {
    if (arguments.empty()) throw InputError("give an expression and its values: glparity eval 'mod(x, y)' x=41 y=41");
    const model::Case test =
        read::expression_case(arguments.front(), std::span(arguments).subspan(1), includes_, shared_.overrides);
    run::CaseOptions options = shared_.cases;
    options.trial.judge.wide_is_answer = true;
    options.amend = [](run::Outcome& outcome, runtime::Executor&) { run::add_components(outcome); };

    run::Suite suite = run::case_suite(
        {{.name = test.name}}, [&](const read::CaseRef&) -> const model::Case& { return test; }, options);
    suite.repeat = [&](const read::CaseRef&, const std::string& backend) {
      std::vector<std::string> words{"eval"};
      std::ranges::copy(arguments, std::back_inserter(words));
      return shared_.repeat(words, backend);
    };
    return run::run_suite(
        suite, shared_.run_for(suite.cases, [&](const read::CaseRef&) -> const model::Case& { return test; }));
  }

 private:
  SharedOptions shared_;
  std::vector<std::filesystem::path> includes_;
};

}  // namespace

std::unique_ptr<Command> make_eval_command() { return std::make_unique<EvalCommand>(); }

}  // namespace glparity::cli
