// What the public classes hide.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "glparity/kernel.hpp"
#include "harness/glsl/image.hpp"
#include "harness/glsl/source.hpp"
#include "harness/glsl/type.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/runtime/twin.hpp"

namespace glparity::inline v1 {

struct DataType::State {
  Type type;  ///< with C++'s offsets, in which a bool is one byte; an opaque type is a structure without members
};

struct AnyBuffer::State {
  DataType element;
  std::shared_ptr<Memory> memory;
  std::optional<ImageShape> image;
};

struct Kernel::State {
  struct Bound {
    std::string name;
    AnyBuffer buffer;
    Sampler sampler;
  };

  std::shared_ptr<const KernelSource> source;
  std::shared_ptr<const Twin> twin;
  std::vector<std::shared_ptr<const void>> plugins;
  std::vector<Bound> bindings;                       ///< in order, as a later one may replace another name of its block
  std::vector<std::pair<std::string, Data>> values;  ///< in order, as a later one may be part of an earlier one
  std::optional<std::array<std::uint32_t, 3>> local_size;
};

inline const Type& type_of(const DataType& type) { return type.state().type; }

/// True if `type` is, or holds, a type that TypeOf does not describe. The message says how to describe one.
bool has_opaque(const Type& type);
void require_described(const Type& type, std::string_view purpose);

/// In declaration order.
std::vector<Number> scalars_of(const Data& data);

}  // namespace glparity::inline v1
