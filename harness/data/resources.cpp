#include "harness/data/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/base/suggest.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::data {

using shader::Resource;

std::string describe(const Resource& resource) {
  constexpr std::array<std::string_view, 6> kinds{"storage block",  "uniform block", "uniforms",
                                                  "atomic counter", "image",         "sampler"};
  if (resource.port)
    return fmt::format("{} `{}`",
                       resource.port->role == shader::Port::Role::attribute ? "attribute"
                       : resource.read                                      ? "input"
                                                                            : "output",
                       resource.name);
  return fmt::format("{} `{}`", kinds.at(static_cast<std::size_t>(resource.kind)), resource.name);
}

std::vector<std::size_t> resources_named(const shader::Module& module, std::string_view name) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < module.resources.size(); ++i) {
    if (std::ranges::count(runtime::names_of(module.resources[i]), name) != 0) found.push_back(i);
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
    for (const Resource& resource : module.resources)
      std::ranges::copy(runtime::names_of(resource), std::back_inserter(known));
    scope.fail(line, fmt::format("the kernel has no block or image `{}`; {}", name, base::suggest(name, known)));
  }
  return found.front();
}

model::View payload_of(const Resource& block) {
  return {.offset = block.type.members.size() == 1 ? block.type.members.front().offset : 0,
          .type = runtime::payload_type(block)};
}

}  // namespace glparity::data
