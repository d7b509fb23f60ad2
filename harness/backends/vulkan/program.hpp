#pragma once

#include <span>
#include <vector>

#include "harness/backends/vulkan/device.hpp"

namespace glparity::vulkan {

/// The shaders of a dispatch or a draw, and the layout of their one descriptor set.
class Program {
 public:
  struct Shader {
    std::shared_ptr<const shader::Module> module;
    spirv::Wiring wiring;  ///< but for its first binding
  };
  struct Stage {
    std::shared_ptr<const shader::Module> module;
    spirv::DriverModule code;
    Owned<VkShaderModule> shader;

    [[nodiscard]] VkDescriptorType type_of(const spirv::Descriptor& descriptor) const;
  };

  /// Throws Unsupported for a feature that the device lacks, and past its limits.
  Program(const Device& device, std::span<const Shader> shaders);

  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }
  [[nodiscard]] VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] const VkPushConstantRange& push_range() const { return push_range_; }
  /// They point into this.
  [[nodiscard]] std::vector<VkPipelineShaderStageCreateInfo> stage_infos() const;

  /// Throws CompileError if the driver has refused the shaders.
  [[nodiscard]] Owned<VkPipeline> take(const Device& device, VkResult result, VkPipeline pipeline) const;

 private:
  std::vector<Stage> stages_;
  VkPushConstantRange push_range_{};
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
};

}  // namespace glparity::vulkan
