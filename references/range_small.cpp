#include "references/range_small.hpp"

#include "references/accuracy.hpp"

namespace glparity::references {

namespace {

Range with_constant(Op op, numeric::Scalar type, const Range& x, std::uint64_t constant) {
  return range_of({op, type, type, highp_float, false, false, {x, given(static_cast<double>(constant), 0)}});
}

}  // namespace

Range code_of(const Range& value, numeric::Scalar type) {
  using enum numeric::Scalar;
  if (type == f16) return range_of({Op::to_half, f32, u32, highp_float, false, false, {value}});
  return value.anything ? value : with_constant(Op::bit_and, held_as(type), value, mask_of(type));
}

Range from_code(const Range& code, numeric::Scalar type) {
  using enum numeric::Scalar;
  if (code.anything) return code;
  if (type == f16) return range_of({Op::from_half, u32, f32, highp_float, false, false, {code}});
  const double span = static_cast<double>(mask_of(type)) + 1;
  const bool is_signed = is_signed_integer(type);
  const double shift = is_signed && code.low >= span / 2 ? span : 0;
  Range value = fresh(code.low - shift, code.high - shift, 0);
  if (is_signed && code.low < span / 2 && code.high >= span / 2) value = fresh(-span / 2, (span / 2) - 1, 0);
  value.authority = code.authority;
  return value;
}

Range bits_in(const Range& word, std::uint32_t first_bit, numeric::Scalar type) {
  if (word.anything) return word;
  const Range shifted = first_bit == 0 ? word : with_constant(Op::shift_right, numeric::Scalar::u32, word, first_bit);
  return with_constant(Op::bit_and, numeric::Scalar::u32, shifted, mask_of(type));
}

}  // namespace glparity::references
