#include "harness/read/draft.hpp"

#include <algorithm>
#include <cmath>

#include "harness/data/resources.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::read {

using shader::Resource;

namespace {

std::size_t axes_of(const Resource& image) {
  return shader::spatial_axes(image.dimension) + (shader::is_layered(image.dimension) ? 1 : 0);
}

std::size_t axes_of(const shader::Module& module) {
  std::size_t axes = 3;
  while (axes > 1 && module.local_size.at(axes - 1) == 1) --axes;
  for (const Resource& resource : module.resources) {
    if (runtime::is_image(resource) && resource.written) axes = std::max(axes, axes_of(resource));
  }
  return axes;
}

Draft::Buffer::Start start_of(const Resource& resource) {
  if (resource.kind == Resource::Kind::atomic_counters) return Draft::Buffer::Start::zero;
  if (!resource.read) return Draft::Buffer::Start::empty;
  // What a kernel updates without an element for each invocation is a total, a counter or a set of bins.
  const bool accumulates = resource.written && !runtime::is_image(resource) && !resource.type.is_unsized();
  return accumulates && !numeric::is_float(runtime::payload_type(resource).scalar) ? Draft::Buffer::Start::zero
                                                                                   : Draft::Buffer::Start::random;
}

}  // namespace

Draft::Draft(const shader::Module& module, std::uint64_t invocations) {
  const std::size_t axes = axes_of(module);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const double rest = std::ceil(static_cast<double>(invocations) / static_cast<double>(length));
    const auto wanted =
        static_cast<std::uint64_t>(std::max(1.0, std::round(std::pow(rest, 1.0 / static_cast<double>(axes - axis)))));
    const std::uint64_t group = module.local_size.at(axis);
    extent.push_back((wanted + group - 1) / group * group);
    length *= extent.back();
  }
  for (const Resource& resource : module.resources) {
    if (runtime::holds_uniforms(resource) || !(resource.read || resource.written)) continue;
    const std::vector<std::string> names = runtime::names_of(resource);
    const auto unique = std::find_if(names.begin(), names.end() - 1, [&module](const std::string& name) {
      return data::resources_named(module, name).size() == 1;
    });
    Buffer& buffer = buffers.emplace_back(Buffer{*unique, &resource, start_of(resource), {}});
    if (!runtime::is_image(resource)) continue;
    buffer.image_size = extent;
    buffer.image_size.resize(axes_of(resource), 4);
  }
}

}  // namespace glparity::read
