#include "harness/api/verdicts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

#include "harness/api/state.hpp"
#include "harness/judge/compare.hpp"
#include "harness/judge/sides.hpp"
#include "harness/judge/view_scalars.hpp"
#include "harness/report/summary.hpp"
#include "harness/report/text.hpp"

namespace glparity::inline v1 {

using api::bounds_of;
using api::require_described;
using api::scalars_of;
using api::tolerance_of;
using api::type_of;
using judge::ViewSite;
using model::Result;
using model::Status;
using numeric::Number;
using run::Outcome;
using runtime::Memory;

struct Bounds::State {
  model::Plan plan;  ///< with one check, of the buffer
  std::shared_ptr<judge::Analysis> analysis;
  std::vector<ViewSite> sites;

  /// The ranges follow only one order of the invocations.
  [[nodiscard]] bool depends_on_order(const ViewSite& site) const {
    const findings::Inspection* const inspection = analysis->inspection();
    return inspection != nullptr && inspection->order.marks.contains(plan.checks.front().view.memory, site.offset);
  }
};

namespace {

static_assert(static_cast<int>(RunResult::Status::timeout) == static_cast<int>(Status::timeout));
static_assert(static_cast<int>(RunResult::Cause::unknown) == static_cast<int>(model::Cause::unknown));
static_assert(static_cast<int>(RunResult::Difference::different) == static_cast<int>(model::Difference::different));

bool is_unwritten(Number value) {
  const std::uint64_t word = Memory::unwritten_word;
  return value.bits == (numeric::size_of(value.type) == 4 ? word : word << 32 | word);
}

std::string spelled(Number value) { return fmt::format("{} ({})", value.decimal(), value.hex()); }

const Outcome& outcome_with_buffers(const RunResult& result) {
  if (result.state->buffers && result.state->outcome.analysis) return result.state->outcome;
  throw InputError("this result has no buffers, as no pipeline ran:\n" + result.text);
}

}  // namespace

std::optional<std::string> find_mismatch(const Data& actual, const Data& expected, const Within& tolerance) {
  require_described(type_of(actual.type), "a comparison");
  const std::vector<Number> values = scalars_of(actual);
  const std::vector<Number> wanted = scalars_of(expected);
  if (values.size() != wanted.size()) return fmt::format("it has {} values, not {}", values.size(), wanted.size());
  const model::Tolerance bounds = tolerance_of(tolerance);
  const auto is_missing = [&](std::size_t i) { return is_unwritten(values[i]) && values[i] != wanted[i]; };
  judge::WorstSites worst;
  std::size_t next = 0;
  shader::for_each_scalar(type_of(actual.type), 0, 0, [&](const shader::Type& scalar, std::uint64_t offset) {
    const std::size_t i = next++;
    if (!is_missing(i) && judge::meets(bounds, values[i], wanted[i])) return;
    worst.add({.index = i, .offset = offset, .type = scalar.scalar}, judge::deviation(values[i], wanted[i]).ulp);
  });
  if (worst.count() == 0) return std::nullopt;

  std::string text = fmt::format("{} of {} values differ; the worst:", worst.count(), values.size());
  for (const ViewSite& site : worst.sites()) {
    const std::size_t i = site.index;
    text += fmt::format("\n  value{}: {}, expected {}", shader::path_at(type_of(actual.type), site.offset),
                        is_missing(i) ? "not written" : spelled(values[i]), spelled(wanted[i]));
    if (!is_missing(i)) text += ": " + judge::describe_error(values[i], wanted[i]);
  }
  return text;
}

std::size_t Bounds::size() const { return state_->sites.size(); }

Bounds::Range Bounds::operator[](std::size_t scalar) const {
  if (!state_->analysis->has_ranges()) throw Unsupported(state_->analysis->obstacle());
  const ViewSite& site = state_->sites.at(scalar);
  ranges::Allowed allowed =
      state_->analysis->allowed({state_->plan.checks.front().view.memory, site.offset, site.type});
  allowed.anything = allowed.anything || state_->depends_on_order(site);
  if (allowed.anything) return {-HUGE_VAL, HUGE_VAL, allowed.text()};
  return {allowed.low.to_double(), allowed.high.to_double(), allowed.text()};
}

std::optional<std::string> Bounds::find_mismatch(const Data& actual) const {
  runtime::Job finished = state_->plan.job;
  std::shared_ptr<Memory>& memory = finished.memories[state_->plan.checks.front().view.memory];
  if (actual.bytes.size() != memory->size())
    return fmt::format("it has {} bytes, not {}", actual.bytes.size(), memory->size());
  const auto is_open = [this](const ViewSite& site) { return state_->depends_on_order(site); };
  const auto open = static_cast<std::size_t>(std::ranges::count_if(state_->sites, is_open));
  // Without outcomes a finding fails the kernel.
  if (open > 0 && (2 * open > size() || state_->analysis->inspection()->order.outcomes.empty()))
    return fmt::format("{} of its values depend on the order of invocations, so no range holds them", open);
  memory = std::make_shared<Memory>(actual.bytes);
  const Result result =
      judge::judge(state_->plan, finished, *state_->analysis, {.checks_only = true, .driver = "the test"}).result;
  if (!result.went_wrong()) return std::nullopt;
  return fmt::format("{}\n{}", name_of(result.status), report::details(result));
}

const std::byte* RunResult::bytes(const AnyBuffer& buffer) const {
  const Outcome& outcome = outcome_with_buffers(*this);
  if (!outcome.finished)
    throw InputError("this result has no values, as the pipeline did not run to its end:\n" + text);
  return outcome.finished->memories[state->buffers->index_of(buffer)]->read().data();
}

Bounds RunResult::allowed(const AnyBuffer& buffer) const {
  const Outcome& outcome = outcome_with_buffers(*this);
  return bounds_of(*outcome.plan, state->buffers->index_of(buffer), outcome.analysis);
}

std::ostream& operator<<(std::ostream& out, const RunResult& result) { return out << result.text; }

int exit_code(const std::vector<RunResult>& results) {
  if (std::ranges::all_of(results, &RunResult::skipped)) return report::exit_skipped;
  const auto is_fine = [](const RunResult& result) { return result.passed() || result.skipped(); };
  return std::ranges::all_of(results, is_fine) ? report::exit_passed : report::exit_failed;
}

}  // namespace glparity::inline v1

