#pragma once

#include <cstdint>

#include "harness/glsl/code_builder.hpp"

namespace glparity {

/// Writes the subgroup functions with two instructions, `ballot` and `shuffle`. A subgroup is a run of consecutive
/// gl_LocalInvocationIndex, at most 64, so a set of its invocations is one uint64_t.
class Subgroup {
 public:
  enum class Scan : std::uint8_t { reduce, inclusive, exclusive };

  Subgroup(CodeBuilder& builder, std::uint32_t size);

  [[nodiscard]] Term size() const { return builder_.word(size_); }
  [[nodiscard]] Term id() const;
  [[nodiscard]] Term count() const;
  [[nodiscard]] Term lane() const;
  /// The invocations whose number has this relation to the caller's.
  [[nodiscard]] Term mask(Relation relation) const;

  void barrier() const { builder_.emit({.kind = Instruction::Kind::subgroup_barrier}, {}); }
  [[nodiscard]] Term ballot(Term condition) const;
  [[nodiscard]] Term first_active() const;
  [[nodiscard]] Term any(Term condition) const { return differs(ballot(condition), 0); }
  [[nodiscard]] Term all(Term condition) const { return !any(!condition); }
  [[nodiscard]] Term all_equal(const Terms& value) const;
  /// Undefined if invocation `from` is not active.
  [[nodiscard]] Terms shuffle(Terms value, Term from) const;
  /// Combines the active invocations, in clusters of `cluster`.
  [[nodiscard]] Terms combine(Terms value, Op op, Scan scan, std::uint32_t cluster, Precision of_values) const;

  /// A set as GL_KHR_shader_subgroup's uvec4, and back; bits beyond the subgroup are dropped.
  [[nodiscard]] Terms to_words(Term set) const;
  [[nodiscard]] Term from_words(const Terms& words) const;
  [[nodiscard]] static Term contains(Term set, Term lane);

 private:
  [[nodiscard]] Term everyone() const;

  CodeBuilder& builder_;
  std::uint32_t size_;
};

}  // namespace glparity
