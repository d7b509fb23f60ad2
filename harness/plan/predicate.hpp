#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "harness/data/scope.hpp"
#include "harness/model/plan.hpp"
#include "harness/runtime/expression_kernel.hpp"

namespace glparity::plan {

/// The text of a `holds` as plain GLSL, in which its buffers, parameters and sums are declared or written out.
struct Predicate {
  struct Term {
    std::string written;
    std::string glsl;
  };

  runtime::Expression expression;                  ///< of the input `i`
  std::vector<model::Property::Operand> operands;  ///< without their blocks, which are declared in this order
  std::vector<Term> terms;                         ///< what it reads of the buffers, and its sums
  bool uses_index = false;
  std::set<std::uint64_t> indexed_lengths;  ///< of the arrays that it indexes with just `i`
};

/// `written` has the user's text and no inputs. Throws InputError, and CompileError for the terms of a sum.
Predicate translate_predicate(runtime::Expression written, const std::vector<model::View>& buffers,
                              const data::Scope& scope);

}  // namespace glparity::plan
