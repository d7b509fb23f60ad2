#include "references/range_integers.hpp"

#include <functional>
#include <stdexcept>

#include "references/evaluate.hpp"
#include "references/range_fields.hpp"

namespace glparity::references::intervals {
namespace {

constexpr double most_combinations = 16;

Range between(std::initializer_list<double> values, int grain = 0) {
  return fresh(std::min(values), std::max(values), static_cast<std::int16_t>(std::clamp(grain, 0, 64)));
}

Range by_enumeration(const RangeCall& call) {
  const auto count = [](const Range& x) { return static_cast<int>(x.high - x.low) + 1; };
  double low = infinity;
  double high = -infinity;
  int grain = 64;
  for (int i = 0; i < count(call.x[0]); ++i) {
    for (int j = 0; j < count(call.x[1]); ++j) {
      if (call.same_operands && i != j) continue;
      const std::array operands{numeric::Number::from_double(call.operand_type, call.x[0].low + i),
                                numeric::Number::from_double(call.operand_type, call.x[1].low + j)};
      const double result = evaluate(call.op, call.result_type, operands).to_double();
      low = std::min(low, result);
      high = std::max(high, result);
      grain = std::min<int>(grain, grain_of(result));
    }
  }
  return between({low, high}, grain);
}

/// The least 2^n - 1 that is at least `x`.
double all_ones(double x) { return x < 1 ? 0 : std::exp2(std::ilogb(x) + 1) - 1; }

Range masked(const Range& x, const Range& mask) {
  if (mask.low < 0) return x.low < 0 ? any_value() : between({0, x.high});
  const double span = mask.high + 1;
  const bool keeps_order =
      mask.is_point() && mask.high == all_ones(mask.high) && std::floor(x.low / span) == std::floor(x.high / span);
  if (!keeps_order) return between({0, x.low < 0 ? mask.high : std::min(x.high, mask.high)});
  const double above = std::floor(x.low / span) * span;
  return between({x.low - above, x.high - above}, x.grain);
}

Range by_bounds(const RangeCall& call) {
  const Range& x = call.x[0];
  const Range& y = call.x[1];
  const auto corners = [&](auto function, int grain = 0) {
    return between({function(x.low, y.low), function(x.low, y.high), function(x.high, y.low), function(x.high, y.high)},
                   grain);
  };
  const int common = std::min(x.grain, y.grain);
  const bool is_count = y.low >= 0 && y.high < 8 * size_of(call.operand_type);
  switch (call.op) {
    case Op::add:
      return corners(std::plus{}, common);
    case Op::subtract:
      return corners(std::minus{}, common);
    case Op::multiply:
      return corners(std::multiplies{}, x.grain + y.grain);
    case Op::divide:
      return y.contains(0) ? any_value() : corners([](double a, double b) { return std::trunc(a / b); });
    case Op::remainder:
      if (y.low <= 0) return any_value();
      if (y.is_point() && std::trunc(x.low / y.low) == std::trunc(x.high / y.low))
        return corners([](double a, double b) { return std::fmod(a, b); });
      return between({x.low < 0 ? 1 - y.high : 0, y.high - 1});
    case Op::negate:
      return between({-x.low, -x.high});
    case Op::abs:
      return between({x.least(), x.magnitude()});
    case Op::min:
      return corners([](double a, double b) { return std::min(a, b); });
    case Op::max:
      return corners([](double a, double b) { return std::max(a, b); });
    case Op::shift_left:
      return is_count ? corners([](double a, double n) { return a * std::exp2(n); }, x.grain + static_cast<int>(y.low))
                      : any_value();
    case Op::shift_right:
      return is_count ? corners([](double a, double n) { return std::floor(a / std::exp2(n)); }) : any_value();
    case Op::bit_and:
      return x.is_point() ? masked(y, x) : masked(x, y);
    case Op::bit_or:
    case Op::bit_xor:
      if (x.low < 0 || y.low < 0) return any_value();
      if (x.high < std::exp2(y.grain) || y.high < std::exp2(x.grain)) return corners(std::plus{}, common);
      return between({0, all_ones(std::max(x.high, y.high))}, common);
    case Op::bit_count:
      return between({0, 8.0 * size_of(call.operand_type)});
    case Op::find_lsb:
    case Op::find_msb:
      if (call.op == Op::find_msb && x.low > 0) return between({double(std::ilogb(x.low)), double(std::ilogb(x.high))});
      return between({-1, (8.0 * size_of(call.operand_type)) - 1});
    case Op::multiply_high:
    case Op::bit_reverse:
      return any_value();
    default:
      throw std::logic_error("no such operation on ranges of integers");
  }
}

}  // namespace

Range integer_operation(const RangeCall& call) {
  const Range& x = call.x[0];
  const Range& y = call.x[1];
  if (std::max(x.magnitude(), y.magnitude()) >= 0x1p53) return any_value();
  if (call.op == Op::convert) {
    Range result = wrapped(x, call.result_type);
    if (numeric::size_of(call.result_type) == 8) result.fields = Fields::whole;
    result.computed = true;
    return result;
  }
  if (const std::optional<Range> fields = field_operation(call)) return *fields;
  const Range result =
      (x.high - x.low + 1) * (y.high - y.low + 1) <= most_combinations ? by_enumeration(call) : by_bounds(call);
  return result.magnitude() >= 0x1p53 ? any_value() : wrapped(result, call.result_type);
}

Range comparison(Op op, const Range& x, const Range& y) {
  if (x.anything || y.anything) return fresh(0, 1, 0);
  // A compiler may take `a` from both sides of `a < a + b`, which for an infinite `a` changes the answer.
  if (x.least() == infinity && x.low == y.low && y.is_point() && x.additions + y.additions > 0) return fresh(0, 1, 0);
  const auto answer = [](bool must, bool may) { return fresh(must ? 1 : 0, may ? 1 : 0, 0); };
  if (op == Op::less) return answer(x.high < y.low, x.low < y.high);
  if (op == Op::less_equal) return answer(x.high <= y.low, x.low <= y.high);
  const bool must_equal = x.is_point() && y.is_point() && x.low == y.low;
  const bool may_equal = x.low <= y.high && y.low <= x.high;
  return op == Op::equal ? answer(must_equal, may_equal) : answer(!may_equal, !must_equal);
}

}  // namespace glparity::references::intervals
