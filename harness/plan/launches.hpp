#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "harness/data/uniforms.hpp"
#include "harness/plan/bindings.hpp"
#include "harness/plan/buffers.hpp"

namespace glparity::plan {

/// Turns the dispatches of a case into launches of a job: one for each run, with its uniforms and its size.
class Launcher {
 public:
  Launcher(const model::Script& script, UniformSource source, const Buffers& buffers, data::Scope& scope,
           runtime::Job& job)
      : script_(script), source_(source), buffers_(buffers), scope_(scope), job_(job) {}

  void add(const model::Dispatch& dispatch, BoundDispatch bound);
  /// `bound` are its dispatches.
  void add(const model::Sequence& sequence, std::span<const BoundDispatch> bound);

 private:
  void add_run(const model::Dispatch& dispatch, const BoundDispatch& bound, const model::Value::Table& entry);
  /// With its buffers and uniforms, but without its size and what passes between stages.
  runtime::Launch launch_of(const model::Dispatch& dispatch, const BoundDispatch& bound,
                            const model::Value::Table& entry);
  [[nodiscard]] std::optional<shader::ByteRange> range_of(const BoundDispatch::Choice& choice, int line) const;
  [[nodiscard]] runtime::Binding buffer_binding(const shader::Resource& resource, const BoundDispatch::Choice& choice,
                                                int line) const;
  std::size_t uniform_memory(const shader::Resource& resource, const data::Uniforms& uniforms, std::size_t index,
                             int line);
  void set_size(const model::Dispatch& dispatch, runtime::Launch& launch) const;
  void refuse_missing(const std::vector<shader::Member>& missing, int line) const;

  const model::Script& script_;
  UniformSource source_;
  const Buffers& buffers_;
  data::Scope& scope_;
  runtime::Job& job_;
  std::map<const shader::Module*, data::Uniforms> lasting_uniforms_;
  std::map<const shader::Resource*, std::size_t> last_uniform_memory_;
  std::uint64_t uniform_bytes_ = 0;
  model::Value::Table round_;  ///< inside a sequence: its counter
};

}  // namespace glparity::plan
