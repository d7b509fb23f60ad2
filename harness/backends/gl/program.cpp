#include "harness/backends/gl/program.hpp"

#include <algorithm>
#include <map>

#include "harness/backends/gl/explicit_bindings.hpp"
#include "harness/backends/gl/limits.hpp"
#include "harness/base/errors.hpp"

namespace glparity::gl {

using shader::CompileError;
using shader::Module;
using shader::Resource;

namespace {

/// The log of a shader or program whose `status` is false.
std::optional<std::string> failure_log(GLuint object, GLenum status, PFNGLGETSHADERIVPROC get,
                                       PFNGLGETSHADERINFOLOGPROC get_log) {
  GLint value = GL_FALSE;
  get(object, status, &value);
  if (value == GL_TRUE) return std::nullopt;
  get(object, GL_INFO_LOG_LENGTH, &value);
  std::string log(std::max(value, 1), '\0');
  get_log(object, static_cast<GLsizei>(log.size()), &value, log.data());
  log.resize(value);
  return log.empty() ? "the driver refuses the kernel, and gives no reason" : log;
}

Object link_module(const std::shared_ptr<Context>& context, const Module& module) {
  std::vector<std::string> units = module.source.units;
  if (context->es()) units.front() = with_distinct_bindings(module, std::move(units.front()));
  try {
    return link_program(context, module.source, units);
  } catch (const CompileError&) {
    // Not before: a driver counts only what its optimiser leaves, and may well accept more than the kernel declares.
    require_resources(module);
    throw;
  }
}

}  // namespace

Object link_program(const std::shared_ptr<Context>& context, const shader::PreparedSource& source,
                    const std::vector<std::string>& units) {
  if (context->es() && units.size() > 1) throw Unsupported("OpenGL ES links only one compute shader into a program");
  Object program(context, Object::Kind::program);
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    const Object shader(context, Object::Kind::compute_shader);
    const char* const text = units[unit].data();
    const auto length = static_cast<GLint>(units[unit].size());
    glShaderSource(shader.name(), 1, &text, &length);
    glCompileShader(shader.name());
    context->check("compiling a kernel");
    if (const auto log = failure_log(shader.name(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog)) {
      throw CompileError(source.translate_log(unit, *log), CompileError::Compiler::driver, source);
    }
    glAttachShader(program.name(), shader.name());
  }
  glLinkProgram(program.name());
  context->check("linking a kernel");
  if (const auto log = failure_log(program.name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog)) {
    // A position in a link log does not say which unit it is in.

    throw CompileError(units.size() == 1 ? source.translate_log(0, *log) : *log, CompileError::Compiler::driver, source,
                       true);
  }
  return program;
}

Program::Program(const std::shared_ptr<Context>& context, std::shared_ptr<const Module> module)
    : module_(std::move(module)), object_(link_module(context, *module_)) {
  glUseProgram(name());
  std::map<Resource::Kind, GLuint> units_taken;
  for (const Resource& resource : module_->resources) {
    GLuint& taken = units_taken[resource.kind];
    switch (resource.kind) {
      case Resource::Kind::storage_block:
      case Resource::Kind::uniform_block:
        slots_.push_back(place_block(resource, taken));
        break;
      case Resource::Kind::image:
      case Resource::Kind::sampler:
        slots_.push_back(place_opaque(resource, taken));
        break;
      case Resource::Kind::atomic_counters:
        slots_.push_back({.unit = std::max(resource.binding, 0)});
        break;
      case Resource::Kind::loose_uniforms:
        slots_.push_back({.uniforms = LooseUniforms(name(), resource.type)});
        break;
    }
    if (slots_.back().unit) ++taken;
  }
  context->check("inspecting a linked kernel");
}

Program::Slot Program::place_block(const Resource& resource, GLuint free_unit) const {
  const bool storage = resource.kind == Resource::Kind::storage_block;
  const GLenum interface = storage ? GL_SHADER_STORAGE_BLOCK : GL_UNIFORM_BLOCK;
  const GLuint block = glGetProgramResourceIndex(name(), interface, resource.name.c_str());
  if (block == GL_INVALID_INDEX) return {};
  Slot slot{.unit = free_unit};
  if (!storage) {
    glUniformBlockBinding(name(), block, free_unit);
  } else if (!object_.context()->es()) {
    glShaderStorageBlockBinding(name(), block, free_unit);
  } else {
    const GLenum property = GL_BUFFER_BINDING;
    GLint fixed = 0;
    glGetProgramResourceiv(name(), interface, block, 1, &property, 1, nullptr, &fixed);
    slot.unit = fixed;
  }
  if (resource.driver_layout && slot.layout.emplace(name(), block, resource).matches_host()) slot.layout.reset();
  return slot;
}

Program::Slot Program::place_opaque(const Resource& resource, GLuint free_unit) const {
  const GLint location = glGetUniformLocation(name(), resource.name.c_str());
  if (location < 0) return {};
  auto unit = static_cast<GLint>(free_unit);
  if (resource.kind == Resource::Kind::image && object_.context()->es()) {
    glGetUniformiv(name(), location, &unit);
  } else {
    glUniform1i(location, unit);
  }
  return {.unit = unit};
}

std::shared_ptr<const Program> ProgramCache::get(const std::shared_ptr<const Module>& module) {
  std::size_t hash = 0;
  for (const std::string& unit : module->source.units) hash = (hash * 31) + std::hash<std::string>{}(unit);
  return programs_.get({hash, module->source.units}, [&] { return std::make_shared<const Program>(context_, module); });
}

}  // namespace glparity::gl
