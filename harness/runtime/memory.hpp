#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "harness/shader/image.hpp"

namespace glparity::runtime {

/// The limit on one buffer or image.
inline constexpr std::uint64_t max_memory_bytes = (std::uint64_t{1} << 31) - 1;

/// For the contents of a Memory: faster than a vector's own constructor, if they are many.
std::vector<std::byte> zeroed_bytes(std::size_t size);

/// A backend's copy of a memory. It keeps alive whatever it needs to download, and frees the device's storage.
class DeviceCopy {
 public:
  virtual ~DeviceCopy() = default;
  virtual void download(std::span<std::byte> host) = 0;
};

/// A float among the contents that was given with more digits than it holds. It stands for both its neighbours.
struct Rounding {
  std::uint32_t offset;
  float other;  ///< the neighbour that was not taken
};

/// The bytes of a buffer or image, on the host and on at most one device. Only what is stale is copied.
class Memory {
 public:
  /// Fills every word of an output before a kernel runs. As a float it is a NaN, and so are two of them as a double.
  static constexpr std::uint32_t unwritten_word = 0x7ffdcafe;

  explicit Memory(std::vector<std::byte> contents, std::vector<Rounding> roundings = {});
  /// An output: it has no contents, so reading it before writing is a finding.
  static Memory output(std::size_t size);
  /// The same for an image. A narrow channel cannot hold the mark, nor any other that a kernel could not store: it is
  /// 0.
  static Memory image_output(std::size_t size, const shader::ImageFormat& format);

  /// An independent memory with the same contents, on the host.
  [[nodiscard]] Memory clone();

  [[nodiscard]] std::size_t size() const { return host_.size(); }
  [[nodiscard]] bool has_contents() const { return has_contents_; }

  /// Of the contents that it was made with.
  [[nodiscard]] std::span<const Rounding> roundings() const {
    return roundings_ ? std::span(*roundings_) : std::span<const Rounding>();
  }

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
  std::shared_ptr<const std::vector<Rounding>> roundings_;
  Side newest_ = Side::host;
  bool has_contents_ = true;
};

}  // namespace glparity::runtime
