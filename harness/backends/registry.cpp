#include "harness/backends/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "harness/backends/cpu/cpu_backend.hpp"
#include "harness/backends/gl/gl_backend.hpp"
#include "harness/backends/twin/twin_backend.hpp"
#include "harness/backends/vulkan/vulkan_backend.hpp"

namespace glparity::backends {

using exec::CpuOptions;
using runtime::Device;

namespace {

std::vector<Entry> make_entries() {
  std::vector<Entry> all;
  all.push_back(
      {cpu_name, {}, [](const Device&, const CpuOptions& options) { return cpu::make_cpu_backend(options); }});
  for (const gl::GlProfile& profile : gl::gl_profiles) {
    all.push_back(
        {profile.name,
         {.api = &gl::gl_api, .language = profile.language},
         [&profile](const Device& device, const CpuOptions&) { return gl::make_gl_backend(profile.name, device); }});
  }
  all.push_back({vulkan::vulkan_backend_name,
                 {.api = &vulkan::vulkan_api, .is_vulkan = true},
                 [](const Device& device, const CpuOptions&) { return vulkan::make_vulkan_backend(device); }});
  all.push_back({twin::twin_backend_name, {.runs_twins = true}, [](const Device&, const CpuOptions&) {
                   return twin::make_twin_backend();
                 }});
  return all;
}

void add_names(std::vector<std::string>& names, bool (*is_wanted)(const Abilities&)) {
  for (const Entry& entry : entries()) {
    if (is_wanted(entry.abilities) && std::ranges::count(names, entry.name) == 0) names.emplace_back(entry.name);
  }
}

const Entry* find_entry(std::string_view name) {
  const auto found = std::ranges::find(entries(), name, &Entry::name);
  return found == entries().end() ? nullptr : &*found;
}

}  // namespace

std::span<const Entry> entries() {
  static const std::vector<Entry> all = make_entries();
  return all;
}

std::vector<const runtime::DriverApi*> driver_apis() {
  std::vector<const runtime::DriverApi*> apis;
  for (const Entry& entry : entries()) {
    const runtime::DriverApi* const api = entry.abilities.api;
    if (api != nullptr && std::ranges::count(apis, api) == 0) apis.push_back(api);
  }
  return apis;
}

Abilities abilities_of(std::string_view name) {
  const Entry* const entry = find_entry(name);
  return entry == nullptr ? Abilities{} : entry->abilities;
}

std::vector<std::string> default_names() {
  std::vector<std::string> names;
  add_names(names, [](const Abilities& can) { return !can.runs_twins && !can.is_vulkan; });
  return names;
}

std::vector<std::string> kernel_runners() {
  std::vector<std::string> names = default_names();
  add_vulkan_runners(names);
  return names;
}

void add_vulkan_runners(std::vector<std::string>& names) {
  add_names(names, [](const Abilities& can) { return can.is_vulkan; });
}

std::vector<std::string_view> vulkan_features_for(const shader::Module& module) { return vulkan::features_for(module); }

void add_twin_runners(std::vector<std::string>& names) {
  add_names(names, [](const Abilities& can) { return can.runs_twins; });
}

std::unique_ptr<runtime::Executor> open(std::string_view name, std::string_view device, const CpuOptions& cpu) {
  const Entry* const entry = find_entry(name);
  if (entry == nullptr) throw std::invalid_argument(fmt::format("`{}` is not a backend", name));
  if (entry->abilities.api == nullptr) return entry->open({}, cpu);
  const char* const from_environment = std::getenv("GLPARITY_DEVICE");
  if (device.empty() && from_environment != nullptr) device = from_environment;
  return entry->open(runtime::pick_device(*entry->abilities.api, device), cpu);
}

}  // namespace glparity::backends
