#pragma once

#include <functional>
#include <memory>
#include <type_traits>

#include "harness/backends/vulkan/features.hpp"

namespace glparity::vulkan {

/// An object of a device, which it keeps open.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// A logical device with every feature that it offers and a kernel may need, and one queue. All work is waited for.
class Device {
 public:
  /// Throws Unsupported.
  explicit Device(VkPhysicalDevice physical);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() = default;

  [[nodiscard]] VkDevice handle() const { return handle_.get(); }
  [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
  [[nodiscard]] const Features& features() const { return features_; }
  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return features_.properties.properties.limits; }
  [[nodiscard]] bool can_draw() const { return (family_.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0; }
  /// The seconds of all timed work so far, by the device's clock if it has one.
  [[nodiscard]] double seconds() const { return seconds_; }

  template <class Handle>
  Owned<Handle> own(Handle object, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
    return {object, [device = handle_, destroy](Handle own) { destroy(device.get(), own, nullptr); }};
  }

  template <class Handle, class Info>
  Owned<Handle> make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info,
                     std::string_view doing) const {
    Handle object = nullptr;
    const VkResult result = create(handle(), &info, nullptr, &object);
    Owned<Handle> owned = own(object, destroy);
    check(result, doing);
    return owned;
  }

  struct Allocation {
    Owned<VkDeviceMemory> memory;
    std::byte* mapped = nullptr;  ///< null unless the host can read it quickly
  };
  /// In the device's own memory, or else in that of the host.
  [[nodiscard]] Allocation allocate(const VkMemoryRequirements& needs, bool on_host) const;

  /// Runs the commands that `record` gives. They see all earlier writes, and the host sees theirs.
  void run(const std::function<void(VkCommandBuffer)>& record, std::string_view doing, bool is_timed = false);

 private:
  VkPhysicalDevice physical_;
  Features features_;
  VkQueueFamilyProperties family_{};
  std::shared_ptr<std::remove_pointer_t<VkDevice>> handle_;
  VkQueue queue_ = nullptr;
  Owned<VkCommandPool> pool_;
  VkCommandBuffer commands_ = nullptr;
  Owned<VkQueryPool> clock_;  ///< null on a software device, and if the queue has none
  double seconds_ = 0;
};

bool is_hardware(const VkPhysicalDeviceProperties& properties);

}  // namespace glparity::vulkan
