// The GL backend of a build without EGL and libepoxy.

#include "harness/backends/gl/gl_backend.hpp"

#include "harness/base/errors.hpp"

namespace glparity::gl {

constexpr const char* why_absent = "glparity was built with GLPARITY_GL=OFF";

std::vector<runtime::Device> gl_devices() { throw Unsupported(why_absent); }

std::unique_ptr<runtime::Executor> make_gl_backend(std::string_view /*profile*/, const runtime::Device& /*device*/) {
  throw Unsupported(why_absent);
}

}  // namespace glparity::gl
