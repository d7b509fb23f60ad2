#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "harness/data/scope.hpp"
#include "harness/model/plan.hpp"
#include "harness/shader/type.hpp"

namespace glparity::data {

/// A scalar, vector or matrix type with an optional precision, "mediump vec3", in std430 layout.
std::optional<shader::Type> parse_type(std::string_view text);
/// The same, with an error that suggests a name.
shader::Type parse_type(std::string_view text, const Scope& scope, int line);

/// Without the elements of an array of unknown length.
std::uint64_t scalar_count(const shader::Type& type);
/// The bytes that a value takes when its array of unknown length, if any, has `length` elements.
std::uint64_t bytes_for(const shader::Type& type, std::uint64_t length);
/// `type` with that length for its array of unknown length.
shader::Type with_length(shader::Type type, std::uint64_t length);

/// What `count` counts in a type: the elements of the type itself if it is an array, else those of the array of unknown
/// length that ends it. Any other type is its own single element.
struct Elements {
  explicit Elements(const shader::Type& type);

  const shader::Type* element;
  std::optional<std::uint64_t> fixed_length;
  std::uint64_t head = 0;   ///< scalars before the first element
  std::uint64_t width = 0;  ///< scalars in an element

  [[nodiscard]] std::uint64_t scalars(std::uint64_t length) const { return head + (length * width); }
};

/// The part of `view` that a path such as "velocity", "[3].mass" or "position.x" leads to. A member of an array is that
/// member of every element.
model::View select(model::View view, std::string_view path, const Scope& scope, int line);

std::vector<numeric::Number> read_scalars(const model::View& view, std::span<const std::byte> bytes);

}  // namespace glparity::data
