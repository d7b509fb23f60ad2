#include "references/builtins.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

#include "references/builtin_rows.hpp"

namespace glparity::references {

std::span<const Builtin> builtins() {
  static const std::vector<Builtin> table = [] {
    std::vector<Builtin> rows;
    for (const auto part : {builtin_rows::operators, builtin_rows::math, builtin_rows::geometry, builtin_rows::bits}) {
      std::ranges::move(part(), std::back_inserter(rows));
    }
    return rows;
  }();
  return table;
}

const Builtin& builtin_named(std::string_view name) {
  const auto found = std::ranges::find(builtins(), name, &Builtin::name);
  if (found == builtins().end()) throw std::out_of_range("no builtin is called " + std::string(name));
  return *found;
}

Term checked_conversion(numeric::Scalar type, Term x) {
  const Term result = convert(held_as(type), x);
  if (!numeric::is_float(x.type) || numeric::is_float(type) || type == numeric::Scalar::boolean) return result;
  const bool is_signed = numeric::is_signed_integer(type);
  const double limit = std::ldexp(1.0, static_cast<int>(8 * size_of(type)) - (is_signed ? 1 : 0));
  const Hazard hazard{Hazard::Kind::conversion,
                      is_signed ? "for a value that does not fit" : "for a negative value or one that does not fit"};
  return x.algebra->require(result, (x >= (is_signed ? -limit : 0)) & (x < limit), hazard, {x});
}

}  // namespace glparity::references
