#pragma once

#include <cstdint>
#include <string_view>

namespace glparity::references {

/// Who says that a bound holds, the strongest first.
enum class Authority : std::uint8_t { specification, vulkan, deqp, policy };

/// The sets of accuracy rules.
enum class Rules : std::uint8_t { glsl, vulkan };

std::string_view name_of(Authority authority);

}  // namespace glparity::references
