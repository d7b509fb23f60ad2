#pragma once

// The inputs and outputs of a draw, as any driver gets them.

#include <functional>
#include <span>

#include "harness/runtime/job.hpp"

namespace glparity::driver {

/// Calls `visit` for each port of that role which the shader uses, and which has a memory.
void for_each_port(
    const runtime::Launch& launch, shader::Port::Role role,
    const std::function<void(const shader::Resource&, const shader::Port&, const runtime::Binding&)>& visit);

inline std::uint64_t start_of(const runtime::Binding& binding) { return binding.range ? binding.range->offset : 0; }

/// Calls `visit` with each vector or scalar of an attribute, which has a location of its own, and its offset. Throws
/// Unsupported for one of 64 bits.
void for_each_location(const shader::Type& type, std::uint64_t offset,
                       const std::function<void(const shader::Type&, std::uint64_t)>& visit);

/// What transform feedback writes for one vertex. Throws Unsupported for an output that it cannot capture, and if all
/// vertices together take more than a buffer holds.
std::size_t captured_bytes(const runtime::Launch& vertex);

/// Puts what transform feedback wrote, which has no padding, into the memories of the outputs.
void unpack_outputs(const runtime::Job& job, const runtime::Launch& vertex, std::span<const std::byte> packed);

}  // namespace glparity::driver
