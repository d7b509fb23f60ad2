#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace glparity::shader {

/// A version of the shading language: {true, 310} is `#version 310 es`.
struct Language {
  bool es = false;
  int version = 460;

  /// "310 es", "450" or "100".
  [[nodiscard]] std::string name() const { return std::to_string(version) + (es && version > 100 ? " es" : ""); }
  friend bool operator==(const Language&, const Language&) = default;
};

enum class Stage : std::uint8_t { compute, vertex, fragment };

/// By Stage.
inline constexpr std::array<std::string_view, 3> stage_names{"compute", "vertex", "fragment"};

/// The compute limits of a backend. The defaults are those of `cpu`.
struct Limits {
  std::array<std::uint32_t, 3> group_count{2147483647, 65535, 65535};
  std::array<std::uint32_t, 3> group_size{2048, 2048, 2048};
  std::uint32_t group_invocations = 2048;
  std::uint32_t shared_bytes = 65536;
  std::uint64_t storage_block_bytes = 2147483647;
  std::uint64_t uniform_block_bytes = 2147483647;
  std::uint32_t subgroup_size = 32;  ///< 0 where there are no subgroups
  /// The driver may choose another size for each kernel, so `subgroup_size` is only an example.
  bool subgroup_size_varies = false;

  friend bool operator==(const Limits&, const Limits&) = default;
};

/// What a kernel is compiled for.
struct Target {
  /// The version that a kernel without `#version` gets, and on a GL profile the highest one accepted.
  Language language;
  /// The driver's extensions. Unset for `cpu`, which accepts every version, ES or desktop, and every extension that
  /// it can run.
  std::optional<std::set<std::string, std::less<>>> extensions;
  Limits limits;
  /// The backend is Vulkan. It has no `extensions`, as the front end compiles for it; GL-style kernels get Vulkan's
  /// rules.
  bool vulkan = false;
};

/// How the operands of a binary operator are evaluated where one changes what the other uses. GLSL leaves that open.
enum class OperandOrder : std::uint8_t {
  as_written,
  reads_last,  ///< an operand without side effects comes after one with them, as in Mesa
  reversed,
};

}  // namespace glparity::shader
