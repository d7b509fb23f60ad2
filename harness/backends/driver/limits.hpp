#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

#include "harness/base/errors.hpp"

namespace glparity::driver {

/// Throws Unsupported, naming the limit, if `needed` is more than it.
inline void require_within(std::uint64_t needed, std::string_view what, std::uint64_t limit,
                           std::string_view limit_name) {
  if (needed > limit) throw Unsupported(fmt::format("needs {} {}, but {} is {}", needed, what, limit_name, limit));
}

}  // namespace glparity::driver
