#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "harness/runtime/executor.hpp"

// Every function here may start EGL, which does not survive a fork: fork first, or fork and exec.

namespace glparity::gl {

struct GlProfile {
  std::string_view name;
  shader::Language language;
};

inline constexpr std::array<GlProfile, 6> gl_profiles{{
    {"gles3.1", {true, 310}},
    {"gles3.2", {true, 320}},
    {"gl4.3", {false, 430}},
    {"gl4.4", {false, 440}},
    {"gl4.5", {false, 450}},
    {"gl4.6", {false, 460}},
}};

struct GlDevice {
  std::size_t index = 0;  ///< in the list of `gl_devices`
  std::string name;       ///< the renderer: "llvmpipe (LLVM 15.0.6, 256 bits)"
  bool hardware = false;
};

/// The user named a device that this machine does not have: exit 1. The message lists those that it has.
class NoSuchDevice : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A kernel changed the guard bytes beside a buffer. The job has run to its end, and its memories hold the results.
class StrayStore : public std::runtime_error {
 public:
  StrayStore(const std::string& message, std::size_t overrun_memory)
      : std::runtime_error(message), memory(overrun_memory) {}

  std::size_t memory;  ///< index into Job::memories
};

/// The EGL devices on which a context opens; never empty. Throws Unsupported with the reason why there is none.
std::vector<GlDevice> gl_devices();

/// A device by its index, or by part of its name in any case. With an empty `choice`: the first hardware device, else
/// the first. Throws Unsupported if `choice` is empty and there is no device, and NoSuchDevice if it matches none.
GlDevice pick_gl_device(std::string_view choice);

/// Opens the profile of that name, one of `gl_profiles`. Throws Unsupported with the reason why it is unavailable.
///
/// Any number of backends may be open at once. `run` returns when the device has finished, and may throw StrayStore.
std::unique_ptr<runtime::Executor> make_gl_backend(std::string_view profile, const GlDevice& device);

}  // namespace glparity::gl
