#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "harness/shader/module.hpp"

namespace glparity::read {

/// What a kernel does with a scalar of a block, beside one axis of `gl_GlobalInvocationID`.
struct Role {
  enum class Kind : std::uint8_t {
    bound,   ///< `id.x < n`
    factor,  ///< `id.y * n`
  };

  Kind kind = Kind::bound;
  std::uint32_t axis = 0;
};

struct Roles {
  /// By resource and byte offset. A scalar that is both is a bound.
  std::map<std::pair<std::size_t, std::uint64_t>, Role> scalars;
  std::set<std::size_t> loop_bounds;  ///< the resources with an array on which the end of a loop may depend
};

/// None if `cpu` cannot run the kernel.
Roles find_roles(const shader::Module& module);

}  // namespace glparity::read
