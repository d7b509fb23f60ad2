#include "harness/data/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/base/suggest.hpp"

namespace glparity::data {

using shader::Resource;

bool is_image(const Resource& resource) {
  return resource.kind == Resource::Kind::image || resource.kind == Resource::Kind::sampler;
}

std::string describe(const Resource& resource) {
  constexpr std::array<std::string_view, 6> kinds{"storage block",  "uniform block", "uniforms",
                                                  "atomic counter", "image",         "sampler"};
  return fmt::format("{} `{}`", kinds.at(static_cast<std::size_t>(resource.kind)), resource.name);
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

std::vector<std::size_t> resources_named(const shader::Module& module, std::string_view name) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < module.resources.size(); ++i) {
    if (std::ranges::count(names_of(module.resources[i]), name) != 0) found.push_back(i);
  }
  return found;
}

std::size_t resource_named(const shader::Module& module, std::string_view name, const Scope& scope, int line) {
  const std::vector<std::size_t> found = resources_named(module, name);
  if (found.size() > 1) {
    scope.fail(line, fmt::format("`{}` could mean the {} or the {}; bind them by those names", name,
                                 describe(module.resources[found[0]]), describe(module.resources[found[1]])));
  }
  if (found.empty()) {
    std::vector<std::string> known;
    for (const Resource& resource : module.resources) std::ranges::copy(names_of(resource), std::back_inserter(known));
    scope.fail(line, fmt::format("the kernel has no block or image `{}`; {}", name, base::suggest(name, known)));
  }
  return found.front();
}

model::View payload_of(const Resource& block) {
  if (block.type.members.size() != 1) return {.type = block.type};
  return {.offset = block.type.members.front().offset, .type = block.type.members.front().type};
}

}  // namespace glparity::data
