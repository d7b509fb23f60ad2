#include "harness/analysis/ranges/allowed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace glparity::ranges {

using numeric::Number;
using references::Fields;

namespace {

/// An integer's bits, changed so that they sort as its value does.
std::uint64_t rank(Number number) {
  return numeric::is_signed_integer(number.type) ? number.bits ^ (std::uint64_t{1} << ((8 * size_of(number.type)) - 1))
                                                 : number.bits;
}

/// Calls `visit` with a mask for each field that is compared by itself.
template <class Visit>
void for_each_field(Allowed::Fields fields, Visit visit) {
  if (fields == Allowed::Fields::whole) return visit(~std::uint64_t{0}, 0);
  const int width = fields == Allowed::Fields::bytes ? 8 : 16;
  for (int shift = 0; shift < 32; shift += width) visit((std::uint64_t{1} << width) - 1, shift);
}

/// One field of `number`. A half that may have either sign is taken without it.
std::uint64_t field_of(const Allowed& allowed, std::uint64_t number, std::uint64_t mask, int shift) {
  const bool has_either_sign = allowed.fields == Fields::half_floats &&
                               (((allowed.low.bits ^ allowed.high.bits) >> shift) & references::half_sign) != 0;
  return (number >> shift) & (has_either_sign ? references::half_sign - 1 : mask);
}

Number as_float(Number bits) {
  if (is_float(bits.type)) return bits;
  return {numeric::size_of(bits.type) == 4 ? numeric::Scalar::f32 : numeric::Scalar::f64, bits.bits};
}

}  // namespace

bool Allowed::admits(Number value) const {
  if (anything) return true;
  if (numeric::is_float(value.type) || fields == Fields::float_bits) {
    const double x = as_float(value).to_double();
    return x >= as_float(low).to_double() && x <= as_float(high).to_double();
  }
  const auto key = [this](Number number) { return fields == Fields::whole ? rank(number) : number.bits; };
  bool inside = true;
  for_each_field(fields, [&](std::uint64_t mask, int shift) {
    const auto field = [&](Number number) { return field_of(*this, key(number), mask, shift); };
    inside = inside && field(value) >= field(low) && field(value) <= field(high);
  });
  return inside;
}

std::uint64_t Allowed::choices() const {
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  if (anything) return most;
  if (fields == Fields::float_bits || numeric::is_float(low.type)) {
    const std::uint64_t sign = std::uint64_t{1} << ((8 * size_of(low.type)) - 1);
    const auto position = [sign](std::uint64_t bits) {
      return (bits & sign) != 0 ? sign - (bits ^ sign) : sign + bits;
    };
    return position(high.bits) - position(low.bits) + 1;
  }
  if (fields == Fields::whole) return std::min(rank(high) - rank(low), most - 1) + 1;
  std::uint64_t widest = 1;
  for_each_field(fields, [&](std::uint64_t mask, int shift) {
    widest = std::max(widest, field_of(*this, high.bits, mask, shift) - field_of(*this, low.bits, mask, shift) + 1);
  });
  return widest;
}

void Allowed::for_each_span(const std::function<void(double, double)>& visit) const {
  if (anything) return visit(-references::infinity, references::infinity);
  if (fields == Fields::whole) return visit(low.to_double(), high.to_double());
  if (fields == Fields::float_bits) return visit(as_float(low).to_double(), as_float(high).to_double());
  for_each_field(fields, [&](std::uint64_t mask, int shift) {
    visit(static_cast<double>(field_of(*this, low.bits, mask, shift)),
          static_cast<double>(field_of(*this, high.bits, mask, shift)));
  });
}

std::string Allowed::text() const {
  if (anything) return "anything";
  if (low == high) return low.decimal();
  if (fields == Fields::whole) return fmt::format("[{}, {}]", low.decimal(), high.decimal());
  if (fields == Fields::float_bits)
    return fmt::format("the bits of [{}, {}]", as_float(low).decimal(), as_float(high).decimal());
  return fmt::format("[{}, {}] in each {}", low.hex(), high.hex(),
                     fields == Fields::bytes    ? "byte"
                     : fields == Fields::halves ? "half"
                                                : "half, by magnitude where the sign is open");
}

}  // namespace glparity::ranges
