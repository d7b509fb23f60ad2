#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "harness/analysis/finding_log.hpp"
#include "harness/analysis/ranges/ranger.hpp"
#include "harness/analysis/ranges/ranges.hpp"
#include "references/accuracy.hpp"

namespace glparity::ranges {

using exec::CpuDispatch;
using ir::Instruction;
using numeric::Number;
using numeric::Scalar;
using references::Range;
using runtime::Launch;

namespace {

constexpr std::size_t max_steps = std::size_t{1} << 21;

/// One operation of the invocation that is followed.
struct TraceStep {
  const Instruction* instruction = nullptr;
  Number value;
  Range range;
  std::array<std::uint32_t, 4> sources{};  ///< earlier steps; 0 for none
  std::uint32_t word = 0;                  ///< of a load
};

struct Writer {
  const Launch* launch = nullptr;
  std::uint64_t invocation = 0;
};

/// Finds the last invocation that writes a scalar, and records all that one invocation computes.
class Tracer final : public Ranger {
 public:
  Tracer(const CpuDispatch& dispatch, RangeState& state, const ScalarPlace& place, const Writer& followed)
      : Ranger(dispatch, state), place_(place), followed_(followed), step_of_(program_.registers.size()) {}

  std::optional<Writer> writer;
  std::vector<TraceStep> steps{1};
  std::uint32_t final_step = 0;

 private:
  [[nodiscard]] std::optional<std::uint32_t> followed_lane(exec::Chunks lanes) const {
    const std::uint64_t lane = followed_.invocation - (first_group_ * dispatch_.group_lanes);
    const bool is_here =
        followed_.launch == &dispatch_.launch && lane < lanes_ && contains(lanes, static_cast<std::uint32_t>(lane));
    return is_here && is_real(static_cast<std::uint32_t>(lane)) ? std::optional<std::uint32_t>(lane) : std::nullopt;
  }

  void run_operation(const Operation& operation, exec::Chunks lanes) override {
    Ranger::run_operation(operation, lanes);
    const Instruction& instruction = *operation.instruction;
    const std::optional<std::uint32_t> own = followed_lane(lanes);
    const bool writes = instruction.is<ir::Store>() || instruction.is<ir::AtomicUpdate>();
    if (own && steps.size() < max_steps && (writes || operation.result != 0)) record(operation, *own);
    if (!writes || program_.code.spaces[instruction.address()->space].kind != ir::Space::Kind::resource ||
        dispatch_.memory_of(instruction.address()->space) != place_.memory)
      return;
    exec::for_each_lane(enabled_lanes(operation, lanes), [&](std::uint32_t lane) {
      if (access_of(operation).word(lane) != place_.offset / 4 || !is_real(lane)) return;
      writer = {&dispatch_.launch, (first_group_ * dispatch_.group_lanes) + lane};
      if (lane == own) final_step = static_cast<std::uint32_t>(steps.size() - 1);
    });
  }

  void record(const Operation& operation, std::uint32_t lane) {
    const Instruction& instruction = *operation.instruction;
    const std::uint32_t shown = instruction.has_effect() ? operation.operands[ir::data_operand] : operation.result;
    TraceStep step{&instruction, number_at(shown, instruction.type, lane), range_at(shown, instruction.type, lane)};
    const auto index = static_cast<std::uint32_t>(steps.size());
    if (instruction.address() != nullptr) {
      step.word = access_of(operation).word(lane);
      std::uint32_t& stored = stored_[{instruction.address()->space, step.word}];
      step.sources[0] = instruction.has_effect() ? step_of_[shown] : stored;
      if (instruction.has_effect()) stored = index;
    } else if (instruction.is<ir::Compute>()) {
      std::ranges::transform(operation.operands, step.sources.begin(),
                             [this](std::uint32_t reg) { return step_of_[reg]; });
    } else {
      step.sources[0] = step_of_[operation.operands[0]];
    }
    if (operation.result != 0) step_of_[operation.result] = index;
    steps.push_back(step);
  }

  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, const exec::Mask& waiting) override {
    if (followed_lane(lanes)) {
      for (const Assignment& assignment : program_.stages[block].assignments[edge])
        step_of_[assignment.to] = step_of_[assignment.from];
    }
    Ranger::take_edge(block, edge, lanes, waiting);
  }

