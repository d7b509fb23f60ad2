#include <fmt/format.h>

#include "harness/base/errors.hpp"
#include "harness/report/changes.hpp"
#include "harness/report/json.hpp"
#include "harness/report/merge.hpp"
#include "tools/commands.hpp"
#include "tools/shared_options.hpp"

namespace glparity::cli {
namespace {

report::Report read_merged(const std::vector<std::string>& files) {
  std::vector<report::NamedReport> parts;
  parts.reserve(files.size());
  for (const std::string& file : files) parts.push_back({file, report::read_report(file)});
  return report::merge(std::move(parts));
}

class ReportCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    options.value("--against", "OLD.json", "show what changed since this report; repeat it for shards",
                  [this](const std::string& file) { old_files_.push_back(file); });
    shared_.define_reports(options);
  }

  int run(const std::vector<std::string>& files) override {
    if (files.empty()) throw InputError("give the files that `--json` wrote: glparity report A.json B.json");
    report::Report report = read_merged(files);
    const std::string changes = old_files_.empty() ? "" : report::find_changes(read_merged(old_files_), report).text();

    report::ReportOptions options = shared_.run.reports;
    options.quiet |= !old_files_.empty();
    report::Reporter reporter(options, report.run, report.results.size());
    for (std::size_t i = 0; i < report.results.size(); ++i) {
      const std::string name = report.results[i].case_name;
      reporter.add(i, std::move(report.results[i]));
      if (i + 1 == report.results.size() || report.results[i + 1].case_name != name) reporter.end_case(name);
    }
    const int exit_code = reporter.finish();
    if (!changes.empty()) fmt::print("\n{}", changes);
    return exit_code;
  }

 private:
  SharedOptions shared_;
  std::vector<std::string> old_files_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace glparity::cli
