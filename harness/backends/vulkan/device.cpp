#include "harness/backends/vulkan/device.hpp"

#include <algorithm>
#include <array>

#include "harness/base/errors.hpp"
#include "harness/base/stopwatch.hpp"

namespace glparity::vulkan {

namespace {

void order_all(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vk().vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr,
                            0, nullptr);
}

}  // namespace

bool is_hardware(const VkPhysicalDeviceProperties& properties) {
  return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
}

Device::Device(VkPhysicalDevice physical) : physical_(physical), features_(physical) {
  const auto families = list<VkQueueFamilyProperties>(vk().vkGetPhysicalDeviceQueueFamilyProperties, physical);
  const auto merit = [](const VkQueueFamilyProperties& family) {
    return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) == 0 ? 0 : 1 + (family.queueFlags & VK_QUEUE_GRAPHICS_BIT);
  };
  const auto best = std::ranges::max_element(families, {}, merit);
  if (best == families.end() || merit(*best) == 0) throw Unsupported("the device has no queue for compute shaders");
  family_ = *best;
  const auto family = static_cast<std::uint32_t>(best - families.begin());
  constexpr float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  std::vector<const char*> extensions;
  extensions.reserve(features_.extensions.size());
  for (const std::string& name : features_.extensions) extensions.push_back(name.c_str());
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features_.core,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = count_of(extensions),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice opened = nullptr;
  const VkResult result = vk().vkCreateDevice(physical, &info, nullptr, &opened);
  if (result != VK_SUCCESS)
    throw Unsupported("the device does not open: vkCreateDevice gives " + std::to_string(result));
  handle_.reset(opened, [destroy = vk().vkDestroyDevice](VkDevice own) { destroy(own, nullptr); });
  vk().vkGetDeviceQueue(opened, family, 0, &queue_);
  pool_ = make(vk().vkCreateCommandPool, vk().vkDestroyCommandPool,
               {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family}, "opening the device");
  const VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_.get(), .commandBufferCount = 1};
  check(vk().vkAllocateCommandBuffers(opened, &one, &commands_), "opening the device");
  if (family_.timestampValidBits == 0 || !is_hardware(features_.properties.properties)) return;
  clock_ =
      make(vk().vkCreateQueryPool, vk().vkDestroyQueryPool,
           {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2},
           "opening the device");
}

Device::Allocation Device::allocate(const VkMemoryRequirements& needs, bool on_host) const {
  VkPhysicalDeviceMemoryProperties offered{};
  vk().vkGetPhysicalDeviceMemoryProperties(physical_, &offered);
  constexpr VkMemoryPropertyFlags shared = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags cached = shared | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  using Choices = std::array<VkMemoryPropertyFlags, 2>;
  for (const VkMemoryPropertyFlags wanted :
       on_host ? Choices{cached, shared} : Choices{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0}) {
    for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
      const VkMemoryPropertyFlags flags = offered.memoryTypes[type].propertyFlags;
      if (((needs.memoryTypeBits >> type) & 1) == 0 || (flags & wanted) != wanted) continue;
      const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
      const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .pNext = features_.v12.bufferDeviceAddress != VK_FALSE ? &addressed : nullptr,
                                      .allocationSize = needs.size,
                                      .memoryTypeIndex = type};
      Allocation allocation{make(vk().vkAllocateMemory, vk().vkFreeMemory, info, "allocating memory")};
      if (on_host || (flags & cached) == cached) {
        void* start = nullptr;
        check(vk().vkMapMemory(handle(), allocation.memory.get(), 0, VK_WHOLE_SIZE, 0, &start), "mapping memory");
        allocation.mapped = static_cast<std::byte*>(start);
      }
      return allocation;
    }
  }
  throw DriverError("the device has no memory of the kind that it asks for");
}

void Device::run(const std::function<void(VkCommandBuffer)>& record, std::string_view doing, bool is_timed) {
  check(vk().vkResetCommandPool(handle(), pool_.get(), 0), doing);
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vk().vkBeginCommandBuffer(commands_, &begin), doing);
  const bool asks_clock = is_timed && clock_;
  if (asks_clock) {
    vk().vkCmdResetQueryPool(commands_, clock_.get(), 0, 2);
    vk().vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, clock_.get(), 0);
  }
  record(commands_);
  if (asks_clock) vk().vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock_.get(), 1);
  order_all(commands_);
  check(vk().vkEndCommandBuffer(commands_), doing);
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  const base::Stopwatch watch;
  const VkResult submitted = vk().vkQueueSubmit(queue_, 1, &submit, nullptr);
  // Nothing may be freed while the device works, so wait before any error is thrown.
  check(submitted == VK_SUCCESS ? vk().vkQueueWaitIdle(queue_) : submitted, doing);
  if (!asks_clock) {
    seconds_ += is_timed ? watch.seconds() : 0;
    return;
  }
  std::array<std::uint64_t, 2> ticks{};
  check(vk().vkGetQueryPoolResults(handle(), clock_.get(), 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                   VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        doing);
  const std::uint64_t passed = (ticks[1] - ticks[0]) & (~std::uint64_t{0} >> (64 - family_.timestampValidBits));
  seconds_ += static_cast<double>(passed) * limits().timestampPeriod * 1e-9;
}

}  // namespace glparity::vulkan
