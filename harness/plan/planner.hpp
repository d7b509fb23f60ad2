#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/plan.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/shader/target.hpp"

namespace glparity::plan {

/// The initial memories in the plans of one case, for as long as anything else holds them.
class KeptMemories {
 public:
  /// That of an earlier plan if the buffer and the limits are the same, and so the contents are. Else what `make`
  /// gives.
  std::shared_ptr<runtime::Memory> get(const model::View& buffer, const shader::Limits& limits,
                                       const std::function<std::shared_ptr<runtime::Memory>()>& make);

 private:
  struct Entry {
    model::View buffer;
    shader::Limits limits;
    std::weak_ptr<runtime::Memory> memory;
  };

  std::vector<Entry> entries_;
};

/// Compiles the case's kernels for `target`, and makes its buffers, steps and checks. The same case gives the same
/// data for every target, unless its sizes depend on the limits.
///
/// Throws InputError if the case does not fit its kernels, Unsupported if the target lacks what it needs, and
/// CompileError.
model::Plan make_plan(const model::Case& test, const shader::Target& target, KeptMemories* kept = nullptr);

/// The same for a script that the harness has made. `test` gives only the file, the parameters and the seed.
model::Plan plan_script(const model::Case& test, const model::Script& script, UniformSource uniforms,
                        const shader::Target& target);

}  // namespace glparity::plan
