#include "harness/plan/draws.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "glparity/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/data/resources.hpp"
#include "harness/data/values.hpp"
#include "harness/plan/corners.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using runtime::Launch;
using runtime::Memory;
using shader::Port;
using shader::Resource;

namespace {

bool has_role(const Resource& resource, Port::Role role) { return resource.port && resource.port->role == role; }

/// GL leaves the result undefined if a draw reads or writes what it draws to in any other way.
void refuse_feedback(const Launch& fragment, const Launch& stage, const data::Scope& scope, int line) {
  for (std::size_t i = 0; i < fragment.bindings.size(); ++i) {
    const runtime::Binding& target = fragment.bindings[i];
    if (!has_role(fragment.module->resources[i], Port::Role::color) || !target.memory) continue;
    for (std::size_t k = 0; k < stage.bindings.size(); ++k) {
      const Resource& other = stage.module->resources[k];
      const runtime::Binding& use = stage.bindings[k];
      if (&use == &target || use.memory != target.memory || !(other.read || other.written)) continue;
      const bool sees_all_levels = other.kind == Resource::Kind::sampler && !use.image.level;
      if (!sees_all_levels && use.image.level.value_or(0) != target.image.level.value_or(0)) continue;
      scope.fail(line, fmt::format("the {} and the {} have the same image, which GL leaves undefined; use two images, "
                                   "or two levels",
                                   data::describe(fragment.module->resources[i]), data::describe(other)));
    }
  }
}

/// By location if both have one, and else by name. GL matches blocks by name alone.
bool feeds(const Resource& output, const Resource& input, bool is_vulkan) {
  if (!has_role(output, Port::Role::varying)) return false;
  const Port& from = output.port.value();
  const Port& to = input.port.value();
  if ((is_vulkan || (from.block.empty() && to.block.empty())) && from.location >= 0 && to.location >= 0)
    return from.location == to.location;
  return from.block == to.block && output.name == runtime::vertex_output_for(input);
}

class Connector {
 public:
  Connector(const model::Dispatch& dispatch, const data::Scope& scope, runtime::Job& job)
      : draw_(dispatch.draw), line_(dispatch.line), scope_(scope), job_(job) {}

  void prepare_vertex_stage(Launch& vertex) {
    vertex.feeds_next = true;
    vertex.groups = {4, 1, 1};
    for (std::size_t i = 0; i < vertex.bindings.size(); ++i) {
      const Resource& resource = vertex.module->resources[i];
      if (resource.name == "gl_Position") output_memory(vertex, i);
      if (!has_role(resource, Port::Role::attribute) || !resource.read || vertex.bindings[i].memory) continue;
      const std::optional<model::Value> value =
          draw_.attributes.empty() ? usual_attribute(resource) : fixed_attribute(resource, *vertex.module);
      if (!value) {
        scope_.fail(line_, fmt::format("the vertex shader uses the attribute `{0}`, but nothing is bound to it; add "
                                       "[buffer.{0}] with an element for each of the four corners",
                                       resource.name));
      }
      vertex.bindings[i].memory = add(corner_values(resource, *value, scope_));
    }
  }

  void feed(Launch* vertex, Launch& fragment) {
    std::vector<std::string> inputs;
    for (std::size_t i = 0; i < fragment.bindings.size(); ++i) {
      const Resource& resource = fragment.module->resources[i];
      if (has_role(resource, Port::Role::raster))
        fragment.bindings[i].memory = add(Memory(std::vector<std::byte>(sizeof(shader::Raster))));
      if (!has_role(resource, Port::Role::varying)) continue;
      inputs.push_back(resource.name);
      if (resource.read)
        fragment.bindings[i].memory = vertex != nullptr ? from_vertex(*vertex, resource) : from_case(resource);
    }
    for (const auto& [name, value] : draw_.varyings) {
      if (std::ranges::count(inputs, name) == 0)
        scope_.fail(value.line,
                    fmt::format("the fragment shader has no input `{}`; {}", name, base::suggest(name, inputs)));
    }
  }

