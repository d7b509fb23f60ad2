#include "harness/backends/gl/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "harness/backends/gl/displays.hpp"
#include "harness/base/errors.hpp"

namespace glparity::gl {

using shader::Language;

namespace {

constexpr std::size_t max_message_bytes = 8192;

EGLenum api_of(bool es) { return es ? EGL_OPENGL_ES_API : EGL_OPENGL_API; }

EGLConfig choose_config(EGLDisplay display, bool es) {
  EGLConfig config = EGL_NO_CONFIG_KHR;
  if (epoxy_has_egl_extension(display, "EGL_KHR_no_config_context")) return config;
  const std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
                                     EGL_NONE};
  EGLint count = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &count);
  return config;
}

/// Robust buffer access is not asked for: it would hide the stray stores that guard bytes are there to show.
EGLContext create_context(EGLDisplay display, const Language& language, bool compatibility, bool report_resets) {
  std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION,  language.version / 100, EGL_CONTEXT_MINOR_VERSION,
                                 language.version / 10 % 10, EGL_CONTEXT_FLAGS_KHR,  EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR};
  if (compatibility)
    attributes.insert(attributes.end(),
                      {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT});
  if (report_resets) {
    attributes.push_back(language.es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                     : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR);
    attributes.push_back(EGL_LOSE_CONTEXT_ON_RESET);
  }
  attributes.push_back(EGL_NONE);
  return eglCreateContext(display, choose_config(display, language.es), EGL_NO_CONTEXT, attributes.data());
}

void GLAPIENTRY collect_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum severity, GLsizei /*length*/,
                                const GLchar* text, const void* messages) {
  auto& collected = *static_cast<std::string*>(const_cast<void*>(messages));
  if (severity == GL_DEBUG_SEVERITY_NOTIFICATION || type == GL_DEBUG_TYPE_PERFORMANCE) return;
  if (collected.size() < max_message_bytes) collected += fmt::format("\n{}", text);
}

std::string error_name(GLenum error) {
  switch (error) {
    case GL_INVALID_ENUM:
      return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE:
      return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION:
      return "GL_INVALID_OPERATION";
    case GL_OUT_OF_MEMORY:
      return "GL_OUT_OF_MEMORY";
    case GL_CONTEXT_LOST:
      return "GL_CONTEXT_LOST";
    default:
      return fmt::format("error {:#x}", error);
  }
}

}  // namespace

std::string api_name(const Language& language) {
  return fmt::format("OpenGL{} {}.{}", language.es ? " ES" : "", language.version / 100, language.version / 10 % 10);
}

Context::Context(EGLDisplay display, const Language& language, bool compatibility)
    : display_(display), es_(language.es), compatibility_(compatibility) {
  require_client_library(es_);
  const EGLenum api_before = eglQueryAPI();
  if (eglBindAPI(api_of(es_)) == EGL_TRUE) {
    handle_ = create_context(display, language, compatibility, true);
    if (handle_ == EGL_NO_CONTEXT) handle_ = create_context(display, language, compatibility, false);
  }
  eglBindAPI(api_before);
  if (handle_ == EGL_NO_CONTEXT)
    throw Unsupported("the driver has no " + api_name(language) + (compatibility ? " compatibility profile" : ""));
  const Current current(*this, std::nothrow);
  if (!current) {
    eglDestroyContext(display_, handle_);
    throw Unsupported("the driver cannot use a context without a window (EGL_KHR_surfaceless_context)");
  }
  query();
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glDisable(GL_DITHER);
  if (!es_) {  // as ES has them
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glEnable(GL_FRAMEBUFFER_SRGB);
  }
  if (compatibility) glClampColor(GL_CLAMP_VERTEX_COLOR, GL_FALSE);
  if (has_es32_feature("debug")) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    (has_only_khr_names() ? glDebugMessageCallbackKHR : glDebugMessageCallback)(collect_message, &messages_);
  }
}

Context::~Context() {
  if (!drivers_are_unloading()) eglDestroyContext(display_, handle_);
}

