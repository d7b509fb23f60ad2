#include "harness/backends/vulkan/image.hpp"

#include <algorithm>
#include <map>

#include "harness/backends/driver/limits.hpp"
#include "harness/backends/driver/texels.hpp"

namespace glparity::vulkan {

using shader::ImageDimension;
using shader::ImageFormat;
using shader::SamplerState;

namespace {

/// What an image must be made for, by the feature that its format needs for that.
constexpr auto usages = std::to_array<std::pair<VkFormatFeatureFlags, VkImageUsageFlags>>(
    {{VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT},
     {VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT},
     {VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}});

VkBufferUsageFlags texel_usage(VkFormatFeatureFlags needs) {
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
  if ((needs & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0) usage |= VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
  return usage;
}

void require_format(VkFormatFeatureFlags needs, VkFormatFeatureFlags offered, const ImageFormat& format) {
  const VkFormatFeatureFlags missing = needs & ~offered;
  if (missing == 0) return;
  const char* const use = (missing & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) != 0        ? "draw to"
                          : missing == VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT ? "filter"
                                                                                         : "bind";
  throw Unsupported(fmt::format("the driver cannot {} {} in this way", use, format.name));
}

VkImageViewType view_type(ImageDimension dimension) {
  switch (dimension) {
      // clang-format off
    case ImageDimension::d1: return VK_IMAGE_VIEW_TYPE_1D;
    case ImageDimension::d3: return VK_IMAGE_VIEW_TYPE_3D;
    case ImageDimension::d1_array: return VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    case ImageDimension::d2_array: return VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    case ImageDimension::cube: return VK_IMAGE_VIEW_TYPE_CUBE;
    case ImageDimension::cube_array: return VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    default: return VK_IMAGE_VIEW_TYPE_2D;
      // clang-format on
  }
}

}  // namespace

VkFormat format_of(const ImageFormat& format) {
  static const std::map<std::string_view, VkFormat> formats{{"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT},
                                                            {"rgba16f", VK_FORMAT_R16G16B16A16_SFLOAT},
                                                            {"rgba16", VK_FORMAT_R16G16B16A16_UNORM},
                                                            {"rgba8", VK_FORMAT_R8G8B8A8_UNORM},
                                                            {"rgba16_snorm", VK_FORMAT_R16G16B16A16_SNORM},
                                                            {"rgba8_snorm", VK_FORMAT_R8G8B8A8_SNORM},
                                                            {"rgba32i", VK_FORMAT_R32G32B32A32_SINT},
                                                            {"rgba16i", VK_FORMAT_R16G16B16A16_SINT},
                                                            {"rgba8i", VK_FORMAT_R8G8B8A8_SINT},
                                                            {"rgba32ui", VK_FORMAT_R32G32B32A32_UINT},
                                                            {"rgba16ui", VK_FORMAT_R16G16B16A16_UINT},
                                                            {"rgba8ui", VK_FORMAT_R8G8B8A8_UINT},
                                                            {"rg32f", VK_FORMAT_R32G32_SFLOAT},
                                                            {"rg16f", VK_FORMAT_R16G16_SFLOAT},
                                                            {"rg16", VK_FORMAT_R16G16_UNORM},
                                                            {"rg8", VK_FORMAT_R8G8_UNORM},
                                                            {"rg16_snorm", VK_FORMAT_R16G16_SNORM},
                                                            {"rg8_snorm", VK_FORMAT_R8G8_SNORM},
                                                            {"rg32i", VK_FORMAT_R32G32_SINT},
                                                            {"rg16i", VK_FORMAT_R16G16_SINT},
                                                            {"rg8i", VK_FORMAT_R8G8_SINT},
                                                            {"rg32ui", VK_FORMAT_R32G32_UINT},
                                                            {"rg16ui", VK_FORMAT_R16G16_UINT},
                                                            {"rg8ui", VK_FORMAT_R8G8_UINT},
                                                            {"r32f", VK_FORMAT_R32_SFLOAT},
                                                            {"r16f", VK_FORMAT_R16_SFLOAT},
                                                            {"r16", VK_FORMAT_R16_UNORM},
                                                            {"r8", VK_FORMAT_R8_UNORM},
                                                            {"r16_snorm", VK_FORMAT_R16_SNORM},
                                                            {"r8_snorm", VK_FORMAT_R8_SNORM},
                                                            {"r32i", VK_FORMAT_R32_SINT},
                                                            {"r16i", VK_FORMAT_R16_SINT},
                                                            {"r8i", VK_FORMAT_R8_SINT},
                                                            {"r32ui", VK_FORMAT_R32_UINT},
                                                            {"r16ui", VK_FORMAT_R16_UINT},
                                                            {"r8ui", VK_FORMAT_R8_UINT},
                                                            {"r11f_g11f_b10f", VK_FORMAT_B10G11R11_UFLOAT_PACK32},
                                                            {"rgb10_a2", VK_FORMAT_A2B10G10R10_UNORM_PACK32},
                                                            {"rgb10_a2ui", VK_FORMAT_A2B10G10R10_UINT_PACK32},
                                                            {"srgb8_alpha8", VK_FORMAT_R8G8B8A8_SRGB},
                                                            {"depth16", VK_FORMAT_D16_UNORM},
                                                            {"depth32f", VK_FORMAT_D32_SFLOAT}};
  return formats.at(format.name);
}

Image::Image(Device& device, const shader::ImageShape& shape, VkFormatFeatureFlags needs,
             std::span<const std::byte> host)
    : device_(device),
      shape_(shape),
      bytes_(shape.texels_before(shape.levels) * driver::texel_bytes(*shape.format)),
      packed_(device, bytes_, true, texel_usage(needs)) {
  std::ranges::copy(driver::pack_texels(*shape.format, host), packed_.mapped());
  if (shape.dimension == ImageDimension::buffer) {
    make_texel_buffer(needs);
    return;
  }
  make_image(needs);
  device.run(
      [this](VkCommandBuffer commands) {
        const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                              .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                              .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                              .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                              .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                              .image = image_.get(),
                                              .subresourceRange = range({})};
        vk().vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                                  nullptr, 0, nullptr, 1, &to_general);
        const std::vector<VkBufferImageCopy> levels = regions();
        vk().vkCmdCopyBufferToImage(commands, packed_.handle(), image_.get(), VK_IMAGE_LAYOUT_GENERAL, count_of(levels),
                                    levels.data());
      },
      "filling an image");
}

void Image::make_texel_buffer(VkFormatFeatureFlags needs) {
  VkFormatProperties offered{};
  vk().vkGetPhysicalDeviceFormatProperties(device_.physical(), format_of(*shape_.format), &offered);

  require_format((needs & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0 ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                                                    : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT,
                 offered.bufferFeatures, *shape_.format);
  driver::require_within(shape_.extent[0], "texels", device_.limits().maxTexelBufferElements, "maxTexelBufferElements");
  texel_view_ = device_.make(vk().vkCreateBufferView, vk().vkDestroyBufferView,
                             {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                              .buffer = packed_.handle(),
                              .format = format_of(*shape_.format),
                              .range = bytes_},
                             "making a texel buffer");
}

void Image::make_image(VkFormatFeatureFlags needs) {
  const VkFormat format = format_of(*shape_.format);
  VkFormatProperties offered{};
  vk().vkGetPhysicalDeviceFormatProperties(device_.physical(), format, &offered);
  require_format(needs, offered.optimalTilingFeatures, *shape_.format);
  if (shape_.dimension == ImageDimension::cube_array)
    require_feature(device_.features().core.features.imageCubeArray, "imageCubeArray");
  VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = is_cube(shape_.dimension) ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType =
          std::array{VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_3D}.at(spatial_axes(shape_.dimension) - 1),
      .format = format,
      .extent = extent_at(0),
      .mipLevels = shape_.levels,
      .arrayLayers = range({}).layerCount,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  for (const auto& [feature, usage] : usages) info.usage |= (needs & feature) != 0 ? usage : 0;
  VkImageFormatProperties most{};
  if (vk().vkGetPhysicalDeviceImageFormatProperties(device_.physical(), format, info.imageType, info.tiling, info.usage,
                                                    info.flags, &most) != VK_SUCCESS)
    throw Unsupported(fmt::format("the driver has no such image in {}", shape_.format->name));
  driver::require_within(std::max({info.extent.width, info.extent.height, info.extent.depth}), "texels along an axis",
                         most.maxExtent.width, "the largest image");
  driver::require_within(info.arrayLayers, "layers", most.maxArrayLayers, "maxImageArrayLayers");
  image_ = device_.make(vk().vkCreateImage, vk().vkDestroyImage, info, "making an image");
  VkMemoryRequirements memory{};
  vk().vkGetImageMemoryRequirements(device_.handle(), image_.get(), &memory);
  allocation_ = device_.allocate(memory, false);
  check(vk().vkBindImageMemory(device_.handle(), image_.get(), allocation_.memory.get(), 0), "making an image");
}

VkImageSubresourceRange Image::range(std::optional<std::uint32_t> level) const {
  const bool is_depth = shape_.format->content == ImageFormat::Content::depth;
  const std::uint32_t axes = spatial_axes(shape_.dimension);
  return {is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, level.value_or(0),
          level ? 1 : shape_.levels, 0, axes < 3 ? shape_.extent.at(axes) : 1};
}

VkExtent3D Image::extent_at(std::uint32_t level) const {
  const std::uint32_t axes = spatial_axes(shape_.dimension);
  const auto [width, height, depth] = shape_.extent_at(level);
  return {width, axes > 1 ? height : 1, axes > 2 ? depth : 1};
}

std::vector<VkBufferImageCopy> Image::regions() const {
  std::vector<VkBufferImageCopy> all;
  for (std::uint32_t level = 0; level < shape_.levels; ++level) {
    const VkImageSubresourceRange part = range(level);
    const VkDeviceSize offset = shape_.texels_before(level) * driver::texel_bytes(*shape_.format);
    if (part.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT && offset % 4 != 0)
      throw Unsupported("Vulkan takes no level of a depth image from between two words");
    all.push_back({.bufferOffset = offset,
                   .imageSubresource = {part.aspectMask, level, 0, part.layerCount},
                   .imageExtent = extent_at(level)});
  }
  return all;
}

VkImageView Image::view(std::optional<std::uint32_t> level) {
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image_.get(),
                                   .viewType = view_type(shape_.dimension),
                                   .format = format_of(*shape_.format),
                                   .subresourceRange = range(level)};
  return views_.emplace_back(device_.make(vk().vkCreateImageView, vk().vkDestroyImageView, info, "binding an image"))
      .get();
}

void Image::download(std::span<std::byte> host) {
  if (image_) {
    device_.run(
        [this](VkCommandBuffer commands) {
          const std::vector<VkBufferImageCopy> levels = regions();
          vk().vkCmdCopyImageToBuffer(commands, image_.get(), VK_IMAGE_LAYOUT_GENERAL, packed_.handle(),
                                      count_of(levels), levels.data());
        },
        "reading an image");
  }
  driver::unpack_texels(*shape_.format, {packed_.mapped(), bytes_}, host);
}

Owned<VkSampler> make_sampler(const Device& device, const shader::ImageView& view, bool is_shadow) {
  const SamplerState& state = view.sampler;
  const auto wrap = [&state](std::size_t axis) {
    return std::array{VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                      VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT}
        .at(static_cast<std::size_t>(state.wrap.at(axis)));
  };
  constexpr std::array comparisons{VK_COMPARE_OP_LESS_OR_EQUAL, VK_COMPARE_OP_LESS,  VK_COMPARE_OP_GREATER_OR_EQUAL,
                                   VK_COMPARE_OP_GREATER,       VK_COMPARE_OP_EQUAL, VK_COMPARE_OP_NOT_EQUAL,
                                   VK_COMPARE_OP_ALWAYS,        VK_COMPARE_OP_NEVER};
  const VkFilter filter = state.filter == SamplerState::Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const ImageFormat* const format = view.shape.format;
  const bool is_integer = format != nullptr && (format->encoding == ImageFormat::Encoding::signed_integer ||
                                                format->encoding == ImageFormat::Encoding::unsigned_integer);
  VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = filter,
      .minFilter = filter,
      .mipmapMode = state.level_filter == SamplerState::Filter::linear && view.level_count() > 1
                        ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                        : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = wrap(0),
      .addressModeV = wrap(1),
      .addressModeW = wrap(2),
      .compareEnable = is_shadow ? VK_TRUE : VK_FALSE,
      .compareOp = comparisons.at(static_cast<std::size_t>(state.compare)),
      .maxLod = VK_LOD_CLAMP_NONE,
      .borderColor = is_integer ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK};
  VkSamplerCustomBorderColorCreateInfoEXT border{.sType =
                                                     VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT};
  if (format != nullptr && state.border != std::array<float, 4>{} &&
      std::ranges::count(state.wrap, SamplerState::Wrap::clamp_to_border) > 0) {
    require_feature(device.features().borders.customBorderColors, "customBorderColors");
    for (std::size_t i = 0; i < 4; ++i) {
      const numeric::Number channel =
          numeric::Number::from_double(is_integer ? format->host_scalar() : numeric::Scalar::f32, state.border.at(i));
      border.customBorderColor.uint32[i] = channel.as<std::uint32_t>();
    }
    border.format = format_of(*format);
    info.pNext = &border;
    info.borderColor = is_integer ? VK_BORDER_COLOR_INT_CUSTOM_EXT : VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
  }
  return device.make(vk().vkCreateSampler, vk().vkDestroySampler, info, "making a sampler");
}

}  // namespace glparity::vulkan
