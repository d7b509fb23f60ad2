#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "harness/cases/scope.hpp"

namespace glparity {

/// A dispatch with its kernel compiled, and a buffer of the case chosen for each resource.
struct BoundDispatch {
  struct Choice {
    std::optional<std::size_t> buffer;  ///< unset for an unused resource, and for uniforms that `set` fills
    std::optional<SamplerState> sampler;
  };

  std::shared_ptr<const Module> module;
  std::vector<Choice> choices;
  Value::Table set;  ///< the dispatch's, without the units of images and samplers
};

/// Compiles and binds each dispatch among the steps of a case, in order.
std::vector<BoundDispatch> bind_dispatches(const Case& test, const Target& target, const Scope& scope);

/// The defines whose value names a parameter get its value.
KernelSource with_parameters(KernelSource source, const Scope& scope, int line);

}  // namespace glparity
