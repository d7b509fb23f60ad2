#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/exec/options.hpp"
#include "harness/runtime/device.hpp"
#include "harness/runtime/executor.hpp"

// Every backend, and what it can do. Later folders ask here, and know no graphics API themselves.

namespace glparity::backends {

/// The yardstick for the others, which every machine has.
inline constexpr std::string_view cpu_name = "cpu";

/// What is known of a backend without opening it.
struct Abilities {
  /// Set if a driver compiles and runs the kernels, on a device that the user may pick.
  const runtime::DriverApi* api = nullptr;
  /// The latest language that it takes, ES or desktop. Unset if it takes both.
  std::optional<shader::Language> language;
  /// It runs native code in place of kernels. So it cannot sweep, its wrong value is the fault of a reference, and it
  /// is only selected by name or where there is such code.
  bool runs_twins = false;
  /// It takes Vulkan GLSL and SPIR-V, and is a default only for those. Other kernels run on it when it is named.
  bool is_vulkan = false;
};

struct Entry {
  std::string_view name;
  Abilities abilities;
  /// The device is one of `abilities.api`, and means nothing without that. Throws Unsupported with the reason why the
  /// backend is unavailable.
  std::function<std::unique_ptr<runtime::Executor>(const runtime::Device&, const exec::CpuOptions&)> open;
};

/// In the order in which they run and are reported, `cpu` first.
std::span<const Entry> entries();

/// Each API that some entry has, once.
std::vector<const runtime::DriverApi*> driver_apis();

/// An executor that is not registered, such as a test's, has the default ones.
Abilities abilities_of(std::string_view name);

/// Those that run unless the user chooses.
std::vector<std::string> default_names();

/// Those that a case can be meant for, or a run can require: all that run kernels.
std::vector<std::string> kernel_runners();

/// Appends those that take Vulkan kernels, unless `names` has them.
void add_vulkan_runners(std::vector<std::string>& names);
/// The features and extensions of Vulkan that a module for it needs.
std::vector<std::string_view> vulkan_features_for(const shader::Module& module);

/// Appends those that run twins, unless `names` has them.
void add_twin_runners(std::vector<std::string>& names);

/// Opens a registered backend. `device` is as `--device` takes it; if it is empty, GLPARITY_DEVICE decides, and else
/// the default. Throws Unsupported with the reason why the backend is unavailable, and NoSuchDevice.
std::unique_ptr<runtime::Executor> open(std::string_view name, std::string_view device = "",
                                        const exec::CpuOptions& cpu = {});

}  // namespace glparity::backends
