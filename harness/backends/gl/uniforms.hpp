#pragma once

#include <epoxy/gl.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/shader/type.hpp"

namespace glparity::gl {

/// The loose uniforms that a driver kept, and where each one lies in their structure on the host.
class LooseUniforms {
 public:
  /// `structure` must outlive this.
  LooseUniforms(GLuint program, const shader::Type& structure);

  /// Sets them all, in the program that is in use.
  void set(std::span<const std::byte> host) const;

 private:
  struct Slot {
    GLint location;
    const shader::Type* type;  ///< a scalar, vector or matrix, or an array of one
    std::uint64_t offset;
  };

  void find(GLuint program, const shader::Type& type, const std::string& name, std::uint64_t offset);

  std::vector<Slot> slots_;
};

}  // namespace glparity::gl
