#include "harness/backends/vulkan/bindings.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "harness/backends/driver/limits.hpp"
#include "harness/backends/driver/ports.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::vulkan {

using runtime::Binding;
using runtime::Launch;
using shader::Resource;
using spirv::Descriptor;

namespace {

/// Calls `visit` for each resource that some launch uses and that has a memory.
void for_each_use(std::span<const Launch* const> launches,
                  const std::function<void(const Resource&, const Binding&)>& visit) {
  for (const Launch* const launch : launches) {
    for (std::size_t i = 0; launch != nullptr && i < launch->bindings.size(); ++i) {
      const Resource& resource = launch->module->resources[i];
      if ((resource.read || resource.written) && launch->bindings[i].memory) visit(resource, launch->bindings[i]);
    }
  }
}

VkFormatFeatureFlags needs_of(const Resource& resource, const shader::ImageView& view) {
  if (resource.port) return VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
  if (resource.kind == Resource::Kind::image) return VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
  constexpr auto linear = shader::SamplerState::Filter::linear;
  const bool filters = view.sampler.filter == linear || (view.sampler.level_filter == linear && view.level_count() > 1);
  VkFormatFeatureFlags needs = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
  if (filters && !resource.is_shadow) needs |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  return needs;
}

}  // namespace

Bindings::Bindings(const runtime::Job& job, std::shared_ptr<Device> device, const shader::Limits& limits,
                   const Program& program, std::vector<const Launch*> launches)
    : job_(job),
      device_(std::move(device)),
      limits_(limits),
      program_(program),
      launches_(std::move(launches)),
      push_constants_(program.push_range().size),
      is_pushed_(push_constants_.size()) {
  make_images();
  make_set();
  for (std::size_t i = 0; i < launches_.size(); ++i) {
    const Program::Stage& stage = program.stages()[i];
    for (const Descriptor& descriptor : stage.code.descriptors) {
      for (std::uint32_t element = 0; element < descriptor.count; ++element)
        write(stage, *launches_[i], descriptor, element);
    }
    if (stage.code.push_constants) add_push_constants(*launches_[i], *stage.code.push_constants);
  }
}

void Bindings::make_images() {
  std::map<std::size_t, std::pair<shader::ImageShape, VkFormatFeatureFlags>> wanted;
  std::set<std::size_t> buffers;
  for_each_use(launches_, [&](const Resource& resource, const Binding& binding) {
    const std::size_t memory = binding.memory.value();
    bool is_alike = !wanted.contains(memory);
    if (runtime::is_image(resource)) {
      auto& [shape, needs] = wanted.try_emplace(memory, binding.image.shape, 0).first->second;
      needs |= needs_of(resource, binding.image);
      is_alike = shape == binding.image.shape && !buffers.contains(memory) &&
                 (resource.format == nullptr || resource.format == shape.format);
    } else {
      buffers.insert(memory);
    }
    if (!is_alike)
      throw Unsupported(fmt::format("Vulkan cannot give `{}` its memory in another form than that has", resource.name));
  });
  for (const auto& [memory, image] : wanted)
    images_.try_emplace(memory, *device_, image.first, image.second, job_.memories[memory]->read());
}

void Bindings::make_set() {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Program::Stage& stage : program_.stages()) {
    for (const Descriptor& descriptor : stage.code.descriptors)
      sizes.push_back({stage.type_of(descriptor), descriptor.count});
  }
  if (sizes.empty()) return;
  constexpr std::string_view doing = "binding the resources of a kernel";
  pool_ = device_->make(vk().vkCreateDescriptorPool, vk().vkDestroyDescriptorPool,
                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                         .maxSets = 1,
                         .poolSizeCount = count_of(sizes),
                         .pPoolSizes = sizes.data()},
                        doing);
  VkDescriptorSetLayout layout = program_.set_layout();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_.get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  check(vk().vkAllocateDescriptorSets(device_->handle(), &info, &set_), doing);
}

void Bindings::write(const Program::Stage& stage, const Launch& launch, const Descriptor& descriptor,
                     std::uint32_t element) {
  VkDescriptorBufferInfo buffer{};
  VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkBufferView texels = nullptr;
  const VkDescriptorType type = stage.type_of(descriptor);
  if (type == VK_DESCRIPTOR_TYPE_SAMPLER) {
    image.sampler = sampler_for(launch, descriptor.resources);
  } else if (const std::size_t index = descriptor.resources[element];
             !runtime::is_image(stage.module->resources[index])) {
    buffer = buffer_info(launch, index);
  } else {
    const Resource& resource = stage.module->resources[index];
    const Binding& binding = launch.bindings[index];
    if (!binding.memory || !images_.contains(*binding.memory))
      throw Unsupported(
          fmt::format("Vulkan needs an image for `{}`, which the kernel names but does not use", resource.name));
    texels = image_of(binding).texel_view();
    if (texels == nullptr)
      image.imageView = image_of(binding).view(resource.kind == Resource::Kind::image ? binding.image.level.value_or(0)
                                                                                      : binding.image.level);
    if (type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) image.sampler = sampler_for(launch, {&index, 1});
  }
  const VkWriteDescriptorSet update{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    .dstSet = set_,
                                    .dstBinding = descriptor.binding,
                                    .dstArrayElement = element,
                                    .descriptorCount = 1,
                                    .descriptorType = type,
                                    .pImageInfo = &image,
                                    .pBufferInfo = &buffer,
                                    .pTexelBufferView = &texels};
  vk().vkUpdateDescriptorSets(device_->handle(), 1, &update, 0, nullptr);
}

