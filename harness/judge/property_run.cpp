#include "harness/judge/property_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "harness/analysis/findings/checked_run.hpp"
#include "harness/judge/sides.hpp"
#include "harness/runtime/kernel_text.hpp"

namespace glparity::judge {

using model::Property;
using runtime::Memory;

namespace {

constexpr std::size_t max_shown_indices = 3;
constexpr std::size_t max_shown_scalars = 16;

std::string with_all_replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

/// The operands of a property, laid out for its kernels.
class OperandMemories {
 public:
  OperandMemories(const model::Plan& plan, const Property& property, const runtime::Job& finished, Evidence& evidence)
      : property_(property) {
    job_.memories.resize(property.operands.size());
    for (std::size_t i = 0; i < property.operands.size(); ++i) {
      const Property::Operand& operand = property.operands[i];
      Memory& initial = *plan.job.memories[operand.view.memory];
      add(i, initial, operand.initial ? initial : *finished.memories[operand.view.memory], evidence);
    }
  }

  struct Values {
    std::vector<numeric::Number> scalars;
    std::string fault;  ///< what makes them undefined, if anything
  };

  [[nodiscard]] Values evaluate(const Property::Formula& formula, std::span<const std::uint32_t> indices) const {
    runtime::Job job = job_;
    runtime::Launch launch{.module = formula.module, .groups = runtime::linear_groups(indices.size())};
    for (std::size_t i = 0; i < property_.operands.size(); ++i) launch.bindings.push_back({i});
    const auto bind = [&](Memory memory) {
      launch.bindings.push_back({job.memories.size()});
      job.memories.push_back(std::make_shared<Memory>(std::move(memory)));
    };
    const std::span<const std::byte> bytes = std::as_bytes(indices);
    bind(Memory({bytes.begin(), bytes.end()}));
    model::View results{.type = formula.module->resources.back().type.members.front().type};
    results.type.count = indices.size();
    bind(Memory::output(indices.size() * results.type.stride));
    job.steps.emplace_back(std::move(launch));

    const analysis::Samples samples{.meant = std::vector<bool>(indices.size(), true), .describe = [&](std::uint64_t n) {
                                      return property_.uses_index ? fmt::format("i = {}", indices[n]) : "";
                                    }};
    const findings::RunReport report = findings::run_checked(job, {}, &samples);
    Values values;
    for (const analysis::Finding& finding : report.checked.log.findings()) {
      if (finding.warning || finding.kind == analysis::FindingKind::nan || !values.fault.empty()) continue;
      values.fault =
          with_all_replaced(with_all_replaced(finding.message, Property::prefix, ""), "the call", "the predicate");
    }
    const std::span<const std::byte> stored = report.finished.memories.back()->read();
    ViewScalars(results).for_each([&](const ViewSite& site) { values.scalars.push_back(load(stored, site)); });
    return values;
  }

 private:
  void add(std::size_t index, Memory& initial, Memory& left, Evidence& evidence) {
    const Property::Operand& operand = property_.operands[index];
    const model::Check check{.view = operand.view};
    const ViewScalars scalars(operand.view);
    Sides sides{.check = check,
                .scalars = scalars,
                .output = !initial.has_contents(),
                .initial = initial.read(),
                .actual = left.read()};
    bool has_filling = false;
    if (sides.output)
      sides.for_each(
          [&](const ViewSite& site) { has_filling = has_filling || sides.is_unchanged(sides.actual, site); });
    if (has_filling && evidence.has_ranges()) sides.evidence = &evidence;

    std::vector<std::uint64_t> offsets;
    ViewScalars({.type = operand.block}).for_each([&](const ViewSite& site) { offsets.push_back(site.offset); });
    std::vector<std::byte> bytes(operand.block.size);
    std::vector<shader::ByteRange> holes;
    sides.for_each([&](const ViewSite& site) {
      const std::uint64_t offset = offsets[site.index];
      std::memcpy(&bytes[offset], &sides.actual[site.offset], numeric::size_of(site.type));
      if (!sides.written(sides.actual, site)) holes.push_back({offset, numeric::size_of(site.type)});
    });
    job_.memories[index] = std::make_shared<Memory>(std::move(bytes));
    if (!holes.empty()) leave_unwritten(index, std::move(holes));
  }

  /// Makes a memory an output into which all but some scalars are copied, so that reading those is a finding.
  void leave_unwritten(std::size_t memory, std::vector<shader::ByteRange> holes) {
    const std::uint64_t size = job_.memories[memory]->size();
    job_.memories.push_back(job_.memories[memory]);
    job_.memories[memory] = std::make_shared<Memory>(Memory::output(size));
    holes.push_back({size, 0});
    std::uint64_t start = 0;
    for (const auto [hole, length] : holes) {
      if (start < hole)
        job_.steps.emplace_back(runtime::Transfer{job_.memories.size() - 1, memory, start, start, hole - start});
      start = hole + length;
    }
  }

  const Property& property_;
  runtime::Job job_;
};

/// "`y[i]` is 7, `v[i]` is (1, 2)". A term that the predicate guards may have no value, and is left out.
std::string values_at(const OperandMemories& memories, std::span<const Property::Formula> terms, std::uint32_t index) {
  std::string text;
  for (const Property::Formula& term : terms) {
    const auto [scalars, fault] = memories.evaluate(term, {&index, 1});
    if (!fault.empty()) continue;
    std::string numbers;
    for (const numeric::Number number : std::span(scalars).first(std::min(scalars.size(), max_shown_scalars)))
      numbers += (numbers.empty() ? "" : ", ") + number.decimal();
    if (scalars.size() > max_shown_scalars) numbers += ", ...";
    text += fmt::format("{}`{}` is {}", text.empty() ? "" : ", ", term.text,
                        scalars.size() == 1 ? numbers : "(" + numbers + ")");
  }
  return text;
}

}  // namespace

std::optional<Breach> find_breach(const model::Plan& plan, const Property& property, const runtime::Job& finished,
                                  Evidence& evidence) {
  const OperandMemories memories(plan, property, finished, evidence);
  std::vector<std::uint32_t> indices(property.count);
  std::iota(indices.begin(), indices.end(), 0U);
  const OperandMemories::Values truths = memories.evaluate(property.predicate, indices);
  const std::string& text = property.predicate.text;
  if (!truths.fault.empty()) return Breach{true, fmt::format("`{}` has no value: {}", text, truths.fault)};

  std::erase_if(indices, [&](std::uint32_t i) { return truths.scalars[i].bits != 0; });
  if (indices.empty()) return std::nullopt;
  Breach breach{.text = fmt::format("`{}` is false", text), .count = indices.size()};
  if (property.uses_index) breach.text += fmt::format(" for {} of {} values of i", indices.size(), property.count);
  const std::vector<Property::Formula> terms = property.terms();
  for (const std::uint32_t i : std::span(indices).first(std::min(indices.size(), max_shown_indices))) {
    const std::string values = values_at(memories, terms, i);
    if (property.uses_index) breach.text += fmt::format("\n  at i = {}", i);
    if (!values.empty()) breach.text += ": " + values;
  }
  return breach;
}

}  // namespace glparity::judge
