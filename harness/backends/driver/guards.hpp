#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "harness/runtime/executor.hpp"
#include "harness/runtime/memory.hpp"

namespace glparity::driver {

/// A driver's buffer whose bytes lie between two guards. Offsets count from the first byte after the front guard.
class Guarded : public runtime::DeviceCopy {
 public:
  /// A multiple of every offset alignment that GL and Vulkan allow a driver to ask for.
  static constexpr std::int64_t guard_bytes = 1024;

  explicit Guarded(std::size_t size) : size_(static_cast<std::int64_t>(size)) {}

  [[nodiscard]] std::int64_t size() const { return size_; }
  virtual void write(std::int64_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read(std::int64_t offset, std::span<std::byte> bytes) const = 0;

  /// What to throw if a guard has been changed since the last call. `name` is that of a block that writes the `memory`.
  std::optional<runtime::StrayStore> take_stray_store(std::string_view name, std::size_t memory);

 protected:
  void write_guards();

  /// The up-to-date copy of `memory` on a device; made and uploaded only if need be. `is_there` tells whether a copy
  /// that the memory has already is on that device.
  template <class Buffer, class Device, class IsThere>
  static Buffer& copy_of(runtime::Memory& memory, const std::shared_ptr<Device>& device, IsThere is_there) {
    auto* copy = dynamic_cast<Buffer*>(memory.device_copy());
    if (copy == nullptr || !is_there(*copy)) {
      auto made = std::make_unique<Buffer>(device, memory.size());
      copy = made.get();
      memory.attach(std::move(made));
    }
    if (memory.device_is_stale()) {
      copy->write(0, memory.read());
      memory.mark_uploaded();
    }
    return *copy;
  }

 private:
  std::int64_t size_;
};

/// Whether a block is bound with the rear guard, so that a store past its end shows. Drivers drop what lies outside.
inline bool is_bound_with_guard(const shader::Module& module, const shader::Resource& block, std::size_t bytes,
                                const shader::Limits& limits) {
  return block.kind == shader::Resource::Kind::storage_block && block.written &&
         !(module.asks_for_lengths && block.type.is_unsized()) &&
         bytes + Guarded::guard_bytes <= limits.storage_block_bytes;
}

}  // namespace glparity::driver
