#pragma once

#include <memory>
#include <string_view>

#include "harness/run/trial.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::twin {

inline constexpr std::string_view twin_backend_name = "twin";

/// Runs the twin of each launch that has one, and the other steps on `cpu`. A job without a twin is Unsupported.
std::unique_ptr<runtime::Executor> make_twin_backend();

inline run::Trial::Role role_of(const runtime::Executor& backend) {
  return backend.info().name == twin_backend_name ? run::Trial::Role::twin : run::Trial::Role::backend;
}

}  // namespace glparity::twin
