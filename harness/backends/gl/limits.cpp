#include "harness/backends/gl/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"

namespace glparity::gl {

using shader::Resource;

namespace {

struct NamedLimit {
  GLenum query;
  std::string_view name;
};

struct ResourceLimits {
  Resource::Kind kind;
  std::string_view plural;
  std::array<NamedLimit, 3> count;  ///< by Stage
  NamedLimit bindings;
};

constexpr std::array<ResourceLimits, 5> resource_limits{{
    {Resource::Kind::storage_block,
     "storage blocks",
     {{{GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, "GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS"},
       {GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, "GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS"},
       {GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS, "GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS"}}},
     {GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS"}},
    {Resource::Kind::uniform_block,
     "uniform blocks",
     {{{GL_MAX_COMPUTE_UNIFORM_BLOCKS, "GL_MAX_COMPUTE_UNIFORM_BLOCKS"},
       {GL_MAX_VERTEX_UNIFORM_BLOCKS, "GL_MAX_VERTEX_UNIFORM_BLOCKS"},
       {GL_MAX_FRAGMENT_UNIFORM_BLOCKS, "GL_MAX_FRAGMENT_UNIFORM_BLOCKS"}}},
     {GL_MAX_UNIFORM_BUFFER_BINDINGS, "GL_MAX_UNIFORM_BUFFER_BINDINGS"}},
    {Resource::Kind::atomic_counters,
     "atomic counter buffers",
     {{{GL_MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS, "GL_MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS"},
       {GL_MAX_VERTEX_ATOMIC_COUNTER_BUFFERS, "GL_MAX_VERTEX_ATOMIC_COUNTER_BUFFERS"},
       {GL_MAX_FRAGMENT_ATOMIC_COUNTER_BUFFERS, "GL_MAX_FRAGMENT_ATOMIC_COUNTER_BUFFERS"}}},
     {GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS, "GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS"}},
    {Resource::Kind::image,
     "images",
     {{{GL_MAX_COMPUTE_IMAGE_UNIFORMS, "GL_MAX_COMPUTE_IMAGE_UNIFORMS"},
       {GL_MAX_VERTEX_IMAGE_UNIFORMS, "GL_MAX_VERTEX_IMAGE_UNIFORMS"},
       {GL_MAX_FRAGMENT_IMAGE_UNIFORMS, "GL_MAX_FRAGMENT_IMAGE_UNIFORMS"}}},
     {GL_MAX_IMAGE_UNITS, "GL_MAX_IMAGE_UNITS"}},
    {Resource::Kind::sampler,
     "samplers",
     {{{GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS, "GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS"},
       {GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS, "GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS"},
       {GL_MAX_TEXTURE_IMAGE_UNITS, "GL_MAX_TEXTURE_IMAGE_UNITS"}}},
     {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, "GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS"}},
}};

constexpr std::array<NamedLimit, 3> uniform_component_limits{
    {{GL_MAX_COMPUTE_UNIFORM_COMPONENTS, "GL_MAX_COMPUTE_UNIFORM_COMPONENTS"},
     {GL_MAX_VERTEX_UNIFORM_COMPONENTS, "GL_MAX_VERTEX_UNIFORM_COMPONENTS"},
     {GL_MAX_FRAGMENT_UNIFORM_COMPONENTS, "GL_MAX_FRAGMENT_UNIFORM_COMPONENTS"}}};

void require_within(std::uint64_t needed, std::string_view what, const NamedLimit& limit) {
  gl::require_within(needed, what, query_limit(limit.query), limit.name);
}

std::array<std::uint32_t, 3> query_axes(GLenum limit) {
  std::array<std::uint32_t, 3> axes{};
  for (GLuint axis = 0; axis < 3; ++axis) {
    GLint value = 0;
    glGetIntegeri_v(limit, axis, &value);
    axes[axis] = value;
  }
  return axes;
}

void require_axes(const std::array<std::uint32_t, 3>& needed, std::string_view what,
                  const std::array<std::uint32_t, 3>& limits, std::string_view limit_name) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (needed[axis] <= limits[axis]) continue;
    gl::require_within(needed[axis], fmt::format("{} along {}", what, "xyz"[axis]), limits[axis], limit_name);
  }
}

std::uint64_t used_components(const Resource& uniforms) {
  std::uint64_t words = 0;
  for (std::size_t i = 0; i < uniforms.uses.size(); ++i) {
    if (!uniforms.uses[i].read) continue;
    shader::for_each_scalar(uniforms.type.members[i].type, 0, 0,
                            [&](const shader::Type& scalar, std::uint64_t /*offset*/) { words += scalar.size / 4; });
  }
  return words;
}

}  // namespace

std::uint64_t query_limit(GLenum limit) {
  GLint64 value = 0;
  glGetInteger64v(limit, &value);
  return value;
}

shader::Limits query_limits(const Context& context) {
  const auto narrow = [](GLenum limit) { return static_cast<std::uint32_t>(query_limit(limit)); };
  return {.group_count = query_axes(GL_MAX_COMPUTE_WORK_GROUP_COUNT),
          .group_size = query_axes(GL_MAX_COMPUTE_WORK_GROUP_SIZE),
          .group_invocations = narrow(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
          .shared_bytes = narrow(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
          .storage_block_bytes = query_limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
          .uniform_block_bytes = query_limit(GL_MAX_UNIFORM_BLOCK_SIZE),
          .subgroup_size = context.has("GL_KHR_shader_subgroup") ? narrow(GL_SUBGROUP_SIZE_KHR) : 0};
}

void require_group_count(const std::array<std::uint32_t, 3>& groups, const shader::Limits& limits) {
  require_axes(groups, "work groups", limits.group_count, "GL_MAX_COMPUTE_WORK_GROUP_COUNT");
}

void require_variable_local_size(const std::array<std::uint32_t, 3>& size) {
  require_axes(size, "invocations a group", query_axes(GL_MAX_COMPUTE_VARIABLE_GROUP_SIZE_ARB),
               "GL_MAX_COMPUTE_VARIABLE_GROUP_SIZE_ARB");
  require_within(std::uint64_t{size[0]} * size[1] * size[2], "invocations a group",
                 {GL_MAX_COMPUTE_VARIABLE_GROUP_INVOCATIONS_ARB, "GL_MAX_COMPUTE_VARIABLE_GROUP_INVOCATIONS_ARB"});
}

void require_extent(const shader::ImageShape& shape) {
  NamedLimit limit{GL_MAX_TEXTURE_SIZE, "GL_MAX_TEXTURE_SIZE"};
  if (shape.dimension == shader::ImageDimension::d3) limit = {GL_MAX_3D_TEXTURE_SIZE, "GL_MAX_3D_TEXTURE_SIZE"};
  if (shader::is_cube(shape.dimension)) limit = {GL_MAX_CUBE_MAP_TEXTURE_SIZE, "GL_MAX_CUBE_MAP_TEXTURE_SIZE"};
  if (shape.dimension == shader::ImageDimension::buffer)
    limit = {GL_MAX_TEXTURE_BUFFER_SIZE, "GL_MAX_TEXTURE_BUFFER_SIZE"};
  const std::uint32_t axes = shader::spatial_axes(shape.dimension);
  require_within(*std::max_element(shape.extent.begin(), shape.extent.begin() + axes), "texels along an axis", limit);
  if (shader::is_layered(shape.dimension)) {
    require_within(shape.extent[axes], "layers", {GL_MAX_ARRAY_TEXTURE_LAYERS, "GL_MAX_ARRAY_TEXTURE_LAYERS"});
  }
}

void require_resources(const shader::Module& module) {
  const auto stage = static_cast<std::size_t>(module.source.stage);
  for (const ResourceLimits& limits : resource_limits) {
    std::uint64_t used = 0;
    for (const Resource& resource : module.resources) {
      if (resource.kind != limits.kind || resource.port) continue;
      if (resource.read || resource.written) ++used;
      require_within(resource.binding + 1, fmt::format("bindings to reach `{}`", resource.name), limits.bindings);
    }
    require_within(used, limits.plural, limits.count.at(stage));
  }
  for (const Resource& resource : module.resources) {
    if (resource.kind == Resource::Kind::loose_uniforms) {
      require_within(used_components(resource), "uniform components", uniform_component_limits.at(stage));
    } else if (resource.kind == Resource::Kind::uniform_block) {
      require_within(resource.type.size, fmt::format("bytes for `{}`", resource.name),
                     {GL_MAX_UNIFORM_BLOCK_SIZE, "GL_MAX_UNIFORM_BLOCK_SIZE"});
    } else if (resource.kind == Resource::Kind::storage_block) {
      require_within(resource.type.size, fmt::format("bytes for `{}`", resource.name),
                     {GL_MAX_SHADER_STORAGE_BLOCK_SIZE, "GL_MAX_SHADER_STORAGE_BLOCK_SIZE"});
    }
  }
}

}  // namespace glparity::gl
