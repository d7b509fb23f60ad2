#include "harness/analysis/findings/undefined_values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "references/accuracy.hpp"
#include "references/op_table.hpp"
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
  if (instruction.is<ir::Compute>()) return FindingKind::nan;
  if (!instruction.is<ir::Require>()) return FindingKind::uninitialized;
  if (site.hazard.kind == Hazard::Kind::integer) return FindingKind::integer;
  if (site.hazard.kind == Hazard::Kind::conversion) return FindingKind::conversion;
  if (site.hazard.kind == Hazard::Kind::derivative) return FindingKind::derivative;
  return site.hazard.only_warns() ? FindingKind::portability : FindingKind::domain;
}

/// "0 / 0", "inf - inf", "sin(inf)".
std::string spell_operation(const Instruction& instruction, const std::array<std::uint64_t, 2>& operands) {
  const references::Op op = instruction.get_if<ir::Compute>()->op;
  const references::OpInfo& info = references::info_of(op);
  const std::string_view name = references::accuracy_of(op)->name;
  const std::string x = numeric::Number{instruction.type, operands[0]}.decimal();
  const std::string y = numeric::Number{instruction.type, operands[1]}.decimal();
  if (info.arity() == 1) return fmt::format("{}({})", name, x);
  return name.size() == 1 ? fmt::format("{} {} {}", x, name, y)
                          : fmt::format("{}({}, {}{})", info.name, x, y, info.arity() == 3 ? ", ..." : "");
}

}  // namespace

void UndefinedValues::clear() {
  events_.resize(1);
  latest_.assign(2 * dispatch_.program->code.sites.size(), 0);
}

Taint UndefinedValues::add(const Cause& cause) {
  const bool is_nan = cause.instruction->is<ir::Compute>();
  Taint& latest = latest_[(2 * cause.instruction->site) + (is_nan ? 1 : 0)];
  if (events_.size() < max_events || latest == 0) {
    latest = static_cast<Taint>(events_.size());
    events_.push_back({cause});
  }
  return is_nan ? latest | nan_mark : latest;
}

Taint UndefinedValues::join_distinct(Taint a, Taint b) {
  if (is_of_nan(a) || is_of_nan(b)) return is_of_nan(b) ? a : b;
  const Instruction* const first = events_[a].cause.instruction;
  if (events_.size() >= max_events || (first != nullptr && first == events_[b].cause.instruction)) return a;
  events_.push_back({.parts = {a, b}});
  return static_cast<Taint>(events_.size() - 1);
}

void UndefinedValues::report_to(analysis::FindingLog& log, bool Event::* done, Taint taint) {
  if (taint == 0 || is_of_nan(taint) || events_[taint].*done) return;
  for (std::vector<Taint> open{taint}; !open.empty();) {
    Event& event = events_[open.back()];
    open.pop_back();
    if (std::exchange(event.*done, true)) continue;
    if (event.cause.instruction == nullptr) {
      open.insert(open.end(), event.parts.rbegin(), event.parts.rend());
    } else {
      add_finding(log, event.cause);
    }
  }
}

std::optional<std::size_t> UndefinedValues::add_finding(analysis::FindingLog& log, const Cause& cause) const {
  const Instruction& instruction = *cause.instruction;
  const Site& site = dispatch_.program->code.sites[instruction.site];
  if (instruction.is<ir::Require>() && site.hazard.kind == Hazard::Kind::none) return std::nullopt;
  return log.add(kind_of(instruction, site), dispatch_, instruction.site, cause.invocation,
                 [&] { return describe(cause); });
}

std::string UndefinedValues::describe(const Cause& cause) const {
  const Instruction& instruction = *cause.instruction;
  const ir::Code& code = dispatch_.program->code;
  const Site& site = code.sites[instruction.site];
  const std::string who = log_.name_of(dispatch_, cause.invocation);
  if (instruction.is<ir::Compute>()) {
    const bool overflowed = std::ranges::any_of(cause.operands, [&](std::uint64_t bits) {
      return std::isinf(numeric::Number{instruction.type, bits}.to_double());
    });
    return fmt::format("`{}` makes a NaN of {} in {}, and that is stored; {}", site.subject.name,
                       spell_operation(instruction, cause.operands), who,
                       overflowed ? "keep its operands finite" : "test for a divisor of 0");
  }
  if (site.hazard.kind == Hazard::Kind::operand_order) {
    return fmt::format(
        "one operand of `{}` changes a variable that the other uses, and GLSL leaves their order open; evaluate one "
        "in a statement of its own",
        site.subject.name);
  }
  if (site.hazard.kind == Hazard::Kind::derivative) {
    const bool is_lookup = site.authority == references::Authority::policy;
    return fmt::format(
        "{} {} `{}` while another pixel of its 2x2 quad is in another branch, or has been discarded; move it before "
        "the branch{}",
        who, is_lookup ? "takes a level of detail for" : "calls", site.subject.name,
        is_lookup ? ", or use `textureLod` or `textureGrad`" : "");
  }
  if (site.hazard.kind == Hazard::Kind::interpolation) {
    return fmt::format(
        "an input is {0} at every corner, but interpolation may give just under or over {0}, and here it is cut to a "
        "whole number; declare it `flat`, or round it",
        numeric::Number{numeric::Scalar::f32, cause.operands[0]}.decimal());
  }
  if (const auto* narrow = instruction.get_if<ir::Narrow>()) {
    const auto [low, high] = references::guaranteed_range(instruction.type, narrow->precision);
    const std::string value = numeric::Number{instruction.type, cause.operands[0]}.decimal();
    const std::string limits = fmt::format("a {} {} need only hold {} to {}",
                                           narrow->precision == numeric::Precision::low ? "lowp" : "mediump",
                                           numeric::glsl_name(instruction.type), low, high);
    if (code.values[instruction.operands[0]].constant) {
      return fmt::format("the constant {} takes the precision of `{}`, and {}; use one that fits, or highp", value,
                         site.subject.name, limits);
    }
    return fmt::format("{} has {} in `{}`, and {}; use highp there", who, value, site.subject.name, limits);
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
    if (site.subject.kind == ir::Subject::Kind::stage_output)
      return fmt::format("{} gives the output `{}`, or a part of it, no value", who, site.subject.name);
    return fmt::format("{} reads `{}` before it has a value", who, site.subject.name);
  }
  const ir::Space& space = code.spaces[instruction.address()->space];
  return fmt::format("{} reads {}{} before anything has written it", who,
                     space.kind == ir::Space::Kind::shared ? "shared " : "",
                     analysis::element_name(space, cause.operands[0]));
}

}  // namespace glparity::findings
