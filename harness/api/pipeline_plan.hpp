#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "glparity/kernel.hpp"
#include "harness/model/plan.hpp"
#include "harness/shader/target.hpp"

namespace glparity::api {

/// The buffers of a pipeline in the order of their first use, which is that of a plan's first memories.
class PipelineBuffers {
 public:
  explicit PipelineBuffers(const Pipeline& pipeline);

  /// Throws InputError if no stage binds it.
  [[nodiscard]] std::size_t index_of(const AnyBuffer& buffer) const;
  /// Their own memories.
  [[nodiscard]] std::vector<std::shared_ptr<runtime::Memory>> memories() const;
  /// Copies of them as they are now. One that nothing has written yet is still an output.
  [[nodiscard]] std::vector<std::shared_ptr<runtime::Memory>> snapshot() const;

 private:
  void add(const AnyBuffer& buffer);

  std::vector<std::shared_ptr<AnyBuffer::State>> buffers_;
};

/// Compiles and binds the stages for `target`, on `memories`, which stand for `buffers`. `Plan::buffers` has a view of
/// each, in their order. Throws as `make_plan` does.
model::Plan plan_pipeline(const Pipeline& pipeline, const PipelineBuffers& buffers,
                          std::vector<std::shared_ptr<runtime::Memory>> memories, const shader::Target& target);

}  // namespace glparity::api