  ScalarPlace place_;
  Writer followed_;
  std::vector<std::uint32_t> step_of_;  ///< by register
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> stored_;
};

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
  if (instruction.is<ir::Load>()) {
    return fmt::format("{} ({}), which was stored with it",
                       analysis::element_name(code.spaces[instruction.address()->space], std::uint64_t{step.word} * 4),
                       place);
  }
  std::string subject = fmt::format("`{}` ({})", code.sites[instruction.site].subject.name, place);
  if (instruction.is<ir::Narrow>()) return subject + ", whose operand is held at less than highp";
  const auto* const compute = instruction.get_if<ir::Compute>();
  const references::Accuracy* const rule = compute != nullptr ? references::accuracy_of(compute->op) : nullptr;
  if (rule == nullptr) return subject;
  const references::Arithmetic& arithmetic = references::arithmetic_of(instruction.type, compute->precision);
  const bool is_highp = compute->precision == numeric::Precision::high || rule->mediump.empty();
  return fmt::format("{}; by {}, `{}` is: {}", subject, name_of(references::authority_of(compute->op, arithmetic)),
                     rule->name, is_highp ? rule->highp : rule->mediump);
}

/// One row for each line of the kernel that fed the final step, with the last value that it made.
std::string describe(const CpuDispatch& dispatch, const Tracer& tracer) {
  const ir::Code& code = dispatch.program->code;
  std::vector<bool> fed(tracer.steps.size());
  fed[tracer.final_step] = true;
  struct Row {
    std::uint32_t step;
    std::uint32_t runs = 0;
  };
  std::map<std::pair<std::uint32_t, int>, Row> lines;
  std::map<const Instruction*, std::pair<double, std::uint32_t>> growth;
  for (std::uint32_t i = tracer.final_step; i > 0; --i) {
    if (!fed[i]) continue;
    const TraceStep& step = tracer.steps[i];
    double inherited = 0;
    for (const std::uint32_t source : step.sources) {
      fed[source] = true;
      inherited = std::max(inherited, relative_width(tracer.steps[source].range));
    }
    growth.try_emplace(step.instruction, 0, i).first->second.first +=
        std::max(relative_width(step.range) - inherited, 0.0);
    const ir::Site& site = code.sites[step.instruction->site];
    Row& row = lines.try_emplace({site.file, site.line}, Row{i}).first->second;
    if (tracer.steps[row.step].instruction == step.instruction) ++row.runs;
  }

  std::map<std::uint32_t, std::uint32_t> rows;
  for (const auto& [line, row] : lines) rows[row.step] = row.runs;
  std::string text;
  for (const auto& [index, runs] : rows) {
    const TraceStep& step = tracer.steps[index];
    const ir::Site& site = code.sites[step.instruction->site];
    const std::string line = dispatch.launch.module->source.line_text({site.file, site.line});
    text += fmt::format("{}: {}\n    {}{}\n", dispatch.place_of(step.instruction->site),
                        line.substr(std::min(line.find_first_not_of(" \t"), line.size())), value_and_range(step),
                        runs > 1 ? fmt::format(" (the last of {} times)", runs) : "");
  }
  const auto widest = std::ranges::max_element(growth, {}, [](const auto& entry) { return entry.second; });
  if (widest->second.first == 0) return text + "every driver must give this value\n";
  return text + "most of the width comes from " + cause_of_width(dispatch, tracer.steps[widest->second.second]) + "\n";
}

}  // namespace

std::string explain(const runtime::Job& job, const ScalarPlace& place, const exec::CpuOptions& options) {
  // The first run finds the invocation, and the second follows it.
  std::size_t step = 0;
  std::optional<Writer> writer;
  {
    RangeState state(job, {});
    state.run(options, [&](const CpuDispatch& dispatch) {
      Tracer tracer(dispatch, state, place, {});
      tracer.run_all();
      if (!tracer.writer) return;
      writer = tracer.writer;
      step = std::ranges::find(state.job.steps, &dispatch.launch,
                               [](const runtime::Step& s) { return std::get_if<Launch>(&s); }) -
             state.job.steps.begin();
    });
  }
  if (!writer) return "no kernel writes it\n";

  RangeState state(job, {});
  writer->launch = &std::get<Launch>(state.job.steps[step]);
  std::string text;
  state.run(options, [&](const CpuDispatch& dispatch) {
    Tracer tracer(dispatch, state, place, *writer);
    tracer.run_all();
    if (&dispatch.launch != writer->launch) return;
    text = fmt::format("written by {}\n", analysis::invocation_name(dispatch, writer->invocation));
    text += tracer.steps.size() < max_steps ? describe(dispatch, tracer)
                                            : fmt::format("which makes over {} steps, too many to follow\n", max_steps);
  });
  return text;
}

}  // namespace glparity::ranges
