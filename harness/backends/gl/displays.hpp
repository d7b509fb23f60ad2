#pragma once

#include <epoxy/egl.h>

#include <vector>

namespace glparity::gl {

/// The initialised EGL display of each device; never empty. Throws Unsupported with the reason why there is none.
///
/// Displays are never terminated: EGL does not count their users, and the host program may be one.
const std::vector<EGLDisplay>& displays();

/// Throws Unsupported if the library of that API is missing, which would make libepoxy abort.
void require_client_library(bool es);

/// True once the process has begun to run the drivers' exit handlers, after which EGL must not be called.
bool drivers_are_unloading();

}  // namespace glparity::gl
