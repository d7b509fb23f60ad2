#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace glparity::vulkan {

// clang-format off
#define GLPARITY_VULKAN_FUNCTIONS(X) \
  X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBeginCommandBuffer) \
  X(vkBindBufferMemory) X(vkBindImageMemory) X(vkCmdBeginRenderPass) X(vkCmdBeginTransformFeedbackEXT) \
  X(vkCmdBindDescriptorSets) X(vkCmdBindPipeline) X(vkCmdBindTransformFeedbackBuffersEXT) \
  X(vkCmdBindVertexBuffers) X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage) X(vkCmdCopyImageToBuffer) \
  X(vkCmdDispatch) X(vkCmdDispatchIndirect) X(vkCmdDraw) X(vkCmdEndRenderPass) X(vkCmdEndTransformFeedbackEXT) \
  X(vkCmdPipelineBarrier) X(vkCmdPushConstants) X(vkCmdResetQueryPool) X(vkCmdWriteTimestamp) X(vkCreateBuffer) \
  X(vkCreateBufferView) X(vkCreateCommandPool) X(vkCreateComputePipelines) X(vkCreateDebugUtilsMessengerEXT) \
  X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) X(vkCreateDevice) X(vkCreateFramebuffer) \
  X(vkCreateGraphicsPipelines) X(vkCreateImage) X(vkCreateImageView) X(vkCreatePipelineLayout) \
  X(vkCreateQueryPool) X(vkCreateRenderPass) X(vkCreateSampler) X(vkCreateShaderModule) X(vkDestroyBuffer) \
  X(vkDestroyBufferView) X(vkDestroyCommandPool) X(vkDestroyDescriptorPool) X(vkDestroyDescriptorSetLayout) \
  X(vkDestroyDevice) X(vkDestroyFramebuffer) X(vkDestroyImage) X(vkDestroyImageView) X(vkDestroyPipeline) \
  X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) X(vkDestroyRenderPass) X(vkDestroySampler) \
  X(vkDestroyShaderModule) X(vkEndCommandBuffer) X(vkEnumerateDeviceExtensionProperties) \
  X(vkEnumeratePhysicalDevices) X(vkFreeMemory) X(vkGetBufferDeviceAddress) X(vkGetBufferMemoryRequirements) \
  X(vkGetDeviceQueue) X(vkGetImageMemoryRequirements) X(vkGetPhysicalDeviceFeatures2) \
  X(vkGetPhysicalDeviceFormatProperties) X(vkGetPhysicalDeviceImageFormatProperties) \
  X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceProperties2) \
  X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkGetQueryPoolResults) X(vkMapMemory) X(vkQueueSubmit) \
  X(vkQueueWaitIdle) X(vkResetCommandPool) X(vkUpdateDescriptorSets)
// clang-format on

/// The loader, and the one instance of the process. Neither is ever closed: a driver may be gone by then.
struct Loader {
#define GLPARITY_DECLARE(name) PFN_##name name = nullptr;
  GLPARITY_VULKAN_FUNCTIONS(GLPARITY_DECLARE)
#undef GLPARITY_DECLARE
  std::vector<VkPhysicalDevice> devices;  ///< never empty
};

/// Throws Unsupported with the reason why there is no device.
const Loader& vk();

/// Throws Unsupported if memory has run out, and else DriverError: for a failure, and for an error that a validation
/// layer has reported since the last call. `doing` completes "while ...".
void check(VkResult result, std::string_view doing);

/// The result of a function that is called once for the count, and again for the items.
template <class Item, class Function, class... Arguments>
std::vector<Item> list(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

template <class Items>
std::uint32_t count_of(const Items& items) {
  return static_cast<std::uint32_t>(items.size());
}

}  // namespace glparity::vulkan
