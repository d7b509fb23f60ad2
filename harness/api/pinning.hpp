#pragma once

#include <memory>

#include "harness/runtime/executor.hpp"

namespace glparity::api {

/// `backend`, but with `cpu` running the launches that are pinned to it.
std::unique_ptr<runtime::Executor> with_pinning(std::unique_ptr<runtime::Executor> backend);

}  // namespace glparity::api
