#include "harness/backends/vulkan/program.hpp"

#include <algorithm>
#include <map>

#include "harness/backends/driver/limits.hpp"

namespace glparity::vulkan {

using shader::Resource;
using spirv::Descriptor;

namespace {

VkShaderStageFlagBits stage_bit(const shader::Module& module) {
  return std::array{VK_SHADER_STAGE_COMPUTE_BIT, VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT}.at(
      static_cast<std::size_t>(module.source.stage));
}

void require_descriptors(const Program::Stage& stage, const VkPhysicalDeviceLimits& limits) {
  std::map<VkDescriptorType, std::uint64_t> counts;
  for (const Descriptor& descriptor : stage.code.descriptors) counts[stage.type_of(descriptor)] += descriptor.count;
  using driver::require_within;
  const std::uint64_t combined = counts[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER];
  require_within(counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER], "storage blocks",
                 limits.maxPerStageDescriptorStorageBuffers, "maxPerStageDescriptorStorageBuffers");
  require_within(counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER], "uniform blocks",
                 limits.maxPerStageDescriptorUniformBuffers, "maxPerStageDescriptorUniformBuffers");
  require_within(counts[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] + counts[VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER], "images",
                 limits.maxPerStageDescriptorStorageImages, "maxPerStageDescriptorStorageImages");
  require_within(combined + counts[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] + counts[VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER],
                 "textures", limits.maxPerStageDescriptorSampledImages, "maxPerStageDescriptorSampledImages");
  require_within(combined + counts[VK_DESCRIPTOR_TYPE_SAMPLER], "samplers", limits.maxPerStageDescriptorSamplers,
                 "maxPerStageDescriptorSamplers");
}

}  // namespace

VkDescriptorType Program::Stage::type_of(const Descriptor& descriptor) const {
  if (descriptor.kind == Descriptor::Kind::sampler) return VK_DESCRIPTOR_TYPE_SAMPLER;
  const Resource& resource = module->resources[descriptor.resources.front()];
  const bool of_texels = resource.dimension == shader::ImageDimension::buffer;
  switch (resource.kind) {
    case Resource::Kind::storage_block:
    case Resource::Kind::atomic_counters:
      return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case Resource::Kind::uniform_block:
    case Resource::Kind::loose_uniforms:
      return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case Resource::Kind::image:
      return of_texels ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case Resource::Kind::sampler:
      break;
  }
  if (of_texels) return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  return descriptor.kind == Descriptor::Kind::texture ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                                                      : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

Program::Program(const Device& device, std::span<const Shader> shaders) {
  constexpr std::string_view doing = "loading a shader";
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const auto& [module, wanted] : shaders) {
    spirv::Wiring wiring = wanted;
    wiring.first_binding = bindings.empty() ? 0 : bindings.back().binding + 1;
    Stage& stage = stages_.emplace_back(Stage{module, spirv::for_driver(*module, wiring)});
    device.features().require(stage.code, *module);
    require_descriptors(stage, device.limits());
    const VkShaderStageFlags visible = stage_bit(*module);
    for (const Descriptor& descriptor : stage.code.descriptors)
      bindings.push_back({descriptor.binding, stage.type_of(descriptor), descriptor.count, visible});
    if (stage.code.push_constants) {
      const std::uint64_t bytes = (module->resources[*stage.code.push_constants].type.size + 3) / 4 * 4;
      driver::require_within(bytes, "bytes of push constants", device.limits().maxPushConstantsSize,
                             "maxPushConstantsSize");
      push_range_ = {push_range_.stageFlags | visible, 0,
                     std::max(push_range_.size, static_cast<std::uint32_t>(bytes))};
    }
    stage.shader = device.make(vk().vkCreateShaderModule, vk().vkDestroyShaderModule,
                               {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                .codeSize = 4 * stage.code.words.size(),
                                .pCode = stage.code.words.data()},
                               doing);
  }
  set_layout_ = device.make(vk().vkCreateDescriptorSetLayout, vk().vkDestroyDescriptorSetLayout,
                            {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                             .bindingCount = count_of(bindings),
                             .pBindings = bindings.data()},
                            doing);
  VkDescriptorSetLayout set = set_layout();
  layout_ = device.make(vk().vkCreatePipelineLayout, vk().vkDestroyPipelineLayout,
                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                         .setLayoutCount = 1,
                         .pSetLayouts = &set,
                         .pushConstantRangeCount = push_range_.size == 0 ? 0U : 1U,
                         .pPushConstantRanges = &push_range_},
                        doing);
}

std::vector<VkPipelineShaderStageCreateInfo> Program::stage_infos() const {
  std::vector<VkPipelineShaderStageCreateInfo> infos;
  infos.reserve(stages_.size());
  for (const Stage& stage : stages_) {
    infos.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                     .stage = stage_bit(*stage.module),
                     .module = stage.shader.get(),
                     .pName = stage.code.entry.c_str()});
  }
  return infos;
}

Owned<VkPipeline> Program::take(const Device& device, VkResult result, VkPipeline pipeline) const {
  Owned<VkPipeline> owned = device.own(pipeline, vk().vkDestroyPipeline);
  const bool is_refused =
      result == VK_ERROR_UNKNOWN || result == VK_ERROR_INITIALIZATION_FAILED || result == VK_ERROR_FEATURE_NOT_PRESENT;
  check(is_refused ? VK_SUCCESS : result, "compiling a shader");
  if (is_refused)
    throw shader::CompileError(
        fmt::format("the driver makes no pipeline of valid SPIR-V: it gives the error {}", static_cast<int>(result)),
        shader::CompileError::Compiler::driver, stages_.back().module->source);
  return owned;
}

}  // namespace glparity::vulkan
