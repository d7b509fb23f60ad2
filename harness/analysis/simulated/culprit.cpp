#include "harness/analysis/simulated/culprit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/simulated/effects.hpp"

namespace glparity::simulated {
namespace {

struct FreedomRow {
  Freedom freedom;
  std::string_view condition;  ///< with {where}, and {what} for the builtins there
  std::string_view cure;
};

/// In the order in which they are tried: those with a cure first.
constexpr auto freedom_rows = std::to_array<FreedomRow>({
    {Freedom::mediump, "mediump {where} has 16 bits, as on most phones", "make it highp"},
    {Freedom::fusing, "a * b + c {where} is fused", "make it `precise`"},
    {Freedom::regrouping, "the arithmetic {where} is regrouped", "make it `precise`"},
    {Freedom::flushing, "subnormals {where} are flushed to 0", "scale the values up"},
    {Freedom::splitting, "`fma` {where} is not fused, which GLSL allows even under `precise`",
     "split the factors into halves whose products are exact"},
    {Freedom::filtering, "the filter of {what} {where} has coarse weights", "blend `texelFetch`es in the kernel"},
    {Freedom::choices, "{what} {where} takes another way that GLSL allows",
     "write out the formula or rounding that you need"},
    {Freedom::builtins, "{what} {where} is as inexact as GLSL allows", ""},
    {Freedom::rounding, "a result {where} is rounded to its other neighbour", ""},
});

struct PlacedUse {
  const Use* use;
  const shader::Module* module;
};

std::vector<PlacedUse> uses_in(const Run& run, Freedom freedom) {
  std::vector<PlacedUse> uses;
  for (const auto& program : run.programs) {
    for (const Use& use : program->uses) {
      if (use.freedom == freedom) uses.push_back({&use, program->module.get()});
    }
  }
  return uses;
}

/// As few of the lines as still make the driver fail.
std::set<Line> guilty_lines(Simulation& simulation, Driver driver, std::span<const PlacedUse> uses,
                            const Fails& fails) {
  std::set<Line> lines;
  for (const PlacedUse& each : uses) lines.insert(each.use->line);
  const auto suffice = [&](auto first, auto last) {
    driver.lines.emplace(first, last);
    return fails(simulation.run(driver).finished);
  };
  while (lines.size() > 1) {
    const auto middle = std::next(lines.begin(), static_cast<std::ptrdiff_t>(lines.size() / 2));
    if (!suffice(lines.begin(), middle) && !suffice(middle, lines.end())) break;
    lines = *driver.lines;
  }
  return lines;
}

Culprit describe_culprit(const FreedomRow& row, std::vector<PlacedUse> uses, const std::set<Line>& lines) {
  std::erase_if(uses, [&](const PlacedUse& each) { return !lines.contains(each.use->line); });
  const PlacedUse first = std::ranges::min(uses, {}, [](const PlacedUse& each) { return each.use->line; });
  std::set<std::string> names;
  for (const PlacedUse& each : uses) names.insert("`" + each.use->site.subject.name + "`");
  const Line& last = *lines.rbegin();
  std::string where = fmt::format("at line {}", first.use->line.number);
  if (last.file != first.use->line.file) {
    where += " and in other files";
  } else if (lines.size() > 1) {
    where = fmt::format("in lines {} to {}", first.use->line.number, last.number);
  }
  return {.freedom = row.freedom,
          .finding = analysis::finding_at(analysis::FindingKind::fragile, *first.module, first.use->site),
          .condition = fmt::format(fmt::runtime(row.condition), fmt::arg("where", where),
                                   fmt::arg("what", fmt::format("{}", fmt::join(names, " or ")))),
          .cure = std::string(row.cure)};
}

}  // namespace

std::optional<Culprit> find_culprit(Simulation& simulation, const Fails& fails) {
  const std::span<const Driver> drivers = drivers_for(Disturbance::legal);
  std::vector<Driver> failing;
  std::ranges::copy_if(drivers, std::back_inserter(failing),
                       [&](const Driver& driver) { return fails(simulation.run(driver).finished); });
  if (failing.empty()) return std::nullopt;

  const auto alone = [](Driver driver, Freedom freedom) {
    driver.freedoms = {freedom};
    return driver;
  };
  for (const FreedomRow& row : freedom_rows) {
    const auto suspect = std::ranges::find_if(
        failing, [&](const Driver& driver) { return !uses_in(simulation.run(driver), row.freedom).empty(); });
    if (suspect == failing.end()) continue;
    const Driver driver = alone(*suspect, row.freedom);
    const Run& run = simulation.run(driver);
    const std::vector<PlacedUse> uses = uses_in(run, row.freedom);
    if (uses.empty() || !fails(run.finished)) continue;
    Culprit culprit = describe_culprit(row, uses, guilty_lines(simulation, driver, uses, fails));
    if (run.stalled) culprit.condition += ", for then a loop does not end";
    culprit.rounding_suffices =
        !row.cure.empty() && fails(simulation.run(alone(failing.front(), Freedom::rounding)).finished);
    return culprit;
  }
  return Culprit{.finding = {.kind = analysis::FindingKind::fragile, .warning = true},
                 .condition = "several errors that GLSL allows add up"};
}

}  // namespace glparity::simulated
