#include "harness/reduce/repro.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "harness/base/errors.hpp"
#include "harness/front/spirv/for_driver.hpp"
#include "harness/reduce/shader_test_writer.hpp"
#include "harness/reduce/vk_runner_writer.hpp"
#include "harness/report/output_file.hpp"
#include "harness/shader/source.hpp"
#include "harness/shader/target.hpp"

namespace glparity::reduce {

using run::Outcome;

namespace {

/// Something that the driver got.
struct Unit {
  std::string bytes;
  std::string extension;
};

std::vector<Unit> units_of(const Outcome& outcome) {
  std::vector<Unit> units;
  const auto add = [&units](const std::string& bytes, shader::Stage stage, const char* suffix) {
    const std::string extension = std::array{"comp", "vert", "frag"}.at(static_cast<std::size_t>(stage));
    if (std::ranges::count(units, bytes, &Unit::bytes) == 0) units.push_back({bytes, extension + suffix});
  };
  const auto add_source = [&add](const shader::PreparedSource& source) {
    for (const std::string& text : source.units) add(text, source.stage, "");
  };
  if (outcome.refused) add_source(*outcome.refused);
  if (!outcome.plan) return units;
  for (const runtime::Step& step : outcome.plan->job.steps) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    if (launch == nullptr) continue;
    if (!outcome.refused) add_source(launch->module->source);
    if (!launch->module->vulkan) continue;
    const spirv::Words words = spirv::words_for_driver(*launch->module);
    add({reinterpret_cast<const char*>(words.data()), 4 * words.size()}, launch->module->source.stage, ".spv");
  }
  return units;
}

/// Throws Unsupported with the reason if there is none.
std::string failing_test(const Outcome& outcome, runtime::Executor& backend, bool is_vulkan) {
  if (outcome.refused && !is_vulkan) return shader_test_for(*outcome.refused, outcome.result);
  if (!outcome.witness) throw Unsupported("no single value shows this failure");
  const std::optional<Reduced> reduced = reduce(outcome, backend);
  if (!reduced) throw Unsupported("no dispatch writes the wrong value");
  return is_vulkan ? vk_runner_test_for(*reduced, outcome.result) : shader_test_for(*reduced, outcome.result);
}

}  // namespace

std::string write_repro(const Outcome& outcome, runtime::Executor& backend, const std::filesystem::path& folder) {
  const std::string stem = (folder / outcome.result.backend).string();
  const std::vector<Unit> units = units_of(outcome);
  std::array<std::size_t, 2> counts{};  // of sources, and of modules
  for (const Unit& unit : units) {
    const std::size_t number = ++counts.at(unit.extension.ends_with(".spv") ? 1 : 0);
    report::write_file(fmt::format("{}.{}{}", stem, number == 1 ? "" : fmt::format("{}.", number), unit.extension),
                       unit.bytes);
  }
  const bool is_vulkan = counts[1] > 0 || backend.info().target.vulkan;
  const std::string source = fmt::format("{}.{}", stem, units.empty() ? "comp" : units.front().extension);
  const std::string script = is_vulkan ? ".vk_shader_test" : ".shader_test";
  std::string test;
  try {
    if (!std::ranges::all_of(units, [](const Unit& unit) { return unit.extension.starts_with("comp"); }))
      throw Unsupported("the case draws");
    test = failing_test(outcome, backend, is_vulkan);
  } catch (const std::runtime_error& error) {
    return fmt::format("the source is in {}; there is no {}, since {}", source, script, error.what());
  }
  report::write_file(stem + script, test);
  return fmt::format("for a bug report, see {} and {}{}", source, stem, script);
}

}  // namespace glparity::reduce
