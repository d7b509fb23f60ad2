#include "harness/api/state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/errors.hpp"

namespace glparity::api {

using numeric::Number;
using numeric::Scalar;
using shader::Member;
using shader::Type;

bool has_opaque(const Type& type) {
  return (type.kind == Type::Kind::structure && type.members.empty()) ||
         std::ranges::any_of(type.members, has_opaque, &Member::type);
}

void require_described(const Type& type, std::string_view purpose) {
  if (!has_opaque(type)) return;
  throw InputError(fmt::format("{} needs to know the members of {}; specialise glparity::TypeOf", purpose, type.name));
}

std::vector<Number> scalars_of(const Data& data) {
  std::vector<Number> scalars;
  shader::for_each_scalar(type_of(data.type), 0, 0, [&](const Type& scalar, std::uint64_t offset) {
    const std::byte& first = data.bytes[offset];
    scalars.push_back(scalar.scalar == Scalar::boolean ? Number::of(first != std::byte{})
                                                       : Number::load(scalar.scalar, &first));
  });
  return scalars;
}

}  // namespace glparity::api
