#include "harness/judge/mismatch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/compare.hpp"
#include "harness/judge/unordered.hpp"
#include "harness/numeric/float_format.hpp"

namespace glparity::judge {

using numeric::Number;
using ranges::Allowed;
using shader::Type;

namespace {

/// "x = 1.5 (0x3fc00000), v = (1, 2)": what went into the element of a function's result that holds `site`.
std::string describe_arguments(const model::Plan& plan, const Sides& sides, const ViewSite& site) {
  const Type* const results = array_in(sides.check.view);
  if (results == nullptr) return "";
  const std::uint64_t element = site.index / (sides.scalars.size() / results->count);
  std::string text;
  for (const model::View& argument : plan.arguments) {
    const Type* const array = array_in(argument);
    if (array == nullptr || element >= array->count) continue;
    const auto bytes = plan.job.memories[argument.memory]->read();
    const bool single = array->element().kind == Type::Kind::scalar;
    std::string values;
    shader::for_each_scalar(array->element(), argument.offset + (element * array->stride), 0,
                            [&](const Type& scalar, std::uint64_t offset) {
                              const Number value = Number::load(scalar.scalar, &bytes[offset]);
                              values += (values.empty() ? "" : ", ") + value.decimal();
                              if (single) values += " (" + value.hex() + ")";
                            });
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", argument.name, single ? values : "(" + values + ")");
  }
  return text;
}

/// The last value on the way from `inside` to `outside` that meets the tolerance.
Number last_tolerated(const model::Tolerance& tolerance, Number expected, Number inside, double outside) {
  for (Number beyond = Number::from_double(inside.type, outside);;) {
    const Number middle = Number::from_double(inside.type, (inside.to_double() / 2) + (beyond.to_double() / 2));
    if (ordinal(middle) == ordinal(inside) || ordinal(middle) == ordinal(beyond)) return inside;
    (meets(tolerance, middle, expected) ? inside : beyond) = middle;
  }
}

}  // namespace

model::Mismatch describe_mismatch(const model::Plan& plan, const Sides& sides, const ViewSite& site,
                                  const Evidence* ranges) {
  model::Mismatch mismatch{.path = path_of(sides.check.view, site.offset),
                           .actual = sides.written(sides.actual, site),
                           .expected = sides.expected(site),
                           .arguments = describe_arguments(plan, sides, site)};
  // The yardstick's order is not that of the ranges.
  if (sides.check.unordered && ranges != nullptr && sides.known.empty()) mismatch.expected.reset();
  if (mismatch.actual && mismatch.expected) mismatch.error = describe_error(*mismatch.actual, *mismatch.expected);
  if (ranges != nullptr) {
    const Allowed allowed = ranges->allowed(sides.place(site));
    mismatch.allowed = allowed.written == Allowed::Written::no ? "not to be written" : allowed.text();
  }
  return mismatch;
}

std::optional<Witness> witness_of(const Sides& sides, const ViewSite& site, const Evidence* ranges) {
  if (sides.check.unordered) return std::nullopt;
  const ranges::ScalarPlace place = sides.place(site);
  if (ranges != nullptr) {
    const Allowed allowed = ranges->allowed(place);
    return Witness{place, allowed.low, allowed.high};
  }
  const Number expected = sides.expected(site).value_or(load(sides.initial, site));
  const Number nearest = expected.type == site.type ? expected : Number::from_double(site.type, expected.to_double());
  const model::Tolerance& tolerance = sides.check.tolerance;
  if (tolerance.exact || !tolerance.is_set()) return Witness{place, nearest, nearest};
  const double far = numeric::format_of(site.type).max();
  return Witness{place, last_tolerated(tolerance, expected, nearest, -far),
                 last_tolerated(tolerance, expected, nearest, far)};
}

}  // namespace glparity::judge