void Context::query() {
  version_ = epoxy_gl_version();
  renderer_ = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  constexpr std::array software{"llvmpipe", "softpipe", "SwiftShader", "Software Rasterizer", "Basic Render Driver"};
  hardware_ = std::ranges::none_of(software, [&](const char* name) { return renderer_.find(name) != renderer_.npos; });
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; ++i) extensions_.emplace(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)));
}

bool Context::has_es32_feature(std::string_view name) const {
  constexpr std::array vendors{"EXT", "OES", "KHR"};
  return version_ >= (es_ ? 32 : 43) ||
         std::ranges::any_of(vendors, [&](const char* vendor) { return has(fmt::format("GL_{}_{}", vendor, name)); });
}

void Context::check(std::string_view doing) {
  const std::string messages = std::exchange(messages_, {});
  GLenum error = glGetError();
  const bool reports_resets = version_ >= (es_ ? 32 : 45) || has("GL_KHR_robustness");
  if (reports_resets &&
      (has_only_khr_names() ? glGetGraphicsResetStatusKHR : glGetGraphicsResetStatus)() != GL_NO_ERROR)
    error = GL_CONTEXT_LOST;
  if (error == GL_NO_ERROR) return;
  // A driver may hold one flag for each kind of error, and a lost context reports its own for ever.
  for (int flags = 0; flags < 8 && glGetError() != GL_NO_ERROR;) ++flags;
  throw DriverError(fmt::format("{} reported {} while {}{}", renderer_, error_name(error), doing, messages));
}

Current::Current(Context& context) : Current(context, std::nothrow) {
  if (!current_) throw DriverError(fmt::format("cannot make the context of {} current", context.renderer()));
}

Current::Current(Context& context, std::nothrow_t) : lock_(context.mutex_) {
  if (drivers_are_unloading()) return;
  before_ = eglGetCurrentContext();
  current_ = before_ == context.handle_;
  if (current_) return;
  display_ = before_ == EGL_NO_CONTEXT ? context.display_ : eglGetCurrentDisplay();
  draw_ = eglGetCurrentSurface(EGL_DRAW);
  read_ = eglGetCurrentSurface(EGL_READ);
  api_ = eglQueryAPI();
  eglBindAPI(api_of(context.es_));
  current_ = eglMakeCurrent(context.display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context.handle_) == EGL_TRUE;
  switched_ = true;
}

Current::~Current() {
  if (!switched_) return;
  eglBindAPI(api_);
  eglMakeCurrent(display_, draw_, read_, before_);
}

Object::Object(std::shared_ptr<Context> context, Kind kind) : context_(std::move(context)), kind_(kind) {
  if (kind == Kind::buffer) glGenBuffers(1, &name_);
  if (kind == Kind::texture) glGenTextures(1, &name_);
  if (kind == Kind::sampler) glGenSamplers(1, &name_);
  if (kind == Kind::framebuffer) glGenFramebuffers(1, &name_);
  if (kind == Kind::query) glGenQueries(1, &name_);
  if (kind == Kind::compute_shader) name_ = glCreateShader(GL_COMPUTE_SHADER);
  if (kind == Kind::vertex_shader) name_ = glCreateShader(GL_VERTEX_SHADER);
  if (kind == Kind::fragment_shader) name_ = glCreateShader(GL_FRAGMENT_SHADER);
  if (kind == Kind::vertex_array) glGenVertexArrays(1, &name_);
  if (kind == Kind::program) name_ = glCreateProgram();
}

Object::~Object() {
  if (!context_) return;
  const Current current(*context_, std::nothrow);
  if (!current) return;
  if (kind_ == Kind::buffer) glDeleteBuffers(1, &name_);
  if (kind_ == Kind::texture) glDeleteTextures(1, &name_);
  if (kind_ == Kind::sampler) glDeleteSamplers(1, &name_);
  if (kind_ == Kind::framebuffer) glDeleteFramebuffers(1, &name_);
  if (kind_ == Kind::query) glDeleteQueries(1, &name_);
  if (kind_ == Kind::vertex_array) glDeleteVertexArrays(1, &name_);
  if (kind_ == Kind::compute_shader || kind_ == Kind::vertex_shader || kind_ == Kind::fragment_shader)
    glDeleteShader(name_);
  if (kind_ == Kind::program) glDeleteProgram(name_);
}

}  // namespace glparity::gl
