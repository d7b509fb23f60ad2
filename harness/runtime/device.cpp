#include "harness/runtime/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/base/errors.hpp"

namespace glparity::runtime {
namespace {

/// A number is never part of a name: "1" must not pick "llvmpipe (LLVM 15.0.6)" where device 1 is missing. But "4090"
/// may pick a card, as no machine has that many.
bool matches(const Device& device, std::string_view choice) {
  const bool is_index = choice.size() <= 2 && std::ranges::all_of(choice, [](char c) { return c >= '0' && c <= '9'; });
  if (is_index) return choice == std::to_string(device.index);
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return !std::ranges::search(device.name, choice, {}, lower, lower).empty();
}

}  // namespace

Device pick_device(const DriverApi& api, std::string_view choice) {
  if (choice.empty()) {
    const std::vector<Device> devices = api.devices();
    const auto hardware = std::ranges::find_if(devices, &Device::hardware);
    return hardware == devices.end() ? devices.front() : *hardware;
  }
  std::string others;
  try {
    for (const Device& device : api.devices()) {
      if (matches(device, choice)) return device;
      others += fmt::format("{}{}: {}", others.empty() ? "this machine has " : "; ", device.index, device.name);
    }
  } catch (const Unsupported& none) {
    others = none.what();
  }
  throw NoSuchDevice(fmt::format("no device matches `{}`: {}", choice, others));
}

}  // namespace glparity::runtime
