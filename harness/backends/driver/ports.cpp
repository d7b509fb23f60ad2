#include "harness/backends/driver/ports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/backends/driver/limits.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::driver {

using runtime::Binding;
using runtime::Launch;
using shader::Port;
using shader::Resource;
using shader::Type;

void for_each_port(const Launch& launch, Port::Role role,
                   const std::function<void(const Resource&, const Port&, const Binding&)>& visit) {
  for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
    const Resource& resource = launch.module->resources[i];
    if (resource.port && resource.port->role == role && (resource.read || resource.written) &&
        launch.bindings[i].memory)
      visit(resource, *resource.port, launch.bindings[i]);
  }
}

void for_each_location(const Type& type, std::uint64_t offset,
                       const std::function<void(const Type&, std::uint64_t)>& visit) {
  if (type.kind == Type::Kind::matrix || type.kind == Type::Kind::array) {
    for (std::uint64_t i = 0; i < type.count; ++i) for_each_location(type.element(), offset + (i * type.stride), visit);
    return;
  }
  if (type.kind == Type::Kind::structure || numeric::size_of(type.scalar) == 8)
    throw Unsupported("glparity has no attributes of the type " + type.name);
  visit(type, offset);
}

std::size_t captured_bytes(const Launch& vertex) {
  std::size_t bytes = 0;
  for_each_port(vertex, Port::Role::varying, [&](const Resource& output, const Port&, const Binding&) {
    const Type& type = runtime::payload_type(output).element();
    if (type.kind == Type::Kind::structure || numeric::size_of(type.scalar) == 8)
      throw Unsupported(fmt::format("glparity cannot capture `{}`, which is a {}", output.name, type.name));
    shader::for_each_scalar(type, 0, 0, [&](const Type& scalar, std::uint64_t) { bytes += scalar.size; });
  });
  require_within(std::uint64_t{vertex.groups[0]} * std::max<std::size_t>(bytes, 1), "bytes of outputs",
                 runtime::max_memory_bytes, "the limit of a buffer");
  return bytes;
}

void unpack_outputs(const runtime::Job& job, const Launch& vertex, std::span<const std::byte> packed) {
  const std::size_t vertex_bytes = captured_bytes(vertex);
  std::size_t from = 0;
  for_each_port(vertex, Port::Role::varying, [&](const Resource& output, const Port&, const Binding& to) {
    const Type& array = runtime::payload_type(output);
    const std::span<std::byte> bytes = job.memories.at(to.memory.value())
                                           ->write()
                                           .subspan(start_of(to), to.range ? to.range->size : std::dynamic_extent);
    const std::uint64_t count = std::min<std::uint64_t>(vertex.groups[0], bytes.size() / array.stride);
    shader::for_each_scalar(array.element(), 0, 0, [&](const Type& scalar, std::uint64_t offset) {
      for (std::uint64_t i = 0; i < count; ++i)
        std::memcpy(&bytes[(i * array.stride) + offset], &packed[(i * vertex_bytes) + from], scalar.size);
      from += scalar.size;
    });
  });
}

}  // namespace glparity::driver
