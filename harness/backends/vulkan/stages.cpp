#include "harness/backends/vulkan/stages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/backends/driver/ports.hpp"
#include "harness/base/errors.hpp"
#include "harness/front/glsl/compile.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::vulkan {

using runtime::Binding;
using runtime::Launch;
using shader::Port;
using shader::Resource;
using Locations = std::map<std::size_t, std::uint32_t>;

namespace {

std::size_t index_of(const Resource& resource, const Launch& launch) {
  return &resource - launch.module->resources.data();
}

/// One after the other, used or not, so that the members of a block stay together.
Locations in_order(const shader::Module& module, Port::Role role) {
  Locations locations;
  std::uint32_t next = 0;
  for (std::size_t i = 0; i < module.resources.size(); ++i) {
    const Resource& resource = module.resources[i];
    if (!resource.port || resource.port->role != role || (!resource.read && resource.port->block.empty())) continue;
    locations[i] = next;
    next += spirv::locations_of(runtime::payload_type(resource).element());
  }
  return locations;
}

std::vector<Attribute> attributes_of(const Launch& launch, Port::Role role, const Locations& locations) {
  std::vector<Attribute> attributes;
  driver::for_each_port(launch, role, [&](const Resource& input, const Port&, const Binding& from) {
    attributes.push_back({locations.at(index_of(input, launch)), &runtime::payload_type(input), &from});
  });
  return attributes;
}

/// Its attributes and its outputs have the same locations. At depth 0.5, as in GL, it fills the viewport.
Program::Shader stand_in_for(std::span<const Attribute> inputs) {
  std::string declarations;
  std::string statements;
  for (const auto& [location, array, from] : inputs) {
    driver::for_each_location(array->element(), 0, [](const shader::Type&, std::uint64_t) {});
    declarations += fmt::format("layout(location = {0}) in {1} in{0};\nlayout(location = {0}) out {1} out{0};\n",
                                location, array->element().name);
    statements += fmt::format("out{0} = in{0};\n", location);
  }
  const std::string text = fmt::format(
      "#version 450\n{}void main() {{\n{}gl_Position = vec4(gl_VertexIndex % 2 * 2 - 1, gl_VertexIndex / 2 * 2 - 1, "
      "0.5, 1);\n}}\n",
      declarations, statements);
  Program::Shader shader{glsl::compile({.units = {{"the other stage", text}}, .stage = shader::Stage::vertex}, {})};
  for (std::size_t i = 0; i < shader.module->resources.size(); ++i) {
    if (const int location = shader.module->resources[i].port.value().location; location >= 0)
      shader.wiring.locations[i] = location;
  }
  return shader;
}

}  // namespace

Stages::Stages(const Launch& launch, const Launch* vertex) {
  if (!launch.drawing) {
    vertex_bytes = driver::captured_bytes(launch);
    spirv::Wiring wiring{.locations = in_order(*launch.module, Port::Role::attribute), .draws_points = true};
    driver::for_each_port(launch, Port::Role::varying, [&](const Resource& output, const Port&, const Binding&) {
      wiring.captured.push_back(index_of(output, launch));
    });
    attributes = attributes_of(launch, Port::Role::attribute, wiring.locations);
    shaders = {{launch.module, std::move(wiring)}};
    launches = {&launch};
    return;
  }
  spirv::Wiring of_fragment{.locations = in_order(*launch.module, Port::Role::varying)};
  attributes = attributes_of(launch, Port::Role::varying, of_fragment.locations);
  if (vertex == nullptr) {
    shaders = {stand_in_for(attributes)};
  } else {
    // The planner has given an output and the input that it feeds one memory.
    spirv::Wiring wiring{.locations = in_order(*vertex->module, Port::Role::attribute)};
    driver::for_each_port(*vertex, Port::Role::varying, [&](const Resource& output, const Port&, const Binding& to) {
      const auto fed =
          std::ranges::find(attributes, to.memory, [](const Attribute& input) { return input.from->memory; });
      if (fed != attributes.end()) wiring.locations[index_of(output, *vertex)] = fed->location;
    });
    attributes = attributes_of(*vertex, Port::Role::attribute, wiring.locations);
    shaders = {{vertex->module, std::move(wiring)}};
  }
  std::uint32_t next = 0;
  for (const Resource& output : launch.module->resources) {
    if (!output.port || output.port->role != Port::Role::color) continue;
    const std::uint32_t location = output.port->location >= 0 ? output.port->location : next;
    next = std::max(next, location + 1);
    of_fragment.locations[index_of(output, launch)] = location;
  }
  driver::for_each_port(launch, Port::Role::color, [&](const Resource& output, const Port& port, const Binding& to) {
    colors.push_back({of_fragment.locations.at(index_of(output, launch)), port.channels, &to});
  });
  shaders.push_back({launch.module, std::move(of_fragment)});
  launches = {vertex, &launch};
}

}  // namespace glparity::vulkan
