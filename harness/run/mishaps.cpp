#include "harness/run/mishaps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"

namespace glparity::run {

using judge::Symptom;

namespace {

void complain_of_compiling(const shader::CompileError& error, runtime::Executor& backend, model::Expect expect,
                           judge::Facts& facts) {
  const bool by_glslang = error.compiler == shader::CompileError::Compiler::glslang;
  const std::optional<std::string> driver_log = by_glslang ? backend.compile_log(*error.source) : error.what();
  if (expect == model::Expect::link_error && error.linking && driver_log) return;
  if (!by_glslang) {
    facts.complain(Symptom::disputed,
                   fmt::format("glslang accepts the kernel, but the driver does not:\n{}", error.what()));
  } else if (!driver_log) {
    facts.complain(Symptom::disputed,
                   fmt::format("the driver accepts the kernel, but glslang does not:\n{}", error.what()));
  } else {
    facts.complain(Symptom::refused, fmt::format("the kernel does not compile as GLSL {}:\n{}",
                                                 error.source->language.name(), error.what()));
    facts.result.log = *driver_log;
  }
}

}  // namespace

std::shared_ptr<const shader::PreparedSource> catch_mishaps(const std::function<void()>& work,
                                                            runtime::Executor& backend, model::Expect expect,
                                                            judge::Facts& facts) {
  try {
    work();
  } catch (const shader::CompileError& error) {
    complain_of_compiling(error, backend, expect, facts);
    return error.source;
  } catch (const LimitExceeded& error) {
    facts.complain(Symptom::limit, error.what());
  } catch (const DriverError& error) {
    facts.complain(Symptom::crash, error.what());
  }
  return nullptr;
}

void note_limits(model::Result& result, const runtime::Job& job, const shader::Limits& limits) {
  const auto cooperates = [](const runtime::Step& step) {
    const auto* const launch = std::get_if<runtime::Launch>(&step);
    return launch != nullptr && (launch->module->shared_bytes > 0 || launch->module->uses_subgroups);
  };
  if (!result.cause || result.cause == model::Cause::kernel || std::ranges::none_of(job.steps, cooperates)) return;
  result.message +=
      fmt::format("\nlimits: {} groups of up to {} invocations, {} bytes of shared memory, subgroup size {}",
                  limits.group_count[0], limits.group_invocations, limits.shared_bytes,
                  limits.subgroup_size == 0 ? "none" : std::to_string(limits.subgroup_size));
}

}  // namespace glparity::run
