#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace glparity::runtime {

struct Device {
  std::size_t index = 0;  ///< among the devices of its API
  std::string name;       ///< the renderer: "llvmpipe (LLVM 15.0.6, 256 bits)"
  bool hardware = false;
};

/// The user named a device that this machine does not have: exit 1. The message lists those that it has.
class NoSuchDevice : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A way to reach drivers, which several backends may share.
struct DriverApi {
  std::string_view name;  ///< "GL"
  /// Never empty: throws Unsupported with the reason why there is none. A driver that this starts may not survive a
  /// fork, so fork first, or fork and exec.
  std::vector<Device> (*devices)();
};

/// A device by its index, or by part of its name in any case. With an empty `choice`: the first hardware device, else
/// the first. Throws Unsupported if `choice` is empty and there is no device, and NoSuchDevice if it matches none.
Device pick_device(const DriverApi& api, std::string_view choice);

}  // namespace glparity::runtime
