#include "harness/backends/vulkan/buffer.hpp"

#include <algorithm>

namespace glparity::vulkan {

Storage::Storage(const Device& device, std::size_t size, bool on_host, VkBufferUsageFlags usage) {
  usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  if (device.features().v12.bufferDeviceAddress != VK_FALSE) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  if (device.features().feedback.transformFeedback != VK_FALSE)
    usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT;
  constexpr std::string_view doing = "allocating a buffer";
  buffer_ = device.make(
      vk().vkCreateBuffer, vk().vkDestroyBuffer,
      {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = std::max<std::size_t>(size, 4), .usage = usage}, doing);
  VkMemoryRequirements needs{};
  vk().vkGetBufferMemoryRequirements(device.handle(), handle(), &needs);
  allocation_ = device.allocate(needs, on_host);
  check(vk().vkBindBufferMemory(device.handle(), handle(), allocation_.memory.get(), 0), doing);
}

Buffer::Buffer(std::shared_ptr<Device> device, std::size_t size)
    : Guarded(size), device_(std::move(device)), storage_(*device_, size + (2 * guard_bytes), false) {
  write_guards();
}

Buffer& Buffer::of(runtime::Memory& memory, const std::shared_ptr<Device>& device) {
  return copy_of<Buffer>(memory, device, [&](const Buffer& copy) { return copy.device_ == device; });
}

std::uint64_t Buffer::address() const {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle()};
  return vk().vkGetBufferDeviceAddress(device_->handle(), &info) + guard_bytes;
}

void Buffer::copy(VkBuffer from, VkBuffer to, const VkBufferCopy& region) const {
  device_->run([&](VkCommandBuffer commands) { vk().vkCmdCopyBuffer(commands, from, to, 1, &region); },
               "copying a buffer");
}

void Buffer::write(std::int64_t offset, std::span<const std::byte> bytes) {
  const auto start = static_cast<VkDeviceSize>(guard_bytes + offset);
  if (bytes.empty()) return;
  if (storage_.mapped() != nullptr) return void(std::ranges::copy(bytes, storage_.mapped() + start));
  const Storage staging(*device_, bytes.size(), true);
  std::ranges::copy(bytes, staging.mapped());
  copy(staging.handle(), handle(), {0, start, bytes.size()});
}

void Buffer::read(std::int64_t offset, std::span<std::byte> bytes) const {
  const auto start = static_cast<VkDeviceSize>(guard_bytes + offset);
  if (bytes.empty()) return;
  if (storage_.mapped() != nullptr) return void(std::copy_n(storage_.mapped() + start, bytes.size(), bytes.begin()));
  const Storage staging(*device_, bytes.size(), true);
  copy(handle(), staging.handle(), {start, 0, bytes.size()});
  std::copy_n(staging.mapped(), bytes.size(), bytes.begin());
}

}  // namespace glparity::vulkan
