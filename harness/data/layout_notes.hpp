#pragma once

#include <string>

#include "harness/shader/type.hpp"

namespace glparity::data {

/// Where a host that packs its values tightly would first go wrong: "`shift` is at offset 16 and has a stride of 16,
/// not 8". Empty if the type has no padding inside. `name` is what a value of the type is called.
std::string first_padding(const shader::Type& type, const std::string& name);

}  // namespace glparity::data
