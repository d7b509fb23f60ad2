#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "harness/analysis/simulated/errors.hpp"
#include "harness/analysis/simulated/scope.hpp"
#include "harness/exec/dispatch.hpp"

namespace glparity::simulated {

/// What a driver does differently in one operation.
struct Effect {
  enum class Kind : std::uint8_t {
    none,
    replaces,    ///< the kernel computes the result
    follows,     ///< it changes the plain result
    atomic_sum,  ///< of floats
  };
  Kind kind = Kind::none;
  ErrorKernel kernel = nullptr;
  Errors errors;
};

/// A kernel as one simulated driver runs it.
struct DriverProgram {
  std::shared_ptr<const exec::Program> program;
  std::vector<std::vector<Effect>> effects;  ///< by block and operation
  std::shared_ptr<const shader::Module> module;
  std::vector<Use> uses;
};

/// `plain` is the launch as `cpu` runs it. Recent programs are cached.
std::shared_ptr<const DriverProgram> program_on(const Driver& driver, const exec::CpuDispatch& plain,
                                                const exec::CpuOptions& options);

}  // namespace glparity::simulated
