// The Vulkan backend of a build without Vulkan's headers.

#include "harness/backends/vulkan/vulkan_backend.hpp"

#include "harness/base/errors.hpp"

namespace glparity::vulkan {

constexpr const char* why_absent = "glparity was built with GLPARITY_VULKAN=OFF";

std::vector<runtime::Device> vulkan_devices() { throw Unsupported(why_absent); }

std::unique_ptr<runtime::Executor> make_vulkan_backend(const runtime::Device& /*device*/) {
  throw Unsupported(why_absent);
}

std::vector<std::string_view> features_for(const shader::Module& /*module*/) { throw Unsupported(why_absent); }

}  // namespace glparity::vulkan
