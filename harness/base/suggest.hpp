#pragma once

#include <span>
#include <string>
#include <string_view>

namespace glparity::base {

/// How to go on from a wrong name: "did you mean `scale`?" if one is near, else a list of the right ones.
std::string suggest(std::string_view wrong, std::span<const std::string> known);

}  // namespace glparity::base
