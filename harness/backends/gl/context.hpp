#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <new>
#include <set>
#include <string>
#include <string_view>

#include "harness/shader/target.hpp"

namespace glparity::gl {

/// "OpenGL ES 3.1" for `310 es`.
std::string api_name(const shader::Language& language);

/// A headless debug context. GL may be called only while a `Current` of it lives.
class Context {
 public:
  /// A context of at least the API version that goes with `language`. Throws Unsupported with the reason.
  Context(EGLDisplay display, const shader::Language& language, bool compatibility = false);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] bool es() const { return es_; }
  [[nodiscard]] bool compatibility() const { return compatibility_; }
  [[nodiscard]] bool hardware() const { return hardware_; }
  [[nodiscard]] const std::string& renderer() const { return renderer_; }
  [[nodiscard]] const std::set<std::string, std::less<>>& extensions() const { return extensions_; }
  [[nodiscard]] bool has(std::string_view extension) const { return extensions_.contains(extension); }
  /// True on desktop GL and ES 3.2, and on ES 3.1 with the EXT, OES or KHR extension of that name: "copy_image".
  [[nodiscard]] bool has_es32_feature(std::string_view name) const;

  /// Throws DriverError, with the debug messages since the last check, if GL has an error or the context is lost.
  void check(std::string_view doing);

 private:
  friend class Current;

  void query();
  /// Before ES 3.2 the functions of KHR_debug and KHR_robustness end in KHR, and ANGLE refuses the others.
  [[nodiscard]] bool has_only_khr_names() const { return es_ && version_ < 32; }

  EGLDisplay display_;
  EGLContext handle_ = EGL_NO_CONTEXT;
  bool es_;
  bool compatibility_;
  bool hardware_ = false;
  int version_ = 0;  ///< 10 * major + minor
  std::string renderer_;
  std::set<std::string, std::less<>> extensions_;
  std::string messages_;
  std::recursive_mutex mutex_;
};

/// Makes a context current for a scope, and then restores the one before. So a backend can move between threads, and
/// lives in peace with other backends and with the host program's own context.
class Current {
 public:
  /// Throws DriverError.
  explicit Current(Context& context);
  Current(Context& context, std::nothrow_t);
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current();

  explicit operator bool() const { return current_; }

 private:
  std::scoped_lock<std::recursive_mutex> lock_;
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext before_ = EGL_NO_CONTEXT;
  EGLSurface draw_ = EGL_NO_SURFACE;
  EGLSurface read_ = EGL_NO_SURFACE;
  EGLenum api_ = EGL_NONE;
  bool current_ = false;
  bool switched_ = false;
};

/// Owns the name of a GL object, and keeps its context alive.
class Object {
 public:
  enum class Kind : std::uint8_t {
    buffer,
    texture,
    sampler,
    framebuffer,
    query,
    vertex_array,
    compute_shader,
    vertex_shader,
    fragment_shader,
    program
  };

  Object(std::shared_ptr<Context> context, Kind kind);
  Object(Object&&) noexcept = default;
  Object& operator=(Object&&) = delete;
  ~Object();

  [[nodiscard]] GLuint name() const { return name_; }
  [[nodiscard]] const std::shared_ptr<Context>& context() const { return context_; }

 private:
  std::shared_ptr<Context> context_;  ///< null once moved from
  Kind kind_;
  GLuint name_ = 0;
};

}  // namespace glparity::gl
