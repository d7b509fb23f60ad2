#pragma once

#include <deque>
#include <map>
#include <span>

#include "harness/backends/vulkan/image.hpp"
#include "harness/backends/vulkan/program.hpp"
#include "harness/runtime/job.hpp"

namespace glparity::vulkan {

/// The resources of one dispatch or draw on the device.
class Bindings {
 public:
  /// `launches` are by stage of the program; null for a stage that only stands in. All must outlive this.
  Bindings(const runtime::Job& job, std::shared_ptr<Device> device, const shader::Limits& limits,
           const Program& program, std::vector<const runtime::Launch*> launches);

  /// That of a resource which a launch uses.
  Image& image_of(const runtime::Binding& binding) { return images_.at(binding.memory.value()); }
  Buffer& buffer_of(const runtime::Binding& binding) { return Buffer::of(memory_of(binding), device_); }

  void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;

  /// Afterwards: makes what was written the contents of the memories, and gives a store that went outside one.
  std::optional<runtime::StrayStore> collect();

 private:
  [[nodiscard]] runtime::Memory& memory_of(const runtime::Binding& binding) const {
    return *job_.memories.at(binding.memory.value());
  }
  void make_images();
  void make_set();
  void write(const Program::Stage& stage, const runtime::Launch& launch, const spirv::Descriptor& descriptor,
             std::uint32_t element);
  VkDescriptorBufferInfo buffer_info(const runtime::Launch& launch, std::size_t resource);
  VkSampler sampler_for(const runtime::Launch& launch, std::span<const std::size_t> textures);
  /// The bytes of a uniform block, with the addresses of the buffers that its members stand for.
  std::vector<std::byte> with_addresses(const runtime::Launch& launch, std::size_t resource);
  void add_push_constants(const runtime::Launch& launch, std::size_t resource);

  const runtime::Job& job_;
  std::shared_ptr<Device> device_;
  const shader::Limits& limits_;
  const Program& program_;
  std::vector<const runtime::Launch*> launches_;
  std::map<std::size_t, Image> images_;  ///< by memory
  std::deque<Buffer> own_buffers_;
  std::vector<Owned<VkSampler>> samplers_;
  std::vector<std::byte> push_constants_;
  std::vector<bool> is_pushed_;  ///< by byte
  Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = nullptr;
};

}  // namespace glparity::vulkan
