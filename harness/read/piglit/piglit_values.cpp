#include "harness/read/piglit/piglit_values.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

namespace glparity::piglit {

using numeric::Number;
using numeric::Scalar;

namespace {

bool holds(const Comparison& comparison, Number observed, Number expected) {
  if (numeric::is_float(expected.type)) return comparison.holds(observed.to_double(), expected.to_double());
  if (expected.type == Scalar::i32) return comparison.holds(observed.as<std::int32_t>(), expected.as<std::int32_t>());
  if (expected.type == Scalar::i64) return comparison.holds(observed.as<std::int64_t>(), expected.as<std::int64_t>());
  return comparison.holds(observed.bits, expected.bits);
}

}  // namespace

std::optional<std::pair<Scalar, int>> uniform_type(std::string_view name) {
  constexpr std::array<std::pair<Scalar, std::string_view>, 6> prefixes{{{Scalar::f32, ""},
                                                                         {Scalar::f64, "d"},
                                                                         {Scalar::i32, "i"},
                                                                         {Scalar::u32, "u"},
                                                                         {Scalar::i64, "i64"},
                                                                         {Scalar::u64, "u64"}}};
  static const auto types = [&] {
    std::map<std::string, std::pair<Scalar, int>, std::less<>> all;
    for (const auto& [scalar, prefix] : prefixes) {
      all[std::string(numeric::glsl_name(scalar))] = {scalar, 1};
      for (int columns = 2; columns <= 4; ++columns) {
        all[fmt::format("{}vec{}", prefix, columns)] = {scalar, columns};
        if (!numeric::is_float(scalar)) continue;
        all[fmt::format("{}mat{}", prefix, columns)] = {scalar, columns * columns};
        for (int rows = 2; rows <= 4; ++rows)
          all[fmt::format("{}mat{}x{}", prefix, columns, rows)] = {scalar, columns * rows};
      }
    }
    return all;
  }();
  const auto found = types.find(name);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

Scalar read_buffer_type(Line& line) {
  if (line.accept("int")) return Scalar::i32;
  if (line.accept("uint")) return Scalar::u32;
  if (line.accept("int64")) return Scalar::i64;
  if (line.accept("uint64")) return Scalar::u64;
  if (line.accept("float")) return Scalar::f32;
  if (line.accept("double")) return Scalar::f64;
  line.fail("expected one of the types int, uint, int64, uint64, float and double");
}

Number nearest_passing(const Comparison& comparison, Number observed, Number bound) {
  const std::uint64_t mask = numeric::size_of(bound.type) == 4 ? UINT32_MAX : UINT64_MAX;
  for (const std::uint64_t bits : {observed.bits, bound.bits, bound.bits + 1, bound.bits - 1}) {
    if (holds(comparison, {bound.type, bits & mask}, bound)) return {bound.type, bits & mask};
  }
  return {bound.type, observed.bits ^ 1};  // nothing passes, as with an unsigned `< 0`
}

}  // namespace glparity::piglit
