#include "harness/sweep/axes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "harness/numeric/float_format.hpp"

namespace glparity::sweeps {

using numeric::Number;

namespace {

std::uint64_t sign_of(const Axis& axis) { return std::uint64_t{1} << (axis.bits() - 1); }
std::uint64_t mask_of(const Axis& axis) { return (2 * sign_of(axis)) - 1; }

}  // namespace

int Axis::bits() const { return precision != numeric::Precision::high ? 16 : static_cast<int>(8 * size_of(type)); }

Number Axis::value(std::uint64_t pattern) const {
  if (is_half()) return Number::of(numeric::from_half(static_cast<std::uint16_t>(pattern)));
  if (bits() == 16 && type == numeric::Scalar::i32) return Number::of<std::int32_t>(static_cast<std::int16_t>(pattern));
  return {type, pattern};
}

bool Axis::contains(Number number) const {
  return !range || (number.to_double() >= range->first && number.to_double() <= range->second);
}

std::uint64_t Axis::pattern_of_rank(std::uint64_t rank) const {
  if (numeric::is_float(type) && rank < sign_of(*this)) return ~rank & mask_of(*this);
  return numeric::is_float(type) || numeric::is_signed_integer(type) ? rank ^ sign_of(*this) : rank;
}

std::uint64_t Axis::rank_of(Number number) const {
  const std::uint64_t pattern = is_half() ? numeric::to_half(number.as<float>()) : number.bits & mask_of(*this);
  if (numeric::is_float(type) && pattern >= sign_of(*this)) return ~pattern & mask_of(*this);
  return numeric::is_float(type) || numeric::is_signed_integer(type) ? pattern ^ sign_of(*this) : pattern;
}

std::pair<std::uint64_t, std::uint64_t> Axis::ranks() const {
  const std::uint64_t lowest = numeric::is_float(type) ? rank_of(Number::from_double(type, -HUGE_VAL)) : 0;
  const std::uint64_t highest = mask_of(*this) - lowest;
  if (!range) return {lowest, highest};
  const auto value_at = [this](std::uint64_t rank) { return value(pattern_of_rank(rank)).to_double(); };
  if (value_at(highest) < range->first || value_at(lowest) > range->second) return {1, 0};
  // The furthest rank from `inside`, towards `end`, that still passes.
  const auto search = [&](std::uint64_t inside, std::uint64_t end, auto passes) {
    for (std::uint64_t step = sign_of(*this); step > 0; step /= 2) {
      if ((end > inside ? end - inside : inside - end) < step) continue;
      const std::uint64_t next = end > inside ? inside + step : inside - step;
      if (passes(value_at(next))) inside = next;
    }
    return inside;
  };
  return {search(highest, lowest, [this](double x) { return x >= range->first; }),
          search(lowest, highest, [this](double x) { return x <= range->second; })};
}

std::string Arguments::bits() const {
  std::string text;
  for (const Number& number : *this) text += (text.empty() ? "" : ",") + number.hex();
  return text;
}

Point parse_point(const std::string& bits) {
  Point point{};
  const char* next = bits.c_str();
  for (std::uint64_t& argument : point) {
    char* end = nullptr;
    argument = std::strtoull(next, &end, 16);
    next = *end == ',' ? end + 1 : end;
  }
  return point;
}

std::string describe(const std::vector<Axis>& axes, const Point& point) {
  std::string text;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Number number{axes[i].type, point[i]};
    text += fmt::format("{}{} = {} ({})", i == 0 ? "" : ", ", axes[i].name, number.decimal(), number.hex());
  }
  return text;
}

}  // namespace glparity::sweeps
