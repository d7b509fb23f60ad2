#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/ranges/ranges.hpp"
#include "harness/analysis/ranges/tracer.hpp"
#include "harness/exec/interleaver.hpp"
#include "references/accuracy.hpp"

namespace glparity::ranges {

using exec::CpuDispatch;
using ir::Instruction;
using numeric::Number;
using numeric::Scalar;
using references::Range;
using runtime::Launch;

namespace {

double relative_width(const Range& range) {
  return range.anything                                            ? 2
         : range.magnitude() == 0 || std::isinf(range.magnitude()) ? 0
                                                                   : (range.high - range.low) / range.magnitude();
}

std::string value_and_range(const TraceStep& step) {
  const Range& range = step.range;
  const Scalar type = step.value.type;
  if (range.anything) return step.value.decimal() + ", but may be anything";
  if (range.low == range.high) return step.value.decimal() + ", exactly";
  const Scalar bounds = range.fields == references::Fields::float_bits ? Scalar::f32 : type;
  const std::string text =
      fmt::format("{} in [{}, {}]", step.value.decimal(), Number::from_double(bounds, range.low).decimal(),
                  Number::from_double(bounds, range.high).decimal());
  return numeric::is_float(type)
             ? fmt::format("{}, {:.3g} ULP wide", text,
                           (range.high - range.low) / numeric::format_of(type).ulp(range.magnitude()))
             : text;
}

std::string cause_of_width(const CpuDispatch& dispatch, const TraceStep& step) {
  const Instruction& instruction = *step.instruction;
  const ir::Code& code = dispatch.program->code;
  const std::string place = dispatch.place_of(instruction.site);
  if (instruction.is<ir::Load>()) return fmt::format("a value that is loaded at {}, and was stored with it", place);
  std::string subject = fmt::format("`{}` ({})", code.sites[instruction.site].subject.name, place);
  if (instruction.rounds_to_half()) return subject + ", whose operand is rounded to 16 bits";
  if (instruction.is<ir::Narrow>()) return subject + ", whose operand is held at less than highp";
  const auto* const compute = instruction.get_if<ir::Compute>();
  if (compute == nullptr) return subject;
  const references::Arithmetic& arithmetic =
      references::arithmetic_of(instruction.type, compute->precision, code.rules);
  const references::Accuracy* const rule = references::accuracy_of(compute->op, arithmetic.rules);
  if (rule == nullptr) return subject;
  const bool is_highp =
      compute->precision == numeric::Precision::high || rule->mediump.empty() || rule->rules != arithmetic.rules;
  return fmt::format("{}; by {}, `{}` is: {}", subject, name_of(references::authority_of(compute->op, arithmetic)),
                     rule->name, is_highp ? rule->highp : rule->mediump);
}

/// One row for each line of the kernel that fed the final step, with the last value that it made.
std::string describe(const CpuDispatch& dispatch, const Tracer& tracer) {
  const ir::Code& code = dispatch.program->code;
  std::vector<bool> fed(tracer.steps().size());
  fed[tracer.final_step()] = true;
  struct Row {
    std::uint32_t step;
    std::uint32_t runs = 0;
  };
  std::map<std::pair<std::uint32_t, int>, Row> lines;
  std::map<const Instruction*, std::pair<double, std::uint32_t>> growth;
  for (std::uint32_t i = tracer.final_step(); i > 0; --i) {
    if (!fed[i]) continue;
    const TraceStep& step = tracer.steps()[i];
    double inherited = 0;
    for (const std::uint32_t source : step.sources) {
      fed[source] = true;
      inherited = std::max(inherited, relative_width(tracer.steps()[source].range));
    }
    growth.try_emplace(step.instruction, 0, i).first->second.first +=
        std::max(relative_width(step.range) - inherited, 0.0);
    const ir::Site& site = code.sites[step.instruction->site];
    Row& row = lines.try_emplace({site.file, site.line}, Row{i}).first->second;
    if (tracer.steps()[row.step].instruction == step.instruction) ++row.runs;
  }

  std::map<std::uint32_t, std::uint32_t> rows;
  for (const auto& [line, row] : lines) rows[row.step] = row.runs;
  std::string text;
  for (const auto& [index, runs] : rows) {
    const TraceStep& step = tracer.steps()[index];
    const ir::Site& site = code.sites[step.instruction->site];
    const std::string line = dispatch.launch.module->source.line_text({site.file, site.line});
    text += fmt::format("{}: {}\n    {}{}\n", dispatch.place_of(step.instruction->site),
                        line.substr(std::min(line.find_first_not_of(" \t"), line.size())), value_and_range(step),
                        runs > 1 ? fmt::format(" (the last of {} times)", runs) : "");
  }
  const auto widest = std::ranges::max_element(growth, {}, [](const auto& entry) { return entry.second; });
  if (widest->second.first == 0) return text + "every driver must give this value\n";
  return text + "most of the width comes from " + cause_of_width(dispatch, tracer.steps()[widest->second.second]) +
         "\n";
}

}  // namespace

std::string explain(const runtime::Job& job, const ScalarPlace& place, const exec::CpuOptions& options) {
  // The first run finds the invocation, and the second follows it.
  std::size_t step = 0;
  std::optional<Tracer::Invocation> writer;
  {
    RangeState state(job);
    state.run(options, [&](const CpuDispatch& dispatch) {
      std::deque<Tracer> tracers;
      const Tracer::Invocation none;
      exec::run_interleaved(dispatch, tracers, state, place, none, writer);
      if (!writer || writer->launch != &dispatch.launch) return;
      step = std::ranges::find(state.job.steps, &dispatch.launch,
                               [](const runtime::Step& s) { return std::get_if<Launch>(&s); }) -
             state.job.steps.begin();
    });
  }
  if (!writer) return "no kernel writes it\n";

  RangeState state(job);
  writer->launch = &std::get<Launch>(state.job.steps[step]);
  std::string text;
  state.run(options, [&](const CpuDispatch& dispatch) {
    std::deque<Tracer> tracers;
    std::optional<Tracer::Invocation> latest;
    exec::run_interleaved(dispatch, tracers, state, place, *writer, latest);
    if (&dispatch.launch != writer->launch) return;
    const Tracer& tracer = *std::ranges::max_element(tracers, {}, [](const Tracer& any) { return any.steps().size(); });
    text = fmt::format("written by {}\n", analysis::invocation_name(dispatch, writer->number));
    text += tracer.steps().size() < Tracer::max_steps
                ? describe(dispatch, tracer)
                : fmt::format("which makes over {} steps, too many to follow\n", Tracer::max_steps);
  });
  return text;
}

}  // namespace glparity::ranges
