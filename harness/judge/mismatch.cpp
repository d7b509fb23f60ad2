#include "harness/judge/mismatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "harness/judge/compare.hpp"
#include "harness/numeric/float_format.hpp"
#include "harness/shader/image.hpp"

namespace glparity::judge {

using numeric::Number;
using ranges::Allowed;

namespace {

std::string pixel_at(const shader::ImageShape& shape, std::uint64_t offset) {
  std::uint64_t texel = offset / 4 / shape.format->channels;
  std::uint32_t level = 0;
  while (texel >= shape.texels_before(level + 1)) ++level;
  texel -= shape.texels_before(level);
  const auto [width, height, depth] = shape.extent_at(level);
  return fmt::format("pixel ({}, {}{}){}", texel % width, texel / width % height,
                     depth > 1 ? fmt::format(", {}", texel / width / height) : "",
                     shape.levels > 1 ? fmt::format(" of level {}", level) : "");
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
  model::Mismatch mismatch{
      .path = path_of(sides.check.view, site.offset),
      .actual = sides.written(sides.actual, site),
      .expected = sides.expected(site),
  };
  if (plan.samples)
    mismatch.arguments = plan.samples->describe(site.index / (sides.scalars.size() / plan.samples->meant.size()));
  const auto whole = std::ranges::find(plan.buffers, sides.check.view.memory, &model::View::memory);
  if (whole != plan.buffers.end() && whole->image) mismatch.arguments = pixel_at(*whole->image, site.offset);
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
