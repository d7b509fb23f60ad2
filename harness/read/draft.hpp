#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/shader/module.hpp"

namespace glparity::read {

/// A guess at the buffers that a kernel wants, from its reflection alone: for a bare kernel, and for `glparity new`.
struct Draft {
  struct Buffer {
    enum class Start : std::uint8_t { random, zero, empty };

    std::string name;  ///< binds by itself
    const shader::Resource* resource;
    Start start;
    std::vector<std::uint64_t> image_size;
  };

  /// The invocations are spread over the axes that the local size or an image uses, in whole work groups.
  Draft(const shader::Module& module, std::uint64_t invocations);

  std::vector<std::uint64_t> extent;  ///< invocations on one to three axes
  std::uint64_t length = 1;           ///< invocations in all
  std::vector<Buffer> buffers;
};

inline constexpr std::uint64_t default_invocations = 1024;

}  // namespace glparity::read
