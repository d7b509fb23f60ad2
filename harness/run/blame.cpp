#include "harness/run/blame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/text.hpp"

namespace glparity::run {

using analysis::Finding;
using analysis::FindingKind;
using findings::Inspection;
using model::Cause;
using model::Result;

namespace {

bool has_finding(const std::vector<Finding>& findings, FindingKind kind) {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

}  // namespace

Result judge_compile_error(const shader::CompileError& error, runtime::Executor& backend, model::Expect expect) {
  const bool by_glslang = error.compiler == shader::CompileError::Compiler::glslang;
  const std::optional<std::string> driver_log = by_glslang ? backend.compile_log(*error.source) : error.what();
  const bool backend_refuses = driver_log.has_value();
  Result result;
  if (expect == model::Expect::link_error && error.linking && backend_refuses) return result;
  if (!by_glslang) {
    result.fail(Cause::unknown, fmt::format("glslang accepts the kernel, but the driver does not:\n{}", error.what()));
  } else if (!backend_refuses) {
    result.fail(Cause::unknown, fmt::format("the driver accepts the kernel, but glslang does not:\n{}", error.what()));
  } else {
    result.fail(Cause::kernel, fmt::format("the kernel does not compile as GLSL {}:\n{}", error.source->language.name(),
                                           error.what()));
    result.log = driver_log.value_or("");
  }
  return result;
}

void blame_findings(Result& result) {
  std::ranges::stable_sort(result.findings, {}, &Finding::warning);
  if (result.findings.empty() || result.findings.front().warning) return;
  result.fail(Cause::kernel, report::headline(result.findings.front()));
  result.advice.clear();  // it was about the values, which mean nothing until the finding is dealt with
}

void blame_stray_store(Result& result, const std::string& message, Analysis& analysis) {
  if (has_finding(result.findings, FindingKind::out_of_bounds)) {
    result.log = message;  // the case allows it
  } else if (const Inspection* const inspection = analysis.inspection(); inspection == nullptr) {
    result.fail(Cause::unknown, fmt::format("{}, and the analysis cannot say why: {}", message, analysis.obstacle()));
  } else if (has_finding(inspection->findings, FindingKind::out_of_bounds)) {
    result.fail(Cause::kernel, message);
  } else if (inspection->findings.empty()) {
    result.fail(Cause::driver, message + ", although every access of the kernel is in bounds");
  } else {
    result.fail(Cause::unknown, message + "; on cpu every access is in bounds, but see the findings");
  }
}

void doubt_driver(Result& result, Analysis& analysis) {
  const Inspection* const inspection = result.cause == Cause::driver ? analysis.inspection() : nullptr;
  if (inspection == nullptr) return;
  for (const Finding& finding : inspection->findings) {
    if (finding.warning && finding.kind != FindingKind::order_dependent) continue;
    result.fail(Cause::unknown, fmt::format("{}\nbut a run without --no-findings would report {}", result.message,
                                            report::headline(finding)));
    return;
  }
}

void blame_loop_budget(Result& result, const runtime::BackendInfo& backend, Analysis& analysis) {
  const Inspection* const inspection = analysis.inspection();
  if (analysis.hit_limit() && result.went_wrong()) result.fail(Cause::limit, analysis.obstacle());
  if (inspection == nullptr || inspection->loop_turns <= *backend.loop_budget) return;
  const std::string facts =
      fmt::format("an invocation makes {} turns in its loops, and {} silently ends them after a budget of {} in all",
                  inspection->loop_turns, backend.device, *backend.loop_budget);
  if (result.went_wrong()) {
    result.fail(Cause::limit, facts);
    result.advice = {"split the work over more invocations or dispatches"};
  } else {
    // Loops that the compiler unrolls do not count, so passing the budget on paper need not mean a wrong result.
    result.advice.push_back(facts + "; the values pass all the same");
  }
}

void note_limits(Result& result, const runtime::Job& job, const shader::Limits& limits) {
  const auto cooperates = [](const runtime::Step& step) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    return launch != nullptr && (launch->module->shared_bytes > 0 || launch->module->uses_subgroups);
  };
  if (result.status != model::Status::fail || result.cause == Cause::kernel ||
      std::ranges::none_of(job.steps, cooperates))
    return;
  result.message +=
      fmt::format("\nlimits: {} groups of up to {} invocations, {} bytes of shared memory, subgroup size {}",
                  limits.group_count[0], limits.group_invocations, limits.shared_bytes,
                  limits.subgroup_size == 0 ? "none" : std::to_string(limits.subgroup_size));
}

}  // namespace glparity::run
