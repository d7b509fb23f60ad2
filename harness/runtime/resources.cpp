#include "harness/runtime/resources.hpp"

#include <algorithm>

namespace glparity::runtime {

using shader::Resource;

bool is_image(const Resource& resource) {
  return resource.kind == Resource::Kind::image || resource.kind == Resource::Kind::sampler;
}

bool holds_uniforms(const Resource& resource) {
  return resource.kind == Resource::Kind::loose_uniforms || resource.kind == Resource::Kind::uniform_block;
}

std::vector<std::string> names_of(const Resource& resource) {
  if (resource.kind == Resource::Kind::loose_uniforms) return {};
  std::vector<std::string> names;
  if (!resource.instance.empty()) names.push_back(resource.instance);
  if (!is_image(resource) && (resource.type.members.size() == 1 || resource.kind == Resource::Kind::atomic_counters)) {
    for (const shader::Member& member : resource.type.members) names.push_back(member.name);
  }
  if (std::ranges::find(names, resource.name) == names.end()) names.push_back(resource.name);
  return names;
}

std::string vertex_output_for(const Resource& input) {
  if (input.name == "gl_Color") return "gl_FrontColor";
  return input.name == "gl_SecondaryColor" ? "gl_FrontSecondaryColor" : input.name;
}

bool is_internal(const Resource& resource, shader::Stage stage, bool feeds_next) {
  if (!resource.port) return false;
  return resource.port->role == shader::Port::Role::raster ||
         (resource.port->role == shader::Port::Role::varying && (stage == shader::Stage::fragment || feeds_next));
}

const shader::Type& payload_type(const Resource& block) {
  return block.type.members.size() == 1 ? block.type.members.front().type : block.type;
}

}  // namespace glparity::runtime
