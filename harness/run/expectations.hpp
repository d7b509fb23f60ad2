#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/read/load.hpp"
#include "harness/report/report.hpp"
#include "harness/run/baseline.hpp"
#include "harness/run/patterns.hpp"

namespace glparity::run {

struct ExpectationFiles {
  /// A file, or a folder from which each driver gets its own. Empty: bundled cases get the bundled folder.
  std::filesystem::path baseline;
  std::filesystem::path write_baseline;
  std::vector<std::filesystem::path> skips;
  std::vector<std::filesystem::path> flakes;
  /// Function cases run in another stage than the one they are written for, which need not have a listed bug.
  bool other_stage = false;
};

/// What is known about results before they are in: the baseline, the skips and the flakes.
class Expectations {
 public:
  /// Throws InputError for a bad list, and if the new baseline could not be written.
  explicit Expectations(const ExpectationFiles& files);

  /// Where the baselines come from a folder, picks one for each backend. Returns a line on each choice.
  std::vector<std::string> choose_baselines(const std::vector<report::BackendRecord>& backends,
                                            const std::vector<read::CaseRef>& cases);

  [[nodiscard]] bool skips(const std::string& name) const { return skips_.matches(name); }
  /// Sets the result's expectation.
  void apply(const read::CaseRef& ref, model::Result& result) const;
  /// Whether another run could end otherwise, and would then make this result a flake.
  static bool may_be_flake(const model::Result& result);

  /// Keeps a final result for the new baseline.
  void record(const model::Result& result);
  void write_baseline() const;

 private:
  [[nodiscard]] const Baseline::Entry* find(const read::CaseRef& ref, const std::string& backend) const;

  std::optional<Baseline> given_;
  std::filesystem::path given_folder_;
  std::map<std::string, Baseline> chosen_;  ///< by backend
  Patterns skips_;
  Patterns flakes_;
  bool other_stage_;

  std::filesystem::path new_file_;
  Baseline new_baseline_;
};

}  // namespace glparity::run
