#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/backends/vulkan/loader.hpp"
#include "harness/front/spirv/for_driver.hpp"

namespace glparity::vulkan {

/// What a device offers of all that a kernel may need. The structures point to each other, from `core` on.
struct Features {
  struct Requirement {
    VkBool32 is_met;
    std::string_view name;  ///< of a feature, an extension or a bit of a property
  };

  /// Of a device that has nothing.
  Features() = default;
  /// Throws Unsupported for a device before Vulkan 1.2.
  explicit Features(VkPhysicalDevice device);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;
  ~Features() = default;

  [[nodiscard]] std::vector<Requirement> requirements(const spirv::DriverModule& code,
                                                      const shader::Module& module) const;
  /// Throws Unsupported, naming the first feature or extension that the module needs and the device lacks.
  void require(const spirv::DriverModule& code, const shader::Module& module) const;

  std::set<std::string, std::less<>> extensions;
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceVulkan11Properties properties11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills in its id
  VkPhysicalDeviceVulkan12Properties properties12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan13Properties properties13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceTransformFeedbackPropertiesEXT feedback_limits{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT};
  VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT};
  VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT};
  VkPhysicalDeviceCustomBorderColorFeaturesEXT borders{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT};
};

/// Throws Unsupported, naming the feature, unless it is there.
void require_feature(VkBool32 is_there, std::string_view name);

}  // namespace glparity::vulkan
