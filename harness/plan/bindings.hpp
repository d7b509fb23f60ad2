#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "harness/data/scope.hpp"
#include "harness/front/glsl/kernel_source.hpp"

namespace glparity::plan {

/// Where the uniforms of a dispatch get their values.
enum class UniformSource : std::uint8_t {
  case_file,     ///< its `set`, which must give all that the kernel uses
  command_line,  ///< likewise, from `--set`
  gl_state,      ///< as in GL: they start at zero or their initializer, and last from dispatch to dispatch
};

/// A dispatch with its kernel compiled, and a buffer of the case chosen for each resource.
struct BoundDispatch {
  struct Choice {
    std::optional<std::size_t> buffer;  ///< unset for an unused resource, and for uniforms that `set` fills
    std::optional<shader::SamplerState> sampler;
    bool is_alias = false;  ///< it has the buffer of another block with the same `binding`
    model::BoundPart part;
  };

  std::shared_ptr<const shader::Module> module;
  std::vector<Choice> choices;
  model::Value::Table set;            ///< the dispatch's, without the units of images and samplers
  std::vector<BoundDispatch> vertex;  ///< the one that feeds a fragment shader, if any

  /// Those of both stages.
  [[nodiscard]] std::vector<Choice*> all_choices();
};

/// Compiles and binds each dispatch among the steps of a case, in order.
std::vector<BoundDispatch> bind_dispatches(const model::Script& script, UniformSource uniforms,
                                           const shader::Target& target, const data::Scope& scope);

/// The uniforms among `fields` that go to one stage of a draw: those that it has, and to the fragment shader also those
/// that neither has, so that it reports them.
model::Value::Table uniforms_for(const model::Value::Table& fields, const BoundDispatch& stage,
                                 const BoundDispatch* other, const data::Scope& scope);

/// The defines whose value names a parameter get its value.
glsl::KernelSource with_parameters(glsl::KernelSource source, const data::Scope& scope, int line);

glsl::KernelSource with_constants(glsl::KernelSource source, const model::Value::Table& constants,
                                  const data::Scope& scope);

}  // namespace glparity::plan
