#include "references/builtin_rows.hpp"

namespace glparity::references::builtin_rows {

using numeric::Precision;

namespace {

using enum Builtin::Shapes;
constexpr Hazard::Kind integer = Hazard::Kind::integer;

Term divide(Term x, Term y) {
  if (numeric::is_float(x.type)) return x / y;
  Term quotient = unless(equals(y, 0), "for a divisor of 0", {x, y}, x / y, integer);
  if (!numeric::is_signed_integer(x.type)) return quotient;
  const Term overflows = equals(x, -0x1p63) & equals(y, -1);  // the constant saturates at the type's lowest value
  quotient = unless(overflows, "for the lowest integer divided by -1", {x, y}, quotient, integer);
  if (!x.algebra->is_es()) return quotient;
  // ESSL 3.10, section 13.33. Every known driver truncates.
  return unless(((x < 0) ^ (y < 0)) & differs(x % y, 0), "in the direction of its rounding for a negative quotient",
                {x, y}, quotient, Hazard::Kind::portability);
}

Term remainder(Term x, Term y) {
  const Term result = unless(equals(y, 0), "for a divisor of 0", {x, y}, x % y, integer);
  return numeric::is_signed_integer(x.type)
             ? unless((x < 0) | (y < 0), "for a negative operand", {x, y}, result, integer)
             : result;
}

Term checked_shift(Term shifted, Term x, Term count) {
  const Term outside = (count < 0) | (count >= 8 * size_of(x.type));
  return unless(outside, "for a count that is negative, or the type's width or more", {x, count}, shifted, integer);
}

/// A mediump integer may have only 16 bits, and a lowp one 9: Mesa leaves it as it is for `x >> 16`. To the left, such
/// a count takes any value but 0 out of its range, which is a finding already.
Term shift_right(Term x, Term count) {
  const Term result = checked_shift(x >> count, x, count);
  const Precision precision = x.algebra->precision();
  if (precision == Precision::high) return result;
  return unless(count >= (precision == Precision::medium ? 16 : 9),
                "for a count of 16 or more at mediump, and of 9 or more at lowp", {x, count}, result, integer);
}

/// A row vector on the left is a matrix of one row.
Terms matrix_product(Arguments a) {
  const Argument left = a[0].columns == 1 ? Argument{a[0].terms, a[0].terms.size()} : a[0];
  Terms result;
  for (std::size_t column = 0; column < a[1].columns; ++column) {
    for (std::size_t row = 0; row < left.rows(); ++row) {
      Terms products;
      for (std::size_t k = 0; k < left.columns; ++k) products.push_back(left.at(k, row) * a[1].at(column, k));
      result.push_back(fold(Op::add, products));
    }
  }
  return result;
}

}  // namespace

std::vector<Builtin> operators() {
  const auto less = each([](Term x, Term y) { return x < y; });
  const auto less_equal = each([](Term x, Term y) { return x <= y; });
  const auto greater = each([](Term x, Term y) { return x > y; });
  const auto greater_equal = each([](Term x, Term y) { return x >= y; });
  const auto equal = each([](Term x, Term y) { return equals(x, y); });
  const auto not_equal = each([](Term x, Term y) { return differs(x, y); });
  const auto logical_not = each([](Term x) { return !x; });
  return {
      {"+", "iulLfd", any, "", binary(Op::add)},
      {"-", "iulLfd", any, "", binary(Op::subtract)},
      {"*", "iulLfd", scalar_or_vector, "", binary(Op::multiply)},
      {"/", "iulLfd", any, "", each(divide)},
      {"%", "iulL", scalar_or_vector, "", each(remainder)},
      {"unary -", "iulLfd", any, "", unary(Op::negate)},
      {"matrix *", "fd", matrix, "sums of products", matrix_product},
      {"<<", "iulL", scalar_or_vector, "", each([](Term x, Term n) { return checked_shift(x << n, x, n); })},
      {">>", "iulL", scalar_or_vector, "", each(shift_right)},
      {"&", "iulL", scalar_or_vector, "", binary(Op::bit_and)},
      {"|", "iulL", scalar_or_vector, "", binary(Op::bit_or)},
      {"^", "iulL", scalar_or_vector, "", binary(Op::bit_xor)},
      {"~", "iulL", scalar_or_vector, "", each([](Term x) { return ~x; })},
      {"!", "b", fixed, "", logical_not},
      {"<", "iulLfd", fixed, "", less},
      {"<=", "iulLfd", fixed, "", less_equal},
      {">", "iulLfd", fixed, "", greater},
      {">=", "iulLfd", fixed, "", greater_equal},
      {"==", "biulLfd", any, "", [equal](Arguments a) { return Terms{fold(Op::bit_and, equal(a))}; }},
      {"!=", "biulLfd", any, "", [not_equal](Arguments a) { return Terms{fold(Op::bit_or, not_equal(a))}; }},
      {"lessThan", "iulLfd", vector, "", less},
      {"lessThanEqual", "iulLfd", vector, "", less_equal},
      {"greaterThan", "iulLfd", vector, "", greater},
      {"greaterThanEqual", "iulLfd", vector, "", greater_equal},
      {"equal", "biulLfd", vector, "", equal},
      {"notEqual", "biulLfd", vector, "", not_equal},
      {"any", "b", vector, "", [](Arguments a) { return Terms{fold(Op::bit_or, a[0].terms)}; }},
      {"all", "b", vector, "", [](Arguments a) { return Terms{fold(Op::bit_and, a[0].terms)}; }},
      {"not", "b", vector, "", logical_not},
  };
}

}  // namespace glparity::references::builtin_rows
