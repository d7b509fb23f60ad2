#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace glparity::runtime {

/// The limit on one buffer or image.
inline constexpr std::uint64_t max_memory_bytes = (std::uint64_t{1} << 31) - 1;

/// A backend's copy of a memory. It keeps alive whatever it needs to download, and frees the device's storage.
class DeviceCopy {
 public:
  virtual ~DeviceCopy() = default;
  virtual void download(std::span<std::byte> host) = 0;
};

/// The bytes of a buffer or image, on the host and on at most one device. Only what is stale is copied.
class Memory {
 public:
  /// Fills every word of an output before a kernel runs. As a float it is a NaN, and so are two of them as a double.
  static constexpr std::uint32_t unwritten_word = 0x7ffdcafe;

  explicit Memory(std::vector<std::byte> contents) : host_(std::move(contents)) {}
  /// An output: it has no contents, so reading it before writing is a finding.
  static Memory output(std::size_t size);

  /// An independent memory with the same contents, on the host.
  [[nodiscard]] Memory clone();

  [[nodiscard]] std::size_t size() const { return host_.size(); }
  [[nodiscard]] bool has_contents() const { return has_contents_; }

  /// The current bytes, downloaded first if a device has newer ones.
  std::span<const std::byte> read();
  /// The same for changing them; the device's copy becomes stale.
  std::span<std::byte> write();

  /// For backends. Null until one is attached.
  [[nodiscard]] DeviceCopy* device_copy() const { return device_.get(); }
  /// Replaces the device copy, after saving what only the old one held. The new one starts stale.
  void attach(std::unique_ptr<DeviceCopy> copy);
  [[nodiscard]] bool device_is_stale() const { return newest_ == Side::host; }
  void mark_uploaded() { newest_ = Side::both; }
  void mark_device_written() { newest_ = Side::device; }

 private:
  enum class Side : std::uint8_t { host, device, both };

  std::vector<std::byte> host_;
  std::unique_ptr<DeviceCopy> device_;
  Side newest_ = Side::host;
  bool has_contents_ = true;
};

}  // namespace glparity::runtime
