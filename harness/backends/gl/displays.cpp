#include "harness/backends/gl/displays.hpp"

#include <dlfcn.h>

#include <fmt/format.h>
#include <atomic>
#include <cstdlib>

#include "harness/base/errors.hpp"

namespace glparity::gl {
namespace {

std::atomic<bool> unloading = false;

/// The library stays loaded, as libepoxy is about to keep it for good.
bool can_load(const char* library) { return dlopen(library, RTLD_LAZY | RTLD_LOCAL) != nullptr; }

bool has_client_extension(const char* name) { return epoxy_has_egl_extension(EGL_NO_DISPLAY, name); }

std::vector<EGLDisplay> candidate_displays() {
  if (!has_client_extension("EGL_EXT_device_enumeration") || !has_client_extension("EGL_EXT_platform_device")) {
    return {eglGetDisplay(EGL_DEFAULT_DISPLAY)};
  }
  EGLint count = 0;
  eglQueryDevicesEXT(0, nullptr, &count);
  std::vector<EGLDeviceEXT> devices(count);
  if (count > 0) eglQueryDevicesEXT(count, devices.data(), &count);
  std::vector<EGLDisplay> found;
  found.reserve(count);
  for (EGLint i = 0; i < count; ++i) {
    found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  }
  return found;
}

std::vector<EGLDisplay> open_displays() {
  if (!epoxy_has_egl()) throw Unsupported("libEGL.so.1 is not installed (Debian: libegl1)");
  std::vector<EGLDisplay> opened = candidate_displays();
  EGLint error = EGL_SUCCESS;
  std::erase_if(opened, [&error](EGLDisplay display) {
    if (display == EGL_NO_DISPLAY) return true;
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) return false;
    error = eglGetError();
    return true;
  });
  if (opened.empty() && error != EGL_SUCCESS)
    throw Unsupported(fmt::format(
        "EGL has a driver, but it does not start: eglInitialize gives the error {:#x}. It may need a display server",
        error));
  if (opened.empty()) throw Unsupported("EGL has no driver (Debian: libegl-mesa0 and libgl1-mesa-dri for llvmpipe)");
  // Handlers run last to first, so this one precedes those of the drivers that were just loaded.
  std::atexit([] { unloading = true; });
  return opened;
}

}  // namespace

const std::vector<EGLDisplay>& displays() {
  static const std::vector<EGLDisplay> opened = open_displays();
  return opened;
}

void require_client_library(bool es) {
  if (es && !can_load("libGLESv2.so.2")) throw Unsupported("libGLESv2.so.2 is not installed (Debian: libgles2)");
  if (!es && !can_load("libOpenGL.so.0") && !can_load("libGL.so.1")) {
    throw Unsupported("libOpenGL.so.0 is not installed (Debian: libopengl0)");
  }
}

bool drivers_are_unloading() { return unloading; }

}  // namespace glparity::gl
