#include "harness/read/draft.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "harness/data/resources.hpp"
#include "harness/data/types.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::read {

using shader::Resource;

namespace {

constexpr std::uint64_t cube_faces = 6;

std::size_t axes_of(const Resource& image) {
  return shader::spatial_axes(image.dimension) + (shader::is_layered(image.dimension) ? 1 : 0);
}

std::size_t axes_of(const shader::Module& module) {
  if (module.source.stage != shader::Stage::compute) return module.source.stage == shader::Stage::vertex ? 1 : 2;
  std::size_t axes = 3;
  while (axes > 1 && module.local_size.at(axes - 1) == 1) --axes;
  for (const Resource& resource : module.resources) {
    if (runtime::is_image(resource) && resource.written) axes = std::max(axes, axes_of(resource));
  }
  return axes;
}

std::uint64_t rounded_up(std::uint64_t number, std::uint64_t step) { return (number + step - 1) / step * step; }

bool is_written_cube(const Resource& resource) {
  return runtime::is_image(resource) && resource.written && shader::is_cube(resource.dimension);
}

/// The invocations on each axis, in whole groups.
std::vector<std::uint64_t> extent_of(const shader::Module& module, std::uint64_t invocations) {
  const auto root = [](std::uint64_t number, std::uint64_t parts, std::size_t degree) {
    const double share = std::ceil(static_cast<double>(number) / static_cast<double>(parts));
    return static_cast<std::uint64_t>(std::max(1.0, std::round(std::pow(share, 1.0 / static_cast<double>(degree)))));
  };
  const auto& group = module.local_size;
  if (module.source.stage == shader::Stage::compute && std::ranges::any_of(module.resources, is_written_cube)) {
    const std::uint64_t side = rounded_up(root(invocations, cube_faces, 2), std::lcm(group[0], group[1]));
    return {side, side, rounded_up(cube_faces, group[2])};
  }
  std::vector<std::uint64_t> extent(axes_of(module));
  std::uint64_t length = 1;
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    extent[axis] = rounded_up(root(invocations, length, extent.size() - axis), group.at(axis));
    length *= extent[axis];
  }
  return extent;
}

Draft::Buffer::Start start_of(const Resource& resource) {
  if (resource.kind == Resource::Kind::atomic_counters) return Draft::Buffer::Start::zero;
  if (!resource.read) return Draft::Buffer::Start::empty;
  // What a kernel updates without an element for each invocation is a total, a counter or a set of bins.
  const bool accumulates = resource.written && !runtime::is_image(resource) && !resource.type.is_unsized();
  return accumulates && !numeric::is_float(runtime::payload_type(resource).scalar) ? Draft::Buffer::Start::zero
                                                                                   : Draft::Buffer::Start::random;
}

bool is_used(const Resource& resource) { return resource.read || resource.written; }

/// Of the blocks that share a buffer, the one that needs the most of it gives it its name and type.
bool stands_for_its_aliases(const Resource& resource, const shader::Module& module, std::uint64_t length) {
  const auto rank = [&](const Resource& block) {
    return std::pair(data::bytes_for(block.type, length), module.resources.data() - &block);
  };
  return std::ranges::none_of(module.resources, [&](const Resource& other) {
    return is_used(other) && runtime::are_aliases(resource, other) && rank(other) > rank(resource);
  });
}

Draft::Buffer::Start start_with_aliases(const Resource& resource, const shader::Module& module) {
  const auto reads_it = [&](const Resource& other) { return other.read && runtime::are_aliases(resource, other); };
  return !resource.read && std::ranges::any_of(module.resources, reads_it) ? Draft::Buffer::Start::random
                                                                           : start_of(resource);
}

}  // namespace

Draft::Draft(std::shared_ptr<const shader::Module> kernel, std::uint64_t invocations,
             std::optional<std::array<std::uint64_t, 2>> pixels)
    : module(std::move(kernel)) {
  extent = pixels ? std::vector(pixels->begin(), pixels->end()) : extent_of(*module, invocations);
  for (const std::uint64_t along : extent) length *= along;
  for (const Resource& resource : module->resources) {
    if (runtime::holds_uniforms(resource) || runtime::is_internal(resource, module->source.stage) ||
        !is_used(resource) || !stands_for_its_aliases(resource, *module, length))
      continue;
    const std::vector<std::string> names = runtime::names_of(resource);
    const auto unique = std::find_if(names.begin(), names.end() - 1, [this](const std::string& name) {
      return data::resources_named(*module, name).size() == 1;
    });
    Buffer& buffer = buffers.emplace_back(Buffer{*unique, &resource, start_with_aliases(resource, *module)});
    if (runtime::is_image(resource)) {
      buffer.size = extent;
      buffer.size.resize(axes_of(resource), 4);
      const std::uint64_t side = resource.written ? extent[0] : 16;
      if (shader::is_cube(resource.dimension)) buffer.size = {side, side, cube_faces};
    } else if (resource.type.is_unsized()) {
      buffer.size = {length};
    }
  }
}

bool Draft::Buffer::sets(const std::string& member, std::optional<Setting::Source> source) const {
  return std::ranges::any_of(settings, [&](const Setting& setting) {
    return (setting.name.empty() || setting.name == member) && setting.source == source.value_or(setting.source);
  });
}

std::string Draft::axis_name(std::size_t axis) const {
  return extent.size() == 1 ? "length" : std::array{"width", "height", "depth"}.at(axis);
}

std::string Draft::length_name() const {
  std::string product = axis_name(0);
  for (std::size_t axis = 1; axis < extent.size(); ++axis) product += " * " + axis_name(axis);
  return product;
}

model::Value::Table Draft::params() const {
  model::Value::Table table;
  for (std::size_t axis = 0; axis < extent.size(); ++axis)
    table.push_back({axis_name(axis), {static_cast<std::int64_t>(extent[axis])}});
  if (is_square) table[1].value = {axis_name(0)};
  return table;
}

}  // namespace glparity::read
