#pragma once

#include <cstdint>

#include "harness/ir/code_builder.hpp"

namespace glparity::ir {

/// Writes the subgroup functions with two instructions, `ballot` and `shuffle`. A subgroup is a run of consecutive
/// gl_LocalInvocationIndex, at most 64, so a set of its invocations is one uint64_t.
class Subgroup {
 public:
  enum class Scan : std::uint8_t { reduce, inclusive, exclusive };

  Subgroup(CodeBuilder& builder, std::uint32_t size);

  [[nodiscard]] references::Term size() const { return builder_.word(size_); }
  [[nodiscard]] references::Term id() const;
  [[nodiscard]] references::Term count() const;
  [[nodiscard]] references::Term lane() const;
  /// The invocations whose number has this relation to the caller's.
  [[nodiscard]] references::Term mask(Relation relation) const;

  void barrier() const { builder_.subgroup_barrier(); }
  [[nodiscard]] references::Term ballot(references::Term condition) const;
  [[nodiscard]] references::Term first_active() const;
  [[nodiscard]] references::Term any(references::Term condition) const { return differs(ballot(condition), 0); }
  [[nodiscard]] references::Term all(references::Term condition) const { return !any(!condition); }
  [[nodiscard]] references::Term all_equal(const references::Terms& value) const;
  /// Undefined if invocation `from` is not active.
  [[nodiscard]] references::Terms shuffle(references::Terms value, references::Term from) const;
  /// Combines the active invocations, in clusters of `cluster`.
  [[nodiscard]] references::Terms combine(references::Terms value, references::Op op, Scan scan, std::uint32_t cluster,
                                          numeric::Precision of_values) const;

  /// A set as GL_KHR_shader_subgroup's uvec4, and back; bits beyond the subgroup are dropped.
  [[nodiscard]] references::Terms to_words(references::Term set) const;
  [[nodiscard]] references::Term from_words(const references::Terms& words) const;
  [[nodiscard]] static references::Term contains(references::Term set, references::Term lane);

 private:
  [[nodiscard]] references::Term everyone() const;

  CodeBuilder& builder_;
  std::uint32_t size_;
};

}  // namespace glparity::ir
