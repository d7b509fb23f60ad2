#pragma once

// A kernel that finds out whether a driver ends long loops in silence, as llvmpipe and lavapipe do.

#include <cstdint>
#include <string_view>

namespace glparity::driver {

inline constexpr std::uint32_t probe_turns = 1U << 17;

/// Statements over two uints of a buffer. `turns` starts as `probe_turns`, and ends as those that were made. The loop
/// depends on its input and has no closed form, so a compiler has to run it.
inline constexpr std::string_view probe_loop = R"(
  uint done = 0u;
  uint mixed = hash;
  for (uint wanted = turns; done < wanted; ++done) mixed = (mixed ^ (mixed >> 15)) * 747796405u + done;
  turns = done;
  hash = mixed;
)";

}  // namespace glparity::driver
