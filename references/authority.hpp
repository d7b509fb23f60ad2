#pragma once

#include <cstdint>
#include <string_view>

namespace glparity::references {

/// Who says that a bound holds, the strongest first.
enum class Authority : std::uint8_t { specification, deqp, policy };

std::string_view name_of(Authority authority);

}  // namespace glparity::references
