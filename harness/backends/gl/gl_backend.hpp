#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "harness/runtime/device.hpp"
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

/// The EGL devices on which a context opens; never empty. Throws Unsupported with the reason why there is none.
std::vector<runtime::Device> gl_devices();

inline constexpr runtime::DriverApi gl_api{"GL", gl_devices};

/// Opens the profile of that name, one of `gl_profiles`. Throws Unsupported with the reason why it is unavailable.
///
/// Any number of backends may be open at once. `run` returns when the device has finished.
std::unique_ptr<runtime::Executor> make_gl_backend(std::string_view profile, const runtime::Device& device);

}  // namespace glparity::gl
