#include <fmt/format.h>

#include "harness/base/errors.hpp"
#include "harness/read/load.hpp"
#include "harness/report/summary.hpp"
#include "harness/report/text.hpp"
#include "harness/shrink/shrink.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {

namespace {

class ShrinkCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    options.group("Shrinking");
    options.path("--out", "DIR", "gets the small case", options_.out);
    options.value("--seconds", "N", "stop after so long; default: 120",
                  [this](const std::string& text) { options_.seconds = parse_positive("--seconds", text); });
    options.value("--filter", "REGEX", "picks one case of a matrix",
                  [this](const std::string& text) { shared_.selection.filters.push_back(text); });
    shared_.define_backends(options);
    shared_.define_source(options);
    shared_.define_inputs(options);
    shared_.define_findings(options);
  }

  int run(const std::vector<std::string>& paths) override {
    if (paths.size() != 1 || options_.out.empty())
      throw InputError("name a case and a folder: glparity shrink blur.toml --out small");
    const std::vector<read::CaseRef> cases = shared_.find(paths);
    if (cases.size() != 1) throw InputError(fmt::format("that is {} cases; pick one with --filter", cases.size()));
    std::error_code error;
    std::filesystem::create_directories(options_.out, error);
    if (error) throw InputError(options_.out.string(), 0, "cannot create this folder: " + error.message());
    options_.overrides = shared_.overrides;
    options_.trial = shared_.cases.trial;
    options_.run =
        shared_.run_for(cases, [this](const read::CaseRef& ref) { return read::load_case(ref, shared_.overrides); });

    shrink::Shrunk shrunk = shrink::shrink(cases.front(), options_);
    shrunk.result.case_name = cases.front().name;
    fmt::print("{}\n", report::headline(shrunk.result));
    if (shrunk.file.empty()) {
      fmt::print("there is nothing to shrink, as the case neither fails nor crashes\n");
      return shrunk.result.status == model::Status::skip ? report::exit_skipped : report::exit_failed;
    }
    fmt::print("{} of {} lines are left{}\n  repeat: {}\n", shrunk.lines, shrunk.lines_before,
               shrunk.is_finished ? "" : "; more --seconds may cut further", repeat(shrunk));
    return report::exit_passed;
  }

 private:
  /// The small case holds the other settings itself.
  [[nodiscard]] std::string repeat(const shrink::Shrunk& shrunk) const {
    std::string command =
        fmt::format("glparity run {} --on {}", shell_word(shrunk.file.string()), shrunk.result.backend);
    if (shared_.overrides.seed) command += fmt::format(" --seed {}", *shared_.overrides.seed);
    return shared_.device.empty() ? command : command + " --device " + shell_word(shared_.device);
  }

  SharedOptions shared_;
  shrink::ShrinkOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_shrink_command() { return std::make_unique<ShrinkCommand>(); }

}  // namespace glparity::cli
