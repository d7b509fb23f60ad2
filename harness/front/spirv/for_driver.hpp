#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "harness/front/spirv/tools.hpp"

namespace glparity::spirv {

/// One binding of set 0.
struct Descriptor {
  enum class Kind : std::uint8_t { resource, texture, sampler };  ///< the last two are separate

  Kind kind = Kind::resource;
  std::uint32_t binding = 0;
  std::uint32_t count = 1;
  /// One for each element. For a sampler: the textures that it meets, which must agree on its state.
  std::vector<std::size_t> resources;
};

/// Where the caller wants things.
struct Wiring {
  std::uint32_t first_binding = 0;
  std::map<std::size_t, std::uint32_t> locations;  ///< by resource: of inputs and outputs
  /// The outputs that transform feedback captures, one after the other, into one buffer.
  std::vector<std::size_t> captured;
  bool draws_points = false;  ///< so that the vertex shader must write a size

  friend auto operator<=>(const Wiring&, const Wiring&) = default;
};

/// The module that was analysed, as a Vulkan driver gets it. What it computes is the same, but each variable has a
/// binding of its own in set 0, and the locations are those of the wiring.
struct DriverModule {
  Words words;
  std::string entry;
  std::vector<Descriptor> descriptors;
  std::optional<std::size_t> push_constants;  ///< the resource
  std::vector<spv::Capability> capabilities;
  std::vector<std::string> extensions;
  bool sets_local_size_by_id = false;
  bool initializes_shared = false;
  bool needs_scalar_layout = false;
  bool has_float_atomics = false;

  /// Of the first Vulkan that takes its version of SPIR-V.
  [[nodiscard]] std::uint32_t minor_version() const {
    return std::to_array<std::uint32_t>({0, 1, 1, 1, 2, 2, 3}).at((words[1] >> 8) & 0xff);
  }
};

/// The module must be for Vulkan. Throws Unsupported.
DriverModule for_driver(const shader::Module& module, const Wiring& wiring);
/// Its words when it stands alone, whether or not they are valid.
Words words_for_driver(const shader::Module& module);

/// How many locations an input or output of that type takes.
std::uint32_t locations_of(const shader::Type& type);

}  // namespace glparity::spirv
