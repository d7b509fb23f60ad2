#pragma once

#include <memory>
#include <string_view>

#include "harness/runner/trial.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity {

inline constexpr std::string_view twin_backend_name = "twin";

/// Runs the twin of each launch that has one, and the other steps on `cpu`. A job without a twin is Unsupported.
std::unique_ptr<Executor> make_twin_backend();

inline Trial::Role role_of(const Executor& backend) {
  return backend.info().name == twin_backend_name ? Trial::Role::twin : Trial::Role::backend;
}

}  // namespace glparity
