#include "tools/commands.hpp"

namespace glparity::cli {

std::vector<CommandEntry> all_commands() {
  std::vector<CommandEntry> all;
  all.push_back({"run", "[PATH...]", "run case files, folders or a bare kernel; no PATH: the bundled suites",
                 make_run_command()});
  all.push_back({"eval", "EXPRESSION [NAME=VALUE...]", "one expression on every backend, beside its allowed range",
                 make_eval_command()});
  all.push_back({"sweep", "EXPRESSION [NAME=TYPE...]", "check an expression on every input, against the exact value",
                 make_sweep_command()});
  all.push_back({"new", "KERNEL", "print a case file for a kernel", make_new_command()});
  all.push_back(
      {"diff", "OLD [NEW]", "whether two kernels compute the same, and which is faster", make_diff_command()});
  all.push_back(
      {"explore", "PATH...", "search for inputs that raise a finding or reach unrun code", make_explore_command()});
  all.push_back({"shrink", "CASE", "cut a failing case down to a few lines and inputs", make_shrink_command()});
  all.push_back({"random", "", "search a driver for bugs with random kernels", make_random_command()});
  all.push_back({"bench", "PATH...", "verify cases, then time them on each backend", make_bench_command()});
  all.push_back(
      {"report", "REPORT.json...", "merge reports, convert them, or show what changed", make_report_command()});
  all.push_back({"profiles", "", "list devices, profiles and limits", make_profiles_command()});
  all.push_back({"completion", "SHELL", "print the completion script for bash or zsh", make_completion_command()});
  all.push_back({"schema", "", "print the JSON Schema of case files, for editors", make_schema_command()});
  return all;
}

}  // namespace glparity::cli

int main(int argc, char** argv) { return glparity::cli::run_program(argc, argv); }
