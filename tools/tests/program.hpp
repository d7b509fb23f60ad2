#pragma once

#include <gmock/gmock.h>

#include <string>

#include "harness/base/files.hpp"
#include "harness/base/test_support.hpp"
#include "harness/report/json.hpp"
#include "tools/tests/shell.hpp"

namespace glparity::cli {

/// Runs the program as a user does: from a shell, in a folder with their files.
class ProgramTest : public testing::Test {
 protected:
  struct Run {
    int exit_code = 0;
    std::string out;
    std::string errors;
    report::Report report;  ///< from `judged`

    [[nodiscard]] const model::Result& on(const std::string& backend) const {
      return report.results.at(std::ranges::find(report.results, backend, &model::Result::backend) -
                               report.results.begin());
    }
    /// "pass", "skip", ..., or the cause of a failure, for each result.
    [[nodiscard]] std::vector<std::string> verdicts() const {
      std::vector<std::string> words;
      words.reserve(report.results.size());
      for (const model::Result& result : report.results)
        words.emplace_back(result.cause ? name_of(*result.cause) : name_of(result.status));
      return words;
    }
  };

  [[nodiscard]] Run shell(const std::string& command) const {
    return {run_shell(folder.path, command), contents(".out"), contents(".errors"), {}};
  }

  /// `glparity ARGUMENTS`, with its JSON report.
  [[nodiscard]] Run judged(const std::string& arguments) const {
    std::filesystem::remove(folder.path / ".json");
    Run run = shell("glparity " + arguments + " --json .json");
    EXPECT_EQ(run.errors, "");
    run.report = report::read_report(folder.path / ".json");
    return run;
  }

  /// Some builds of Mesa, such as conda-forge's, have only desktop GL.
  [[nodiscard]] bool has_es() const {
    constexpr int all_skipped = 77;
    static const bool found = shell("glparity eval 1 --on gles3.1").exit_code != all_skipped;
    return found;
  }

  /// An ES profile for a test that would do with any, or else one that also comes before gl4.5.
  [[nodiscard]] std::string es_or_desktop() const { return has_es() ? "gles3.1" : "gl4.3"; }

  [[nodiscard]] std::string contents(const std::string& name) const {
    return base::read_file(folder.path / name, 1 << 26);
  }

  base::ScratchFolder folder;
};

}  // namespace glparity::cli
