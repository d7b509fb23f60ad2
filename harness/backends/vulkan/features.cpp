#include "harness/backends/vulkan/features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "harness/base/errors.hpp"

namespace glparity::vulkan {

using enum spv::Capability;

namespace {

/// Extensions of SPIR-V that no version of Vulkan includes, and the device extension for each.
constexpr auto device_extensions = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"},
     {"SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"},
     {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"},
     {"SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"},
     {"SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"},
     {"SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"},
     {"SPV_GOOGLE_user_type", "VK_GOOGLE_user_type"},
     {"", "VK_KHR_shader_non_semantic_info"},
     {"", "VK_EXT_transform_feedback"},
     {"", "VK_EXT_custom_border_color"}});

struct Need {
  spv::Capability capability;
  VkBool32 is_met;
  std::string_view feature;
};

/// Vulkan 1.3, appendix "Vulkan Environment for SPIR-V", "Capabilities".
std::vector<Need> needs_on(const Features& f) {
  const VkSubgroupFeatureFlags operations = f.properties11.subgroupSupportedOperations;
  const VkPhysicalDeviceVulkan12Properties& controls = f.properties12;
  return {
      {Float64, f.core.features.shaderFloat64, "shaderFloat64"},
      {Int64, f.core.features.shaderInt64, "shaderInt64"},
      {Int16, f.core.features.shaderInt16, "shaderInt16"},
      {ImageGatherExtended, f.core.features.shaderImageGatherExtended, "shaderImageGatherExtended"},
      {UniformBufferArrayDynamicIndexing, f.core.features.shaderUniformBufferArrayDynamicIndexing,
       "shaderUniformBufferArrayDynamicIndexing"},
      {SampledImageArrayDynamicIndexing, f.core.features.shaderSampledImageArrayDynamicIndexing,
       "shaderSampledImageArrayDynamicIndexing"},
      {StorageBufferArrayDynamicIndexing, f.core.features.shaderStorageBufferArrayDynamicIndexing,
       "shaderStorageBufferArrayDynamicIndexing"},
      {StorageImageArrayDynamicIndexing, f.core.features.shaderStorageImageArrayDynamicIndexing,
       "shaderStorageImageArrayDynamicIndexing"},
      {ClipDistance, f.core.features.shaderClipDistance, "shaderClipDistance"},
      {CullDistance, f.core.features.shaderCullDistance, "shaderCullDistance"},
      {ImageCubeArray, f.core.features.imageCubeArray, "imageCubeArray"},
      {SampledCubeArray, f.core.features.imageCubeArray, "imageCubeArray"},
      {SampleRateShading, f.core.features.sampleRateShading, "sampleRateShading"},
      {InterpolationFunction, f.core.features.sampleRateShading, "sampleRateShading"},
      {MinLod, f.core.features.shaderResourceMinLod, "shaderResourceMinLod"},
      {StorageImageReadWithoutFormat, f.core.features.shaderStorageImageReadWithoutFormat,
       "shaderStorageImageReadWithoutFormat"},
      {StorageImageWriteWithoutFormat, f.core.features.shaderStorageImageWriteWithoutFormat,
       "shaderStorageImageWriteWithoutFormat"},
      {StorageBuffer16BitAccess, f.v11.storageBuffer16BitAccess, "storageBuffer16BitAccess"},
      {UniformAndStorageBuffer16BitAccess, f.v11.uniformAndStorageBuffer16BitAccess,
       "uniformAndStorageBuffer16BitAccess"},
      {StoragePushConstant16, f.v11.storagePushConstant16, "storagePushConstant16"},
      {StorageInputOutput16, f.v11.storageInputOutput16, "storageInputOutput16"},
      {VariablePointersStorageBuffer, f.v11.variablePointersStorageBuffer, "variablePointersStorageBuffer"},
      {VariablePointers, f.v11.variablePointers, "variablePointers"},
      {DrawParameters, f.v11.shaderDrawParameters, "shaderDrawParameters"},
      {Float16, f.v12.shaderFloat16, "shaderFloat16"},
      {Int8, f.v12.shaderInt8, "shaderInt8"},
      {StorageBuffer8BitAccess, f.v12.storageBuffer8BitAccess, "storageBuffer8BitAccess"},
      {UniformAndStorageBuffer8BitAccess, f.v12.uniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"},
      {StoragePushConstant8, f.v12.storagePushConstant8, "storagePushConstant8"},
      {Int64Atomics, f.v12.shaderBufferInt64Atomics, "shaderBufferInt64Atomics"},
      {PhysicalStorageBufferAddresses, f.v12.bufferDeviceAddress, "bufferDeviceAddress"},
      {VulkanMemoryModel, f.v12.vulkanMemoryModel, "vulkanMemoryModel"},
      {VulkanMemoryModelDeviceScope, f.v12.vulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"},
      {ShaderNonUniform, f.v12.descriptorIndexing, "descriptorIndexing"},
      {RuntimeDescriptorArray, f.v12.runtimeDescriptorArray, "runtimeDescriptorArray"},
      {UniformBufferArrayNonUniformIndexing, f.v12.shaderUniformBufferArrayNonUniformIndexing,
       "shaderUniformBufferArrayNonUniformIndexing"},
      {SampledImageArrayNonUniformIndexing, f.v12.shaderSampledImageArrayNonUniformIndexing,
       "shaderSampledImageArrayNonUniformIndexing"},
      {StorageBufferArrayNonUniformIndexing, f.v12.shaderStorageBufferArrayNonUniformIndexing,
       "shaderStorageBufferArrayNonUniformIndexing"},
      {StorageImageArrayNonUniformIndexing, f.v12.shaderStorageImageArrayNonUniformIndexing,
       "shaderStorageImageArrayNonUniformIndexing"},
      {UniformTexelBufferArrayNonUniformIndexing, f.v12.shaderUniformTexelBufferArrayNonUniformIndexing,
       "shaderUniformTexelBufferArrayNonUniformIndexing"},
      {StorageTexelBufferArrayNonUniformIndexing, f.v12.shaderStorageTexelBufferArrayNonUniformIndexing,
       "shaderStorageTexelBufferArrayNonUniformIndexing"},
      {DotProduct, f.v13.shaderIntegerDotProduct, "shaderIntegerDotProduct"},
      {DotProductInputAll, f.v13.shaderIntegerDotProduct, "shaderIntegerDotProduct"},
      {DotProductInput4x8Bit, f.v13.shaderIntegerDotProduct, "shaderIntegerDotProduct"},
      {DotProductInput4x8BitPacked, f.v13.shaderIntegerDotProduct, "shaderIntegerDotProduct"},
      {DemoteToHelperInvocation, f.v13.shaderDemoteToHelperInvocation, "shaderDemoteToHelperInvocation"},
      {AtomicFloat32AddEXT, f.atomic_float.shaderBufferFloat32AtomicAdd, "shaderBufferFloat32AtomicAdd"},
      {AtomicFloat64AddEXT, f.atomic_float.shaderBufferFloat64AtomicAdd, "shaderBufferFloat64AtomicAdd"},
      {AtomicFloat32MinMaxEXT, f.atomic_float2.shaderBufferFloat32AtomicMinMax, "shaderBufferFloat32AtomicMinMax"},
      {AtomicFloat64MinMaxEXT, f.atomic_float2.shaderBufferFloat64AtomicMinMax, "shaderBufferFloat64AtomicMinMax"},
      {TransformFeedback, f.feedback.transformFeedback, "transformFeedback"},
      {GroupNonUniform, operations & VK_SUBGROUP_FEATURE_BASIC_BIT, "VK_SUBGROUP_FEATURE_BASIC_BIT"},
      {GroupNonUniformVote, operations & VK_SUBGROUP_FEATURE_VOTE_BIT, "VK_SUBGROUP_FEATURE_VOTE_BIT"},
      {GroupNonUniformArithmetic, operations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT,
       "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"},
      {GroupNonUniformBallot, operations & VK_SUBGROUP_FEATURE_BALLOT_BIT, "VK_SUBGROUP_FEATURE_BALLOT_BIT"},
      {GroupNonUniformShuffle, operations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"},
      {GroupNonUniformShuffleRelative, operations & VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT,
       "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"},
      {GroupNonUniformClustered, operations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT, "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"},
      {GroupNonUniformQuad, operations & VK_SUBGROUP_FEATURE_QUAD_BIT, "VK_SUBGROUP_FEATURE_QUAD_BIT"},
      {DenormPreserve, controls.shaderDenormPreserveFloat16 | controls.shaderDenormPreserveFloat32,
       "shaderDenormPreserveFloat32"},
      {DenormFlushToZero, controls.shaderDenormFlushToZeroFloat16 | controls.shaderDenormFlushToZeroFloat32,
       "shaderDenormFlushToZeroFloat32"},
      {SignedZeroInfNanPreserve,
       controls.shaderSignedZeroInfNanPreserveFloat16 | controls.shaderSignedZeroInfNanPreserveFloat32,
       "shaderSignedZeroInfNanPreserveFloat32"},
      {RoundingModeRTE, controls.shaderRoundingModeRTEFloat16 | controls.shaderRoundingModeRTEFloat32,
       "shaderRoundingModeRTEFloat32"},
      {RoundingModeRTZ, controls.shaderRoundingModeRTZFloat16 | controls.shaderRoundingModeRTZFloat32,
       "shaderRoundingModeRTZFloat32"},
  };
}

/// Those that every device has, or that come with an extension.
constexpr std::array free_capabilities{Matrix,
                                       Shader,
                                       Sampled1D,
                                       Image1D,
                                       SampledBuffer,
                                       ImageBuffer,
                                       ImageQuery,
                                       DerivativeControl,
                                       StorageImageExtendedFormats,
                                       SubgroupBallotKHR,
                                       SubgroupVoteKHR};

}  // namespace

Features::Features(VkPhysicalDevice device) {
  vk().vkGetPhysicalDeviceProperties(device, &properties.properties);
  const std::uint32_t version = properties.properties.apiVersion;
  if (version < VK_API_VERSION_1_2)
    throw Unsupported(fmt::format("glparity needs Vulkan 1.2, and the device has 1.{}", VK_API_VERSION_MINOR(version)));
  for (const VkExtensionProperties& offered :
       list<VkExtensionProperties>(vk().vkEnumerateDeviceExtensionProperties, device, nullptr)) {
    const std::string_view name = offered.extensionName;
    if (std::ranges::any_of(device_extensions, [name](const auto& row) { return row.second == name; }))
      extensions.emplace(name);
  }
  const auto chain = [](auto& first, auto& further, bool is_known) {
    if (is_known) further.pNext = std::exchange(first.pNext, &further);
  };
  chain(properties, properties11, true);
  chain(properties, properties12, true);
  chain(properties, properties13, version >= VK_API_VERSION_1_3);
  chain(properties, feedback_limits, extensions.contains("VK_EXT_transform_feedback"));
  chain(core, v11, true);
  chain(core, v12, true);
  chain(core, v13, version >= VK_API_VERSION_1_3);
  chain(core, atomic_float, extensions.contains("VK_EXT_shader_atomic_float"));
  chain(core, atomic_float2, extensions.contains("VK_EXT_shader_atomic_float2"));
  chain(core, feedback, extensions.contains("VK_EXT_transform_feedback"));
  chain(core, borders, extensions.contains("VK_EXT_custom_border_color"));
  vk().vkGetPhysicalDeviceProperties2(device, &properties);
  vk().vkGetPhysicalDeviceFeatures2(device, &core);
  // These change how a driver allocates, and no kernel needs them.
  v11.protectedMemory = v12.bufferDeviceAddressCaptureReplay = v12.bufferDeviceAddressMultiDevice = VK_FALSE;
}

std::vector<Features::Requirement> Features::requirements(const spirv::DriverModule& code,
                                                          const shader::Module& module) const {
  std::vector<Requirement> all;
  for (const auto& [of_spirv, of_device] : device_extensions) {
    if (std::ranges::count(code.extensions, of_spirv) > 0)
      all.push_back({extensions.contains(of_device) ? VK_TRUE : VK_FALSE, of_device});
  }
  const std::vector<Need> needs = needs_on(*this);
  for (const spv::Capability capability : code.capabilities) {
    const auto need = std::ranges::find(needs, capability, &Need::capability);
    if (need != needs.end()) {
      all.push_back({need->is_met, need->feature});
    } else if (std::ranges::count(free_capabilities, capability) == 0) {
      throw Unsupported(fmt::format("glparity knows no feature of Vulkan for the SPIR-V capability {}",
                                    static_cast<unsigned>(capability)));
    }
  }
  if (code.sets_local_size_by_id) all.push_back({v13.maintenance4, "maintenance4"});
  if (code.initializes_shared)
    all.push_back({v13.shaderZeroInitializeWorkgroupMemory, "shaderZeroInitializeWorkgroupMemory"});
  if (code.needs_scalar_layout) all.push_back({v12.scalarBlockLayout, "scalarBlockLayout"});
  if (code.has_float_atomics) all.push_back({atomic_float.shaderBufferFloat32Atomics, "shaderBufferFloat32Atomics"});
  const bool stores =
      std::ranges::any_of(module.resources, [](const shader::Resource& each) { return each.written && !each.port; });
  if (stores && module.source.stage == shader::Stage::vertex)
    all.push_back({core.features.vertexPipelineStoresAndAtomics, "vertexPipelineStoresAndAtomics"});
  if (stores && module.source.stage == shader::Stage::fragment)
    all.push_back({core.features.fragmentStoresAndAtomics, "fragmentStoresAndAtomics"});
  return all;
}

void Features::require(const spirv::DriverModule& code, const shader::Module& module) const {
  for (const auto& [is_met, name] : requirements(code, module)) require_feature(is_met, name);
  if (code.minor_version() > VK_API_VERSION_MINOR(properties.properties.apiVersion))
    throw Unsupported("SPIR-V 1.6 needs Vulkan 1.3");
}

void require_feature(VkBool32 is_there, std::string_view name) {
  if (is_there == VK_FALSE) throw Unsupported(fmt::format("needs {}, which the device lacks", name));
}

}  // namespace glparity::vulkan
