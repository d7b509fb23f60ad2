// What the public classes hide.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "glparity/kernel.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/runtime/memory.hpp"
#include "harness/runtime/twin.hpp"
#include "harness/shader/image.hpp"
#include "harness/shader/module.hpp"
#include "harness/shader/source.hpp"
#include "harness/shader/type.hpp"

namespace glparity::inline v1 {

struct DataType::State {
  shader::Type
      type;  ///< with C++'s offsets, in which a bool is one byte; an opaque type is a structure without members
};

struct AnyBuffer::State {
  DataType element;
  std::shared_ptr<runtime::Memory> memory;
  std::optional<shader::ImageShape> image;
};

struct Kernel::State {
  struct Bound {
    std::string name;
    AnyBuffer buffer;
    Sampler sampler;
    std::optional<std::uint32_t> level;
    std::optional<shader::ByteRange> range;
  };

  std::shared_ptr<const glsl::KernelSource> source;
  std::shared_ptr<const runtime::Twin> twin;
  std::vector<std::shared_ptr<const void>> plugins;
  std::vector<Bound> bindings;                       ///< in order, as a later one may replace another name of its block
  std::vector<std::pair<std::string, Data>> values;  ///< in order, as a later one may be part of an earlier one
  std::map<std::string, std::vector<Data>> varyings;
  std::optional<std::array<std::uint32_t, 3>> local_size;
};

}  // namespace glparity::inline v1

namespace glparity::api {

inline const shader::Type& type_of(const DataType& type) { return type.state().type; }

/// True if `type` is, or holds, a type that TypeOf does not describe. The message says how to describe one.
bool has_opaque(const shader::Type& type);
void require_described(const shader::Type& type, std::string_view purpose);

/// In declaration order.
std::vector<numeric::Number> scalars_of(const Data& data);

}  // namespace glparity::api
