#pragma once

#include <memory>
#include <span>

#include "harness/backends/driver/guards.hpp"
#include "harness/backends/vulkan/device.hpp"

namespace glparity::vulkan {

/// A buffer for any use, and for those as a texel buffer that are named.
class Storage {
 public:
  Storage(const Device& device, std::size_t size, bool on_host, VkBufferUsageFlags usage = 0);

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  /// Null if the host cannot reach it; never for one on the host.
  [[nodiscard]] std::byte* mapped() const { return allocation_.mapped; }

 private:
  Device::Allocation allocation_;
  Owned<VkBuffer> buffer_;
};

class Buffer final : public driver::Guarded {
 public:
  Buffer(std::shared_ptr<Device> device, std::size_t size);

  /// The up-to-date copy of `memory` on `device`; made and uploaded only if need be.
  static Buffer& of(runtime::Memory& memory, const std::shared_ptr<Device>& device);

  [[nodiscard]] VkBuffer handle() const { return storage_.handle(); }
  /// Of its first byte after the guard.
  [[nodiscard]] std::uint64_t address() const;

  void write(std::int64_t offset, std::span<const std::byte> bytes) override;
  void read(std::int64_t offset, std::span<std::byte> bytes) const override;
  void download(std::span<std::byte> host) override { read(0, host); }

 private:
  void copy(VkBuffer from, VkBuffer to, const VkBufferCopy& region) const;

  std::shared_ptr<Device> device_;
  Storage storage_;
};

}  // namespace glparity::vulkan
