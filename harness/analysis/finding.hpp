#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  forward_progress,
  portability,
  nan,
  weak_check,
  suspect_reference,
  fragile,
  derivative,
};

/// As users spell it: "out-of-bounds".
std::string_view name_of(FindingKind kind);
/// Whether every finding of this kind is a warning.
bool only_warns(FindingKind kind);
/// Whether it says that an operation has no defined result for its operands.
bool is_about_operands(FindingKind kind);
std::vector<std::string> finding_kind_names();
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
  std::array<std::uint32_t, 3> invocation{};  ///< gl_GlobalInvocationID, or the pixel, of the first occurrence
  std::uint64_t count = 1;
  bool depends_on_operand_order = false;  ///< a `portability` warning of which drivers do give different values
};

/// "blur.comp:14: race on shared ...".
std::string headline(const Finding& finding);

/// The inputs of a function case or a sweep: one for each invocation.
struct Samples {
  /// Those inside the bounds that the user gave. On the others, undefined operations are no finding.
  std::vector<bool> meant;
  std::vector<bool> subnormal;  ///< those with an argument that a driver may take for 0
  bool all_bounded = false;     ///< every input has such bounds, and none asks for samples outside them
  std::function<std::string(std::uint64_t sample)> describe;  ///< "x = 1.5 (0x3fc00000), v = (1, 2)"
};

}  // namespace glparity::analysis
