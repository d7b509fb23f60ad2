#include "harness/backends/vulkan/vulkan_backend.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "harness/backends/driver/limits.hpp"
#include "harness/backends/driver/loop_probe.hpp"
#include "harness/backends/vulkan/draw.hpp"
#include "harness/base/recent_cache.hpp"
#include "harness/front/glsl/compile.hpp"

namespace glparity::vulkan {

using runtime::Job;
using runtime::Launch;
using runtime::StrayStore;

namespace {

shader::Limits limits_of(const Features& features) {
  const VkPhysicalDeviceLimits& given = features.properties.properties.limits;
  return {.group_count = std::to_array(given.maxComputeWorkGroupCount),
          .group_size = std::to_array(given.maxComputeWorkGroupSize),
          .group_invocations = given.maxComputeWorkGroupInvocations,
          .shared_bytes = given.maxComputeSharedMemorySize,
          .storage_block_bytes = given.maxStorageBufferRange,
          .uniform_block_bytes = given.maxUniformBufferRange,
          .subgroup_size = features.properties11.subgroupSize,
          .subgroup_size_varies = features.properties13.minSubgroupSize != features.properties13.maxSubgroupSize};
}

struct Kernel {
  Kernel(const Device& device, const std::shared_ptr<const shader::Module>& module)
      : program(device, std::array{Program::Shader{module}}) {
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = program.stage_infos().front(),
                                           .layout = program.layout()};
    VkPipeline made = nullptr;
    const VkResult result = vk().vkCreateComputePipelines(device.handle(), nullptr, 1, &info, nullptr, &made);
    pipeline = program.take(device, result, made);
  }

  Program program;
  Owned<VkPipeline> pipeline;
};

class VulkanBackend final : public runtime::Executor {
 public:
  explicit VulkanBackend(VkPhysicalDevice physical) : device_(std::make_shared<Device>(physical)) {
    const Features& features = device_->features();
    const VkPhysicalDeviceProperties& properties = features.properties.properties;
    info_ = {.name = std::string(vulkan_backend_name),
             .device = properties.deviceName,
             .driver = fmt::format("Vulkan 1.{}.{} {} {}", VK_API_VERSION_MINOR(properties.apiVersion),
                                   VK_API_VERSION_PATCH(properties.apiVersion),
                                   std::string_view(features.properties12.driverName),
                                   std::string_view(features.properties12.driverInfo)),
             .hardware = is_hardware(properties),
             .target = {.limits = limits_of(features), .vulkan = true}};
    if (!info_.hardware) probe_loops();
  }

  [[nodiscard]] const runtime::BackendInfo& info() const override { return info_; }

  void run(const Job& job) override {
    std::optional<StrayStore> first;
    const Launch* feeding = nullptr;
    for (const runtime::Step& step : job.steps) {
      const auto* const launch = std::get_if<Launch>(&step);
      if (launch == nullptr) {
        runtime::run_transfer(job, std::get<runtime::Transfer>(step));
        continue;
      }
      const Launch* const vertex = std::exchange(feeding, launch->feeds_next ? launch : nullptr);
      if (launch->feeds_next) continue;
      std::optional<StrayStore> stray = launch->module->source.stage == shader::Stage::compute
                                            ? dispatch(job, *launch)
                                            : draw(job, *launch, vertex, device_, info_.target.limits);
      if (!first) first = std::move(stray);
    }
    if (first) throw StrayStore(*first);
  }

  /// The time of the dispatches and draws alone.
  double run_timed(const Job& job) override {
    const double before = device_->seconds();
    run(job);
    return device_->seconds() - before;
  }

  std::optional<std::string> compile_log(const shader::PreparedSource& /*source*/) override { return ""; }

 private:
  std::optional<StrayStore> dispatch(const Job& job, const Launch& launch) {
    const std::shared_ptr<const Kernel> kernel = kernels_.get(
        launch.module->fingerprint, [&] { return std::make_shared<const Kernel>(*device_, launch.module); });
    // Counts beyond the limits are undefined behaviour in an indirect dispatch too.
    std::array<std::uint32_t, 3> groups = launch.groups;
    const Buffer* const counts =
        launch.indirect ? &Buffer::of(*job.memories[launch.indirect->memory], device_) : nullptr;
    const std::uint64_t offset = launch.indirect ? launch.indirect->offset : 0;
    if (counts != nullptr) {
      if (std::cmp_greater(offset + sizeof groups, counts->size()))
        throw InputError("the three group counts of an indirect dispatch lie outside their buffer");
      counts->read(static_cast<std::int64_t>(offset), std::as_writable_bytes(std::span(groups)));
    }
    for (std::size_t axis = 0; axis < 3; ++axis)
      driver::require_within(groups.at(axis), "work groups", info_.target.limits.group_count.at(axis),
                             fmt::format("maxComputeWorkGroupCount[{}]", axis));
    Bindings bindings(job, device_, info_.target.limits, kernel->program, {&launch});
    device_->run(
        [&](VkCommandBuffer commands) {
          vk().vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline.get());
          bindings.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
          if (counts != nullptr)
            return vk().vkCmdDispatchIndirect(commands, counts->handle(), Buffer::guard_bytes + offset);
          vk().vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
        },
        "dispatching a kernel", true);
    return bindings.collect();
  }

  void probe_loops() {
    const std::string text = fmt::format(
        "#version 450\nlayout(local_size_x = 1) in;\nlayout(set = 0, binding = 0) buffer Probe {{ uint turns; uint "
        "hash; }};\nvoid main() {{{}}}\n",
        driver::probe_loop);
    std::array<std::uint32_t, 2> words{driver::probe_turns, 1};
    const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
    const Job job{{std::make_shared<runtime::Memory>(std::vector(bytes.begin(), bytes.end()))}};
    dispatch(job, {.module = glsl::compile({.units = {{"probe", text}}}, {}), .bindings = {{.memory = 0}}});
    std::memcpy(words.data(), job.memories.front()->read().data(), sizeof words);
    if (words[0] < driver::probe_turns) info_.loop_budget = words[0];
  }

  std::shared_ptr<Device> device_;
  base::RecentCache<std::uint64_t, std::shared_ptr<const Kernel>> kernels_{64};
  runtime::BackendInfo info_;
};

}  // namespace

std::vector<runtime::Device> vulkan_devices() {
  std::vector<runtime::Device> devices;
  for (VkPhysicalDevice physical : vk().devices) {
    VkPhysicalDeviceProperties properties{};
    vk().vkGetPhysicalDeviceProperties(physical, &properties);
    devices.push_back({devices.size(), properties.deviceName, is_hardware(properties)});
  }
  return devices;
}

std::unique_ptr<runtime::Executor> make_vulkan_backend(const runtime::Device& device) {
  return std::make_unique<VulkanBackend>(vk().devices.at(device.index));
}

std::vector<std::string_view> features_for(const shader::Module& module) {
  std::vector<std::string_view> names;
  for (const auto& [is_met, name] : Features().requirements(spirv::for_driver(module, {}), module)) {
    if (!name.ends_with("_BIT") && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace glparity::vulkan
