#include "harness/reduce/repro.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/reduce/shader_test_writer.hpp"
#include "harness/report/output_file.hpp"

namespace glparity::reduce {

using run::Outcome;

namespace {

std::vector<std::string> sources_of(const Outcome& outcome) {
  if (outcome.refused) return outcome.refused->units;
  std::vector<std::string> sources;
  if (!outcome.plan) return sources;
  for (const runtime::Step& step : outcome.plan->job.steps) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    if (launch == nullptr) continue;
    for (const std::string& unit : launch->module->source.units) {
      if (std::ranges::count(sources, unit) == 0) sources.push_back(unit);
    }
  }
  return sources;
}

/// Throws Unsupported with the reason if there is none.
std::string failing_test(const Outcome& outcome, runtime::Executor& backend) {
  if (outcome.refused) return shader_test_for(*outcome.refused, outcome.result);
  if (!outcome.witness) throw Unsupported("no single value shows this failure");
  const std::optional<Reduced> reduced = reduce(outcome, backend);
  if (!reduced) throw Unsupported("no dispatch writes the wrong value");
  return shader_test_for(*reduced, outcome.result);
}

}  // namespace

std::string write_repro(const Outcome& outcome, runtime::Executor& backend, const std::filesystem::path& folder) {
  const std::string stem = (folder / outcome.result.backend).string();
  const std::vector<std::string> sources = sources_of(outcome);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    report::write_file(i == 0 ? stem + ".comp" : fmt::format("{}.{}.comp", stem, i + 1), sources[i]);
  }
  std::string test;
  try {
    test = failing_test(outcome, backend);
  } catch (const std::runtime_error& error) {
    return fmt::format("the source is in {}.comp; there is no .shader_test, since {}", stem, error.what());
  }
  report::write_file(stem + ".shader_test", test);
  return fmt::format("for a bug report, see {0}.comp and {0}.shader_test", stem);
}

}  // namespace glparity::reduce
