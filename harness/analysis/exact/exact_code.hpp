#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "harness/ir/code.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::exact {

/// One invocation of an expression kernel, without the code that finds its element.
struct ExactCode {
  /// A scalar in the first element of a resource.
  struct Port {
    std::size_t resource = 0;
    std::uint64_t offset = 0;
    numeric::Scalar type = numeric::Scalar::f32;
    std::uint64_t stride = 0;
    std::optional<std::uint32_t> space;  ///< unset if the code never touches it
  };

  /// See ExactFunction.
  ExactCode(const runtime::Job& job, std::span<const std::size_t> arrays);

  /// See ExactFunction.
  [[nodiscard]] std::optional<references::Op> sole_operation() const;

  ir::Code code;
  std::vector<std::uint64_t> space_sizes;  ///< in bytes; 0 for a space that one invocation does not have to itself
  std::vector<std::vector<std::byte>>
      constants;  ///< by space: the bytes of a table, or of a resource that is only read
  std::vector<Port> arguments;
  std::vector<Port> results;
};

}  // namespace glparity::exact
