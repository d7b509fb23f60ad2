#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "tools/tests/program.hpp"

namespace glparity::cli {

/// A case with the input `x`, the output `o`, and `t` for the invocation.
struct Kernel {
  std::string body;
  std::string x = "[1]";
  std::string type = "float";
  int invocations = 1;
  std::string check;
  std::string version;  ///< and any other line before the declarations
  std::string declarations;
  std::string tables;
};

class KernelTest : public ProgramTest {
 protected:
  [[nodiscard]] std::string three_backends() const { return "--on cpu," + es_or_desktop() + ",gl4.5"; }

  [[nodiscard]] Run run(const Kernel& kernel) const { return run(kernel, three_backends()); }

  [[nodiscard]] Run run(const Kernel& kernel, const std::string& options) const {
    folder.write("k.comp",
                 fmt::format("{0}\nlayout(local_size_x = {1}) in;\n"
                             "layout(std430, binding = 0) buffer In {{ {2} x[]; }};\n"
                             "layout(std430, binding = 1) buffer Out {{ {2} o[]; }};\n"
                             "{3}\nvoid main() {{ uint t = gl_LocalInvocationIndex;\n{4}\n}}\n",
                             kernel.version, kernel.invocations, kernel.type, kernel.declarations, kernel.body));
    folder.write("k.toml", fmt::format("[buffer.x]\nvalues = {}\n[buffer.o]\ncount = {}\n{}\n"
                                       "[[dispatch]]\nkernel = 'k.comp'\ngroups = 1\n[[check]]\nbuffer = 'o'\n{}\n",
                                       kernel.x, kernel.invocations, kernel.tables, kernel.check));
    return judged("run k.toml " + options);
  }

  [[nodiscard]] Run eval(const std::string& arguments) const {
    return judged("eval " + arguments + " " + three_backends());
  }

  static constexpr int body_line = 7;

  static std::vector<std::string> kinds(const model::Result& result) {
    std::vector<std::string> names;
    names.reserve(result.findings.size());
    for (const analysis::Finding& finding : result.findings) names.emplace_back(name_of(finding.kind));
    return names;
  }

  /// Every backend has that verdict, and a finding of that kind.
  static void expect(const Run& run, const std::string& verdict, const std::string& kind) {
    EXPECT_THAT(run.verdicts(), testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(verdict))) << run.out;
    for (const model::Result& result : run.report.results)
      EXPECT_THAT(kinds(result), testing::Contains(kind)) << run.out;
  }

  static void expect_clean(const Run& run) {
    EXPECT_THAT(run.verdicts(), testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each("pass"))) << run.out;
    for (const model::Result& result : run.report.results) EXPECT_THAT(kinds(result), testing::IsEmpty()) << run.out;
  }

  static void expect_allowed(const Run& run, double low, double high) {
    EXPECT_EQ(run.exit_code, 0) << run.out;
    for (const model::Result& result : run.report.results) {
      EXPECT_LE(result.components.at(0).low.to_double(), low) << run.out;
      EXPECT_GE(result.components.at(0).high.to_double(), high) << run.out;
    }
  }
};

}  // namespace glparity::cli
