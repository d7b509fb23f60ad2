#pragma once

#include <optional>

#include "harness/backends/vulkan/buffer.hpp"
#include "harness/shader/image.hpp"

namespace glparity::vulkan {

VkFormat format_of(const shader::ImageFormat& format);

/// An image or a texel buffer with the contents of a memory, for one launch. An image is always in the general layout.
class Image {
 public:
  /// `needs` are the features that its format must have, as those of an image. Throws Unsupported if it lacks one.
  Image(Device& device, const shader::ImageShape& shape, VkFormatFeatureFlags needs, std::span<const std::byte> host);

  /// Of one level, or of all.
  VkImageView view(std::optional<std::uint32_t> level);
  /// Null unless it is a texel buffer.
  [[nodiscard]] VkBufferView texel_view() const { return texel_view_.get(); }

  void download(std::span<std::byte> host);

 private:
  void make_texel_buffer(VkFormatFeatureFlags needs);
  void make_image(VkFormatFeatureFlags needs);
  [[nodiscard]] VkImageSubresourceRange range(std::optional<std::uint32_t> level) const;
  [[nodiscard]] VkExtent3D extent_at(std::uint32_t level) const;
  [[nodiscard]] std::vector<VkBufferImageCopy> regions() const;

  Device& device_;
  shader::ImageShape shape_;
  std::size_t bytes_;
  Storage packed_;  ///< on the host: the texels of all levels
  Device::Allocation allocation_;
  Owned<VkImage> image_;
  Owned<VkBufferView> texel_view_;
  std::vector<Owned<VkImageView>> views_;
};

/// Throws Unsupported for a border colour that the device cannot have.
Owned<VkSampler> make_sampler(const Device& device, const shader::ImageView& view, bool is_shadow);

}  // namespace glparity::vulkan
