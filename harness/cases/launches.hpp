#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "harness/cases/bindings.hpp"
#include "harness/cases/buffers.hpp"
#include "harness/cases/uniforms.hpp"

namespace glparity {

/// Turns the dispatches of a case into launches of a job: one for each run, with its uniforms and its size.
class Launcher {
 public:
  Launcher(const Case& test, const Buffers& buffers, Scope& scope, Job& job)
      : test_(test), buffers_(buffers), scope_(scope), job_(job) {}

  void add(const Dispatch& dispatch, BoundDispatch bound);

 private:
  void add_run(const Dispatch& dispatch, const BoundDispatch& bound, const Value::Table& entry);
  [[nodiscard]] Binding buffer_binding(const Resource& resource, const BoundDispatch::Choice& choice, int line) const;
  std::size_t uniform_memory(const Resource& resource, const std::vector<std::byte>& bytes, int line);
  void set_size(const Dispatch& dispatch, Launch& launch) const;
  void refuse_missing(const std::vector<const Member*>& missing, int line) const;

  const Case& test_;
  const Buffers& buffers_;
  Scope& scope_;
  Job& job_;
  std::map<const Module*, Uniforms> lasting_uniforms_;
  std::map<const Resource*, std::size_t> last_uniform_memory_;
  std::uint64_t uniform_bytes_ = 0;
};

}  // namespace glparity
