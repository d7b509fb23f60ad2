#include "harness/api/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/api/state.hpp"
#include "harness/data/texels.hpp"
#include "harness/data/types.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::api {

using numeric::Scalar;
using shader::Member;
using shader::Resource;
using shader::Type;

namespace {

std::optional<std::string> find_image_misfit(const shader::ImageShape& shape, const Resource& resource) {
  if (shape.dimension != resource.dimension) return "the image has another dimension";
  const Scalar texel = data::is_normalized(*shape.format) ? Scalar::f32 : shape.format->host_scalar();
  if (resource.format != nullptr ? resource.format == shape.format : texel == resource.type.scalar) return std::nullopt;
  return fmt::format("it takes {}, but the image is {}",
                     resource.format != nullptr ? resource.format->name : resource.type.name, shape.format->name);
}

/// Every scalar of the block must lie on one of its type in the repeated elements.
std::optional<std::string> find_scalar_misfit(const Type& element, const Type& block) {
  std::map<std::uint64_t, const Type*> host;
  shader::for_each_scalar(element, 0, 0, [&](const Type& scalar, std::uint64_t offset) { host[offset] = &scalar; });
  std::optional<std::string> misfit;
  shader::for_each_scalar(block, 0, 2, [&](const Type& scalar, std::uint64_t offset) {
    const auto found = host.find(offset % element.size);
    const bool fits = found != host.end() && found->second->size == scalar.size &&
                      (found->second->scalar == scalar.scalar ||
                       (scalar.scalar == Scalar::boolean && !numeric::is_float(found->second->scalar)));
    if (fits || misfit) return;
    misfit =
        fmt::format("`{}` at byte {} is {}, but a buffer of {} has {} there", shader::path_at(block, offset).substr(1),
                    offset, scalar.name, element.name, found == host.end() ? "padding" : found->second->name);
  });
  return misfit;
}

}  // namespace

std::optional<std::string> find_misfit(const AnyBuffer::State& buffer, const Resource& resource) {
  if (buffer.image.has_value() != runtime::is_image(resource))
    return runtime::is_image(resource) ? "it needs an Image" : "it needs a Buffer";
  if (buffer.image) return find_image_misfit(*buffer.image, resource);

  const Type& element = type_of(buffer.element);
  const std::uint64_t size = buffer.memory->size();
  const Type payload = runtime::payload_type(resource);
  const bool is_raw = element.size == 1;
  // Counters are addressed by offset, and a fixed array may be given as one element.
  if (payload.kind == Type::Kind::array && !is_raw && resource.kind != Resource::Kind::atomic_counters &&
      element.size != payload.stride && element.size != payload.size) {
    return fmt::format(
        "{} has a stride of {} bytes, but the buffer's element, {}, has {}; use an element with stride {}",
        payload.name, payload.stride, element.name, element.size, payload.stride);
  }
  const Member& last = resource.type.members.back();
  if (const std::uint64_t needed = last.offset + data::bytes_for(last.type, 0);
      size < needed || size % std::min(smallest_scalar(resource.type), 4U) != 0) {
    return fmt::format("it takes whole words and at least {} bytes, but the buffer has {}", needed, size);
  }
  return has_opaque(element) ? std::nullopt : find_scalar_misfit(element, resource.type);
}

bool is_same_shape(const Type& host, const Type& uniform) {
  if (host.kind != uniform.kind) return false;
  if (host.kind == Type::Kind::scalar) return host.scalar == uniform.scalar;
  const auto same = [](const Member& a, const Member& b) { return a.name == b.name && is_same_shape(a.type, b.type); };
  return host.count == uniform.count && std::ranges::equal(host.members, uniform.members, same);
}

}  // namespace glparity::api
