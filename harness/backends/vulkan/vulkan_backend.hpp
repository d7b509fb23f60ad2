#pragma once

// Every function here may start a driver, which need not survive a fork: fork first, or fork and exec.

#include <memory>
#include <string_view>
#include <vector>

#include "harness/runtime/device.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::vulkan {

inline constexpr std::string_view vulkan_backend_name = "vulkan";

/// Never empty. Throws Unsupported with the reason why there is none.
std::vector<runtime::Device> vulkan_devices();

inline constexpr runtime::DriverApi vulkan_api{"Vulkan", vulkan_devices};

/// Throws Unsupported with the reason why the device cannot be used. `run` returns when the device has finished.
std::unique_ptr<runtime::Executor> make_vulkan_backend(const runtime::Device& device);

/// The features and extensions that a program must enable to run the module. It starts no driver.
std::vector<std::string_view> features_for(const shader::Module& module);

}  // namespace glparity::vulkan
