#include "references/authority.hpp"

namespace glparity::references {

std::string_view name_of(Authority authority) {
  if (authority == Authority::specification) return "the specification";
  return authority == Authority::deqp ? "dEQP" : "glparity's policy";
}

}  // namespace glparity::references
