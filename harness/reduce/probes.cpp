#include "harness/reduce/probes.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "harness/judge/compare.hpp"
#include "harness/report/text.hpp"

namespace glparity::reduce {

std::string heading(const model::Result& result) {
  std::string comment = report::printable(
      fmt::format("Written by glparity, on {} ({}):\n{}", result.device, result.driver, result.message));
  RE2::GlobalReplace(&comment, "(?m)^", "# ");
  return comment;
}

std::string probes(const Reduced& reduced, const shader::Resource& block, std::uint64_t offset, const Probe& probe) {
  const auto& [place, low, high] = reduced.witness;
  const std::string text = fmt::format("\n# {}{} is {} ({})\n", block.name, shader::path_at(block.type, offset),
                                       reduced.wrong.decimal(), reduced.wrong.hex());
  const bool outside =
      judge::ordinal(reduced.wrong) < judge::ordinal(low) || judge::ordinal(reduced.wrong) > judge::ordinal(high);
  if (outside && place.type != numeric::Scalar::boolean && !std::isnan(low.to_double() - high.to_double())) {
    return text + probe(">=", low) + probe("<=", high);
  }
  // The sign of a zero, a NaN or one field of a packed word shows only in the bits.
  const numeric::Scalar bits = numeric::integer_type(size_of(place.type), false);
  return text + (low == high ? probe("==", {bits, low.bits}) : probe("!=", {bits, reduced.wrong.bits}));
}

}  // namespace glparity::reduce