namespace glparity::api {

using judge::ViewSite;
using model::Result;
using model::Status;

model::Tolerance tolerance_of(const Within& within) {
  for (const std::optional<double>& bound : {within.ulp, within.abs, within.rel}) {
    if (bound && !(*bound >= 0 && std::isfinite(*bound))) throw InputError("a tolerance is finite, and 0 or more");
  }
  return {within.exact, within.ulp, within.abs, within.rel};
}

Bounds bounds_of(model::Plan plan, std::size_t memory, std::shared_ptr<judge::Analysis> analysis) {
  plan.checks = {{.view = plan.buffers[memory]}};
  std::vector<ViewSite> sites;
  judge::ViewScalars(plan.checks.front().view).for_each([&](const ViewSite& site) { sites.push_back(site); });
  return Bounds(std::make_shared<Bounds::State>(Bounds::State{std::move(plan), std::move(analysis), std::move(sites)}));
}

RunResult publish(RunResult::State state) {
  const Result& result = state.outcome.result;
  RunResult published{.backend = result.backend,
                      .device = result.device,
                      .status = static_cast<RunResult::Status>(result.status),
                      .message = result.message,
                      .judged = result.judged,
                      .unjudged = result.unjudged,
                      .text = report::to_text(result),
                      .sampled = result.sampled};
  if (result.cause) published.cause = static_cast<RunResult::Cause>(*result.cause);
  if (result.difference) published.difference = static_cast<RunResult::Difference>(*result.difference);
  for (const analysis::Finding& finding : result.findings) {
    published.findings.push_back(
        {std::string(name_of(finding.kind)), finding.warning, finding.file, finding.line, finding.message});
  }
  published.state = std::make_shared<RunResult::State>(std::move(state));
  return published;
}

RunResult publish(const std::string& backend, Status status, const std::string& message) {
  Result result{.case_name = "test", .backend = backend, .status = status, .message = message};
  if (status == Status::fail) result.cause = model::Cause::unknown;
  return publish({.outcome = {.result = std::move(result)}});
}

}  // namespace glparity::api
