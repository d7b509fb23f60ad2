#include "references/authority.hpp"

namespace glparity::references {

std::string_view name_of(Authority authority) {
  if (authority == Authority::specification) return "the specification";
  if (authority == Authority::vulkan) return "Vulkan's precision rules";
  return authority == Authority::deqp ? "dEQP" : "glparity's policy";
}

}  // namespace glparity::references
