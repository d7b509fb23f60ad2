#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "harness/analysis/ranges/ranges.hpp"
#include "harness/runtime/executor.hpp"
#include "tools/validate/expression_tree.hpp"

namespace glparity::validate {

/// A value outside its allowed range.
struct Escape {
  std::size_t result = 0;
  std::uint32_t lane = 0;
  numeric::Number value;
  ranges::Allowed allowed;
};

/// Runs the plan of a TreeKernel, and gives the first escape.
std::optional<Escape> find_escape(const model::Plan& plan, const ranges::AllowedRanges& ranges,
                                  runtime::Executor& backend);

struct SmallestCase {
  TreeKernel kernel;
  Escape escape;

  /// The statements, the inputs, and the value beside its range.
  [[nodiscard]] std::string text() const;
};

/// The smallest kernel that `shrink` finds in which some value still escapes.
SmallestCase shrink_escape(const TreeKernel& kernel, const Escape& escape, const shader::Target& target,
                           runtime::Executor& backend);

/// Drops results and operations for as long as the kernel still `fails`.
TreeKernel shrink(const TreeKernel& kernel, const shader::Target& target,
                  const std::function<bool(const TreeKernel&)>& fails);

}  // namespace glparity::validate
