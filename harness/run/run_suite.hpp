#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/backends/registry.hpp"
#include "harness/report/reporter.hpp"
#include "harness/run/backend_lists.hpp"
#include "harness/run/expectations.hpp"
#include "harness/run/suite.hpp"

namespace glparity::run {

/// The word of `--require` that refuses a software device.
inline constexpr std::string_view hardware_requirement = "hardware";

struct RunOptions {
  std::vector<std::string> backends = backends::default_names();
  std::vector<std::string> required;  ///< backends, and `hardware_requirement`
  /// One of many runs, such as a test of CTest: a required backend need only be there, and only if it is selected.
  bool partial = false;
  /// If set, a backend for Vulkan gets only the cases of these names.
  std::optional<std::set<std::string>> vulkan_cases;
  /// Called in the workers. Throws as `backends::open` does.
  std::function<std::unique_ptr<runtime::Executor>(const std::string& name)> open = [](const std::string& name) {
    return backends::open(name);
  };
  std::size_t workers = 1;
  std::optional<double> timeout;  ///< for each case and backend; unset: the case's own, or a default
  ExpectationFiles expectations;
  report::ReportOptions reports;
  std::optional<report::Shard> shard;  ///< for the record, as is `seed`
  std::optional<std::uint64_t> seed;
};

/// The words of `--require`. Throws InputError.
std::vector<std::string> parse_required(std::string_view list);

/// Runs every case on every backend in worker processes, and reports. Returns the exit code, which after an interrupt
/// is 128 plus the signal. Throws InputError for a bad list or a report that cannot be written.
int run_suite(const Suite& suite, const RunOptions& options);

}  // namespace glparity::run
