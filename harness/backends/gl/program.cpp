#include "harness/backends/gl/program.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <map>

#include "harness/backends/gl/explicit_bindings.hpp"
#include "harness/backends/gl/limits.hpp"
#include "harness/backends/gl/stand_ins.hpp"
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

void attach(const Object& program, const shader::PreparedSource& source, const std::vector<std::string>& units) {
  const std::shared_ptr<Context>& context = program.context();
  if (context->es() && units.size() > 1) {
    throw Unsupported(fmt::format("OpenGL ES links only one {} shader into a program",
                                  shader::stage_names.at(static_cast<std::size_t>(source.stage))));
  }
  constexpr std::array kinds{Object::Kind::compute_shader, Object::Kind::vertex_shader, Object::Kind::fragment_shader};
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    const Object shader(context, kinds.at(static_cast<std::size_t>(source.stage)));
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
}

void link(const Object& program, const shader::PreparedSource& source) {
  glLinkProgram(program.name());
  program.context()->check("linking a kernel");
  if (const auto log = failure_log(program.name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog)) {
    // A position in a link log does not say which unit it is in.
    const bool is_one_unit = source.units.size() == 1 && source.stage == shader::Stage::compute;
    throw CompileError(is_one_unit ? source.translate_log(0, *log) : *log, CompileError::Compiler::driver, source,
                       true);
  }
}

void attach_other_stage(const Object& program, const Stages& stages) {
  const Module& last = *stages.last;
  if (stages.vertex) return attach(program, stages.vertex->source, stages.vertex->source.units);
  if (last.source.stage == shader::Stage::fragment || program.context()->es()) {
    const shader::PreparedSource other = stand_in_for_other_stage(last);
    attach(program, other, other.units);
    glBindAttribLocation(program.name(), 0, corner_attribute);
  }
  std::vector<const char*> names(stages.captured.size());
  std::ranges::transform(stages.captured, names.begin(), &std::string::c_str);
  if (!names.empty())
    glTransformFeedbackVaryings(program.name(), static_cast<GLsizei>(names.size()), names.data(),
                                GL_INTERLEAVED_ATTRIBS);
}

Object link_stages(const std::shared_ptr<Context>& context, const Stages& stages) {
  const Module& module = *stages.last;
  std::vector<std::string> units = module.source.units;
  if (context->es()) units.front() = with_distinct_bindings(module, std::move(units.front()));
  try {
    Object program(context, Object::Kind::program);
    attach(program, module.source, units);
    if (module.source.stage != shader::Stage::compute) attach_other_stage(program, stages);
    link(program, module.source);
    return program;
  } catch (const CompileError&) {
    // Not before: a driver counts only what its optimiser leaves, and may well accept more than the kernel declares.
    require_resources(module);
    if (stages.vertex) require_resources(*stages.vertex);
    throw;
  }
}

}  // namespace

Object link_program(const std::shared_ptr<Context>& context, const shader::PreparedSource& source,
                    const std::vector<std::string>& units) {
  Object program(context, Object::Kind::program);
  attach(program, source, units);
  if (source.stage != shader::Stage::compute) glProgramParameteri(program.name(), GL_PROGRAM_SEPARABLE, GL_TRUE);
  link(program, source);
  return program;
}

Program::Program(const std::shared_ptr<Context>& context, Stages stages)
    : stages_(std::move(stages)), object_(link_stages(context, stages_)) {
  glUseProgram(name());
  std::map<Resource::Kind, GLuint> units_taken;
  for (const Module* const module : {stages_.vertex.get(), stages_.last.get()}) {
    if (module == nullptr) continue;
    std::vector<Slot>& slots = slots_[module->source.stage];
    for (const Resource& resource : module->resources) {
      GLuint& taken = units_taken[resource.kind];
      if (slots.emplace_back(place(resource, taken)).unit) ++taken;
    }
  }
  context->check("inspecting a linked kernel");
}

Program::Slot Program::place(const Resource& resource, GLuint free_unit) const {
  if (resource.port) return {};
  if (resource.kind == Resource::Kind::atomic_counters) return {.unit = std::max(resource.binding, 0)};
  if (resource.kind == Resource::Kind::loose_uniforms) return {.uniforms = LooseUniforms(name(), resource.type)};
  const bool is_opaque = resource.kind == Resource::Kind::image || resource.kind == Resource::Kind::sampler;
  return is_opaque ? place_opaque(resource, free_unit) : place_block(resource, free_unit);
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

std::shared_ptr<const Program> ProgramCache::get(const Stages& stages) {
  std::vector<std::string> texts = stages.captured;
  for (const Module* const module : {stages.vertex.get(), stages.last.get()}) {
    if (module == nullptr) continue;
    texts.emplace_back(shader::stage_names.at(static_cast<std::size_t>(module->source.stage)));
    std::ranges::copy(module->source.units, std::back_inserter(texts));
  }
  std::size_t hash = 0;
  for (const std::string& text : texts) hash = (hash * 31) + std::hash<std::string>{}(text);
  return programs_.get({hash, std::move(texts)}, [&] { return std::make_shared<const Program>(context_, stages); });
}

}  // namespace glparity::gl
