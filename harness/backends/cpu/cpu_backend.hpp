#pragma once

#include <memory>

#include "harness/exec/options.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::cpu {

/// The backend `cpu`. It also runs modules that were compiled for any other target, as their yardstick.
std::unique_ptr<runtime::Executor> make_cpu_backend(const exec::CpuOptions& options = {});

/// Whether it came from `make_cpu_backend`, with the usual order of operands and invocations. A name does not tell.
bool is_yardstick(const runtime::Executor& backend);

}  // namespace glparity::cpu
