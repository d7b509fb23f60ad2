#include "harness/backends/vulkan/loader.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/base/errors.hpp"

namespace glparity::vulkan {

namespace {

/// A layer reports on the thread that made the call.
std::string& first_violation() {
  thread_local std::string text;
  return text;
}

VKAPI_ATTR VkBool32 VKAPI_CALL note_violation(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                              VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
  if (first_violation().empty()) first_violation() = data->pMessage;
  return VK_FALSE;
}

Loader open_loader() {
  void* const library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Unsupported("libvulkan.so.1 is not installed (Debian: libvulkan1)");
  const auto address_of = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
  if (address_of == nullptr) throw Unsupported("libvulkan.so.1 is no Vulkan loader");
  const char* const debug = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const bool can_debug = std::ranges::any_of(
      list<VkExtensionProperties>(reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
                                      address_of(nullptr, "vkEnumerateInstanceExtensionProperties")),
                                  nullptr),
      [debug](const VkExtensionProperties& extension) { return std::string_view(extension.extensionName) == debug; });
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "glparity", .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = can_debug ? 1U : 0U,
                                  .ppEnabledExtensionNames = &debug};
  VkInstance instance = nullptr;
  const VkResult result =
      reinterpret_cast<PFN_vkCreateInstance>(address_of(nullptr, "vkCreateInstance"))(&info, nullptr, &instance);
  constexpr const char* no_driver = "Vulkan has no driver (Debian: mesa-vulkan-drivers for lavapipe)";
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw Unsupported(no_driver);
  if (result != VK_SUCCESS)
    throw Unsupported(fmt::format("Vulkan does not start: vkCreateInstance gives {}", static_cast<int>(result)));

  Loader loader;
#define GLPARITY_LOAD(name) loader.name = reinterpret_cast<PFN_##name>(address_of(instance, #name));
  GLPARITY_VULKAN_FUNCTIONS(GLPARITY_LOAD)
#undef GLPARITY_LOAD
  if (can_debug) {
    const VkDebugUtilsMessengerCreateInfoEXT wanted{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                    .pfnUserCallback = note_violation};
    VkDebugUtilsMessengerEXT messenger = nullptr;
    loader.vkCreateDebugUtilsMessengerEXT(instance, &wanted, nullptr, &messenger);
  }
  loader.devices = list<VkPhysicalDevice>(loader.vkEnumeratePhysicalDevices, instance);
  if (loader.devices.empty()) throw Unsupported(no_driver);
  return loader;
}

}  // namespace

const Loader& vk() {
  static const Loader loader = open_loader();
  return loader;
}

void check(VkResult result, std::string_view doing) {
  const std::string violation = std::exchange(first_violation(), "");
  if (!violation.empty()) throw DriverError(fmt::format("the validation layer objects while {}: {}", doing, violation));
  if (result == VK_SUCCESS) return;
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
    throw Unsupported(fmt::format("the driver ran out of memory while {}", doing));
  if (result == VK_ERROR_DEVICE_LOST) throw DriverError(fmt::format("the device was lost while {}", doing));
  throw DriverError(fmt::format("the driver gives the error {} while {}", static_cast<int>(result), doing));
}

}  // namespace glparity::vulkan
