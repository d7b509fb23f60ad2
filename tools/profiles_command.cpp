#include <fmt/format.h>

#include "harness/backends/registry.hpp"
#include "harness/base/errors.hpp"
#include "harness/report/summary.hpp"
#include "tools/commands.hpp"

namespace glparity::cli {

using runtime::Device;
using runtime::DriverApi;

namespace {

void print_backend(const runtime::BackendInfo& info) {
  const shader::Limits& limits = info.target.limits;
  const auto axes = [](const std::array<std::uint32_t, 3>& v) { return fmt::format("{} x {} x {}", v[0], v[1], v[2]); };
  fmt::print("  {:<8} {}; GLSL {}\n", info.name, info.driver, info.target.language.name());
  fmt::print("           groups {}; group size {}, {} in all; subgroup size {}\n", axes(limits.group_count),
             axes(limits.group_size), limits.group_invocations,
             limits.subgroup_size == 0 ? "none" : std::to_string(limits.subgroup_size));
  fmt::print("           bytes: shared {}, storage block {}, uniform block {}\n", limits.shared_bytes,
             limits.storage_block_bytes, limits.uniform_block_bytes);
  if (info.loop_budget) fmt::print("           loops end silently after {} turns in all\n", *info.loop_budget);
}

void print_unavailable(const backends::Entry& entry, const Unsupported& reason) {
  fmt::print("  {:<8} unavailable: {}\n", entry.name, reason.what());
}

void print_device(const DriverApi& api, const Device& device, bool is_default) {
  fmt::print("\n{}device {}: {}; {}{}\n", api.name == "GL" ? "" : fmt::format("{} ", api.name), device.index,
             device.name, device.hardware ? "hardware" : "software", is_default ? ", selected" : "");
  for (const backends::Entry& entry : backends::entries()) {
    if (entry.abilities.api != &api) continue;
    try {
      print_backend(entry.open(device, {})->info());
    } catch (const Unsupported& reason) {
      print_unavailable(entry, reason);
    }
  }
}

void print_devices(const DriverApi& api, const std::string& choice) {
  try {
    const Device selected = runtime::pick_device(api, choice);
    for (const Device& device : choice.empty() ? api.devices() : std::vector{selected}) {
      print_device(api, device, device.index == selected.index);
    }
  } catch (const Unsupported& reason) {
    fmt::print("\n");
    for (const backends::Entry& entry : backends::entries()) {
      if (entry.abilities.api == &api) print_unavailable(entry, reason);
    }
  }
}

class ProfilesCommand final : public Command {
 public:
  void define(OptionTable& options) override {
    options.value(
        "--device", "TEXT", "only this device, by index or part of its name",
        [this](const std::string& text) { device_ = text; }, "GLPARITY_DEVICE");
  }

  int run(const std::vector<std::string>& arguments) override {
    if (!arguments.empty())
      throw InputError(fmt::format("`profiles` takes no `{}`; see its --help", arguments.front()));
    const auto cpu = backends::open(backends::cpu_name);
    fmt::print("processor: {}\n", cpu->info().device);
    print_backend(cpu->info());
    // A device may be known to only one API.
    std::vector<runtime::NoSuchDevice> misses;
    for (const DriverApi* const api : backends::driver_apis()) {
      try {
        print_devices(*api, device_);
      } catch (const runtime::NoSuchDevice& miss) {
        misses.push_back(miss);
      }
    }
    if (misses.size() == backends::driver_apis().size()) throw runtime::NoSuchDevice(misses.front());
    return report::exit_passed;
  }

 private:
  std::string device_;
};

}  // namespace

std::unique_ptr<Command> make_profiles_command() { return std::make_unique<ProfilesCommand>(); }

}  // namespace glparity::cli