VkDescriptorBufferInfo Bindings::buffer_info(const Launch& launch, std::size_t resource) {
  const Resource& block = launch.module->resources[resource];
  const Binding& binding = launch.bindings[resource];
  if (!binding.memory || std::ranges::any_of(block.uses, &Resource::Use::is_address)) {
    const std::vector<std::byte> bytes = with_addresses(launch, resource);
    Buffer& own = own_buffers_.emplace_back(device_, bytes.size());
    own.write(0, bytes);
    return {own.handle(), Buffer::guard_bytes, std::max<std::size_t>(bytes.size(), 4)};
  }
  const bool is_uniform = runtime::holds_uniforms(block);
  const std::uint64_t whole = binding.range ? binding.range->size : memory_of(binding).size();
  const std::uint64_t size = is_uniform ? std::min(whole, (block.type.size + 15) / 16 * 16) : whole;
  driver::require_within(size, fmt::format("bytes for `{}`", block.name),
                         is_uniform ? limits_.uniform_block_bytes : limits_.storage_block_bytes,
                         is_uniform ? "maxUniformBufferRange" : "maxStorageBufferRange");
  const VkDeviceSize alignment = is_uniform ? device_->limits().minUniformBufferOffsetAlignment
                                            : device_->limits().minStorageBufferOffsetAlignment;
  if (driver::start_of(binding) % alignment != 0)
    throw Unsupported(fmt::format("the driver binds such buffers only at multiples of {} bytes", alignment));
  // A robust access to a part of a word may count as outside, so the range has whole ones unless its length is asked
  // for.
  const std::uint64_t rounded = launch.module->asks_for_lengths ? size : (size + 3) / 4 * 4;
  const bool with_guard = !binding.range && driver::is_bound_with_guard(*launch.module, block, size, limits_);
  return {buffer_of(binding).handle(), Buffer::guard_bytes + driver::start_of(binding),
          with_guard ? size + Buffer::guard_bytes : std::max<std::uint64_t>(rounded, 1)};
}

VkSampler Bindings::sampler_for(const Launch& launch, std::span<const std::size_t> textures) {
  const shader::ImageView view = textures.empty() ? shader::ImageView{} : launch.bindings[textures.front()].image;
  const auto resource = [&launch](std::size_t index) -> const Resource& { return launch.module->resources[index]; };
  const bool is_shadow = !textures.empty() && resource(textures.front()).is_shadow;
  for (const std::size_t other : textures) {
    if (launch.bindings[other].memory &&
        (launch.bindings[other].image.sampler != view.sampler || resource(other).is_shadow != is_shadow))
      throw Unsupported(fmt::format("`{}` and `{}` share a sampler, so give them the same filter and wrap mode",
                                    resource(textures.front()).name, resource(other).name));
  }
  return samplers_.emplace_back(make_sampler(*device_, view, is_shadow)).get();
}

std::vector<std::byte> Bindings::with_addresses(const Launch& launch, std::size_t resource) {
  const shader::Type& type = launch.module->resources[resource].type;
  const Binding& binding = launch.bindings[resource];
  std::vector<std::byte> bytes(type.size);
  if (binding.memory) {
    const std::span<const std::byte> given = memory_of(binding).read().subspan(driver::start_of(binding));
    std::ranges::copy(given.first(std::min(given.size(), bytes.size())), bytes.begin());
  }
  for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
    const std::optional<Resource::AddressHolder>& holder = launch.module->resources[i].address_in;
    if (!holder || holder->resource != resource) continue;
    const std::uint64_t address = buffer_of(launch.bindings[i]).address() + driver::start_of(launch.bindings[i]);
    std::memcpy(&bytes[type.members[holder->member].offset], &address, sizeof address);
  }
  return bytes;
}

/// The stages of a draw see the same bytes.
void Bindings::add_push_constants(const Launch& launch, std::size_t resource) {
  const Resource& block = launch.module->resources[resource];
  const std::vector<std::byte> bytes = with_addresses(launch, resource);
  const bool is_read_whole = std::ranges::none_of(block.uses, &Resource::Use::read);
  for (std::size_t i = 0; i < block.uses.size(); ++i) {
    const shader::Member& member = block.type.members[i];
    for (std::uint64_t at = member.offset;
         (block.uses[i].read || is_read_whole) && at < member.offset + member.type.size; ++at) {
      if (is_pushed_[at] && push_constants_[at] != bytes[at])
        throw Unsupported(
            fmt::format("the push constant `{}` lies where the other stage has another value", member.name));
      push_constants_[at] = bytes[at];
      is_pushed_[at] = true;
    }
  }
}

void Bindings::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  if (set_ != nullptr) vk().vkCmdBindDescriptorSets(commands, point, program_.layout(), 0, 1, &set_, 0, nullptr);
  if (!push_constants_.empty())
    vk().vkCmdPushConstants(commands, program_.layout(), program_.push_range().stageFlags, 0, count_of(push_constants_),
                            push_constants_.data());
}

std::optional<runtime::StrayStore> Bindings::collect() {
  std::optional<runtime::StrayStore> first;
  for_each_use(launches_, [&](const Resource& resource, const Binding& binding) {
    if (!resource.written) return;
    if (runtime::is_image(resource)) return image_of(binding).download(memory_of(binding).write());
    if (resource.port) return;
    std::optional<runtime::StrayStore> stray =
        buffer_of(binding).take_stray_store(resource.name, binding.memory.value());
    memory_of(binding).mark_device_written();
    if (!first) first = std::move(stray);
  });
  return first;
}

}  // namespace glparity::vulkan
