#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/run/case_suite.hpp"
#include "harness/run/run_suite.hpp"
#include "harness/run/selection.hpp"
#include "tools/command.hpp"

namespace glparity::cli {

/// `word` as one word of a POSIX shell.
std::string shell_word(std::string_view word);

/// The options that several commands have. A command defines the groups that apply to it.
class SharedOptions {
 public:
  run::RunOptions run;
  model::Overrides overrides;
  run::CaseOptions cases;
  run::Selection selection;
  std::string device;
  bool list = false;

  /// --on, --require, --device, and the next.
  void define_backends(OptionTable& options);
  /// --subgroup-size, --timeout.
  void define_cpu(OptionTable& options);
  /// -D, -I, --plugin, --retarget.
  void define_source(OptionTable& options);
  /// --set, --invocations, --seed.
  void define_inputs(OptionTable& options);
  /// --set, for an expression.
  void define_globals(OptionTable& options);
  /// --guess, after those.
  void define_guess(OptionTable& options);
  /// --stage, and with `bare` --size.
  void define_stage(OptionTable& options, bool bare = true);
  /// --allow, --deny, --no-findings.
  void define_findings(OptionTable& options);
  /// Those, and --explain, --save, --repro.
  void define_analysis(OptionTable& options);
  /// --update-snapshots.
  void define_snapshots(OptionTable& options);
  /// --filter, --label, --list, --shard, -j.
  void define_selection(OptionTable& options);
  /// --baseline, --write-baseline, --skips, --flakes.
  void define_expectations(OptionTable& options);
  /// --json, --junit, --html, --coverage, -q.
  void define_reports(OptionTable& options);

  /// Defines an option that changes results, and so belongs in the command that repeats one.
  void define_repeated(OptionTable& options, const std::string& name, const std::string& placeholder,
                       const std::string& help, OptionTable::Take take, const std::string& variable = "");
  /// "glparity WORDS --on BACKEND", with the options that change results. `backend` may be empty.
  [[nodiscard]] std::string repeat(const std::vector<std::string>& words, const std::string& backend) const;

  /// The selected cases in these files and folders; with none, in the bundled suites. Throws InputError.
  [[nodiscard]] std::vector<read::CaseRef> find(const std::vector<std::string>& paths) const;
  /// Runs the cases of files with `command`, which also repeats them; or with --list prints their names.
  /// `second_path` is an argument that follows the case's file.
  [[nodiscard]] int run_files(run::Suite suite, const std::string& command, const std::string& second_path = "") const;

  /// `run` for these cases: without --on, also with `vulkan` for those that are its own.
  [[nodiscard]] run::RunOptions run_for(std::span<const read::CaseRef> refs,
                                        const std::function<model::Case(const read::CaseRef&)>& load) const;

 private:
  std::string repeated_;
  exec::CpuOptions cpu_;
  std::string on_;
};

}  // namespace glparity::cli
