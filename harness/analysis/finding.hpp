#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace glparity::analysis {

enum class FindingKind : std::uint8_t {
  race,
  out_of_bounds,
  uninitialized,
  barrier_divergence,
  domain,
  integer,
  conversion,
  mediump_range,
  unstable,
  order_dependent,
  subgroup_size,
  portability,
};

/// As users spell it: "out-of-bounds".
std::string_view name_of(FindingKind kind);
/// Whether every finding of this kind is a warning.
bool only_warns(FindingKind kind);
std::optional<FindingKind> find_finding_kind(std::string_view name);

/// Something undefined or suspect that a kernel does. Repeats at one place are one finding.
struct Finding {
  FindingKind kind = FindingKind::race;
  bool warning = false;  ///< otherwise it fails the case
  std::string file;
  int line = 0;
  std::string line_text;
  std::string builtin;                        ///< the builtin or operator involved, if any
  std::string message;                        ///< with the operands, the invocation, and for a race both sides
  std::array<std::uint32_t, 3> invocation{};  ///< gl_GlobalInvocationID of the first occurrence
  std::uint64_t count = 1;
};

}  // namespace glparity::analysis
