#pragma once

#include <epoxy/gl.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "harness/shader/module.hpp"

namespace glparity::gl {

/// Where a driver keeps the scalars of a `shared` or `packed` block, which the host keeps at their std140 offsets.
class DriverLayout {
 public:
  /// `block` is the index of `resource` in the linked `program`.
  DriverLayout(GLuint program, GLuint block, const shader::Resource& resource);

  /// The driver has the host's offsets, so nothing needs to be moved.
  [[nodiscard]] bool matches_host() const;

  [[nodiscard]] std::vector<std::byte> to_device(std::span<const std::byte> host) const;
  /// Brings back the scalars that a dispatch changed from `before` to `after`.
  void to_host(std::span<const std::byte> before, std::span<const std::byte> after, std::span<std::byte> host) const;

 private:
  struct Move {
    std::uint64_t host;
    std::uint64_t device;
    std::uint32_t size;
  };
  struct Walk;

  [[nodiscard]] std::uint64_t tail_length(std::size_t host_size) const;
  void for_each_move(std::size_t host_size, const std::function<void(const Move&)>& visit) const;

  std::vector<Move> fixed_;
  std::vector<Move> tail_;  ///< the first element of the array of unknown length
  std::uint64_t host_tail_offset_ = 0;
  std::uint64_t host_stride_ = 0;
  std::uint64_t device_stride_ = 0;
  std::uint64_t device_size_ = 0;
};

}  // namespace glparity::gl
