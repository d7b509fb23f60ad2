#include "harness/analysis/findings/undefined_values.hpp"

#include <fmt/format.h>

#include <utility>

#include "references/precision_limits.hpp"

namespace glparity::findings {

using analysis::FindingKind;
using ir::Instruction;
using ir::Site;
using references::Hazard;

namespace {

/// Past this many in one batch, a site's further events are taken for its latest one.
constexpr std::size_t max_events = std::size_t{1} << 18;

FindingKind kind_of(const Instruction& instruction, const Site& site) {
  if (instruction.is<ir::Narrow>()) return FindingKind::mediump_range;
  if (!instruction.is<ir::Require>()) return FindingKind::uninitialized;
  if (site.hazard.kind == Hazard::Kind::integer) return FindingKind::integer;
  if (site.hazard.kind == Hazard::Kind::conversion) return FindingKind::conversion;
  return site.hazard.kind == Hazard::Kind::portability ? FindingKind::portability : FindingKind::domain;
}

}  // namespace

void UndefinedValues::clear() {
  events_.resize(1);
  latest_.assign(dispatch_.program->code.sites.size(), 0);
}

Taint UndefinedValues::add(const Cause& cause) {
  Taint& latest = latest_[cause.instruction->site];
  if (events_.size() < max_events || latest == 0) {
    latest = static_cast<Taint>(events_.size());
    events_.push_back({cause});
  }
  return latest;
}

Taint UndefinedValues::join_distinct(Taint a, Taint b) {
  const Instruction* const first = events_[a].cause.instruction;
  if (events_.size() >= max_events || (first != nullptr && first == events_[b].cause.instruction)) return a;
  events_.push_back({.parts = {a, b}});
  return static_cast<Taint>(events_.size() - 1);
}

void UndefinedValues::report(Taint taint) {
  if (taint == 0 || events_[taint].reported) return;
  for (std::vector<Taint> open{taint}; !open.empty();) {
    Event& event = events_[open.back()];
    open.pop_back();
    if (std::exchange(event.reported, true)) continue;
    if (event.cause.instruction == nullptr) {
      open.insert(open.end(), event.parts.rbegin(), event.parts.rend());
    } else {
      report_now(event.cause);
    }
  }
}

void UndefinedValues::report_now(const Cause& cause) {
  const Instruction& instruction = *cause.instruction;
  const Site& site = dispatch_.program->code.sites[instruction.site];
  if (instruction.is<ir::Require>() && site.hazard.kind == Hazard::Kind::none) return;
  log_.add(kind_of(instruction, site), dispatch_, instruction.site, cause.invocation, [&] { return describe(cause); });
}

std::string UndefinedValues::describe(const Cause& cause) const {
  const Instruction& instruction = *cause.instruction;
  const ir::Code& code = dispatch_.program->code;
  const Site& site = code.sites[instruction.site];
  const std::string who = analysis::invocation_name(dispatch_, cause.invocation);
  if (const auto* narrow = instruction.get_if<ir::Narrow>()) {
    const auto [low, high] = references::guaranteed_range(instruction.type, narrow->precision);
    return fmt::format("{} has {} in `{}`, and a {} {} need only hold {} to {}; make an operand highp", who,
                       numeric::Number{instruction.type, cause.operands[0]}.decimal(), site.subject.name,
                       narrow->precision == numeric::Precision::low ? "lowp" : "mediump",
                       numeric::glsl_name(instruction.type), low, high);
  }
  if (instruction.is<ir::Require>()) {
    std::string operands;
    for (std::size_t i = 0; i < 2 && instruction.operands[2 + i] != ir::no_value; ++i) {
      operands += (i == 0 ? "" : " and ") +
                  numeric::Number{code.values[instruction.operands[2 + i]].type, cause.operands[i]}.decimal();
    }
    return fmt::format("`{}` is undefined {}, and {} has {}", site.subject.name, site.hazard.condition, who, operands);
  }
  if (instruction.is<ir::Use>()) {
    if (site.subject.kind == ir::Subject::Kind::function_result)
      return fmt::format("{} uses {}, which ended without `return`", who, site.subject.name);
    return fmt::format("{} reads `{}` before it has a value", who, site.subject.name);
  }
  const ir::Space& space = code.spaces[instruction.address()->space];
  return fmt::format("{} reads {}{} before anything has written it", who,
                     space.kind == ir::Space::Kind::shared ? "shared " : "",
                     analysis::element_name(space, cause.operands[0]));
}

}  // namespace glparity::findings