 private:
  [[nodiscard]] model::Value fixed_attribute(const Resource& input, const shader::Module& module) const {
    const auto is_generic = [](const Resource& each) {
      return has_role(each, Port::Role::attribute) && each.read && !each.name.starts_with("gl_");
    };
    auto found = std::ranges::find(draw_.attributes, input.name, &model::FixedAttribute::name);
    const int location = input.port.value().location;
    if (found == draw_.attributes.end() && is_generic(input) &&
        (location == 0 || (location < 0 && std::ranges::count_if(module.resources, is_generic) == 1)))
      found = std::ranges::find(draw_.attributes, "", &model::FixedAttribute::name);
    if (found == draw_.attributes.end())
      throw Unsupported(fmt::format("needs values for the attribute {}", input.name));
    return ramp(input, found->from, found->to);
  }

  std::size_t add(Memory memory) {
    job_.memories.push_back(std::make_shared<Memory>(std::move(memory)));
    return job_.memories.size() - 1;
  }

  std::size_t output_memory(Launch& vertex, std::size_t resource) {
    std::optional<std::size_t>& memory = vertex.bindings[resource].memory;
    if (!memory) memory = add(Memory::output(4 * runtime::payload_type(vertex.module->resources[resource]).stride));
    return *memory;
  }

  std::size_t from_case(const Resource& input) {
    const model::Value* const value = data::find_field(draw_.varyings, input.name);
    if (value == nullptr) {
      scope_.fail(line_,
                  fmt::format("the fragment shader uses the input `{0} {1}`, which nothing sets; add `varying.{1} = "
                              "{{ from = ..., to = ... }}`, or a `vertex` shader",
                              runtime::payload_type(input).element().name, input.name));
    }
    return add(corner_values(input, *value, scope_));
  }

  std::size_t from_vertex(Launch& vertex, const Resource& input) {
    const std::vector<Resource>& outputs = vertex.module->resources;
    const auto output =
        std::ranges::find_if(outputs, [&](const Resource& each) { return feeds(each, input, vertex.module->vulkan); });
    const std::string& type = runtime::payload_type(input).element().name;
    if (output == outputs.end() || runtime::payload_type(*output).element().name != type) {
      scope_.fail(line_,
                  fmt::format("the fragment shader uses the input `{} {}`, but the vertex shader has no such output",
                              type, input.name));
    }
    return output_memory(vertex, output - outputs.begin());
  }

  const model::Draw& draw_;
  int line_;
  const data::Scope& scope_;
  runtime::Job& job_;
};

}  // namespace

runtime::Drawing drawing_of(const model::Dispatch& dispatch, const Launch& fragment, const data::Scope& scope) {
  constexpr std::uint64_t most_pixels = 65536;
  std::optional<std::array<std::uint32_t, 2>> size;
  if (const std::vector<model::Value>& given = dispatch.draw.size; !given.empty()) {
    size = {static_cast<std::uint32_t>(scope.natural(given.front(), "`size`", most_pixels)),
            static_cast<std::uint32_t>(scope.natural(given.back(), "`size`", most_pixels))};
    if (std::ranges::min(*size) == 0) scope.fail(dispatch.line, "a draw needs a `size` of at least one pixel");
  }
  std::string unbound;
  for (std::size_t i = 0; i < fragment.bindings.size(); ++i) {
    const Resource& output = fragment.module->resources[i];
    const runtime::Binding& binding = fragment.bindings[i];
    if (!has_role(output, Port::Role::color)) continue;
    if (!binding.memory) {
      if (unbound.empty()) unbound = output.name;
      continue;
    }
    const auto [width, height, depth] = binding.image.shape.extent_at(binding.image.level.value_or(0));
    if (size && *size != std::array{width, height}) {
      scope.fail(dispatch.line, fmt::format("the image of `{}` is {} x {}, but the draw is {} x {}; give all one size",
                                            output.name, width, height, (*size)[0], (*size)[1]));
    }
    size = {width, height};
  }
  if (!size) {
    scope.fail(dispatch.line,
               unbound.empty() ? "the fragment shader has no output to take its size from; add `size = [width, height]`"
                               : fmt::format("nothing is bound to the output `{0}`; add [image.{0}]", unbound));
  }
  return {.size = *size, .pixels = {0, 0, (*size)[0], (*size)[1]}};
}

void connect_stages(const model::Dispatch& dispatch, Launch* vertex, Launch& fragment, const data::Scope& scope,
                    runtime::Job& job) {
  refuse_feedback(fragment, fragment, scope, dispatch.line);
  Connector connector(dispatch, scope, job);
  if (vertex != nullptr) {
    refuse_feedback(fragment, *vertex, scope, dispatch.line);
    connector.prepare_vertex_stage(*vertex);
  }
  connector.feed(vertex, fragment);
}

}  // namespace glparity::plan
