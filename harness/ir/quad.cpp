#include "harness/ir/quad.hpp"

#include <array>
#include <utility>

namespace glparity::ir {

using references::Term;

Quad::Quad(CodeBuilder& builder)
    : builder_(builder), group_(builder, 4), is_whole_(equals(group_.ballot(builder.truth(true)), 0xf)) {}

Term Quad::difference(Term value, std::uint32_t axis, bool is_fine) const {
  // The numbers of lanes have no precision.
  const numeric::Precision precision = std::exchange(builder_.context().precision, numeric::Precision::high);
  const std::uint32_t step = 1U << axis;
  const Term own = group_.lane() & (3 ^ step);
  const Term other = own ^ (3 ^ step);
  const auto at = [&](Term lane) { return builder_.shuffle(value, select(is_whole_, lane, group_.lane())); };
  const std::array values{at(own), at(own | step), at(other), at(other | step)};
  builder_.context().precision = precision;
  const Term fine = values[1] - values[0];
  return is_fine ? fine : builder_.either(fine, values[3] - values[2]);
}

Term Quad::require_whole(Term value) const {
  return builder_.require(value, is_whole_, {references::Hazard::Kind::derivative}, {});
}

}  // namespace glparity::ir
