#include "references/range.hpp"

#include "references/finite_rules.hpp"
#include "references/range_fields.hpp"

namespace glparity::references {

using numeric::Precision;
using numeric::Scalar;

Range join(const Range& a, const Range& b, Scalar type) {
  if (a.anything || b.anything) {
    Range result = any_value();
    result.origin = a.anything ? a.origin : b.origin;
    return result;
  }
  if (a.fields != b.fields && (a.fields == Fields::float_bits || b.fields == Fields::float_bits)) {
    return join(as_integer(a, type), as_integer(b, type), type);
  }
  if (numeric::size_of(type) == 8 && !numeric::is_float(type) && std::max(a.magnitude(), b.magnitude()) >= 0x1p53)
    return any_value();
  Range result = regrouping::to_range(finite::join(regrouping::bounded(a), regrouping::bounded(b)));
  result.origin = a.origin != 0 ? a.origin : b.origin;
  result.fields = a.fields == Fields::float_bits ? a.fields : Fields::whole;
  result.authority = std::max(a.authority, b.authority);
  result.held = std::max(a.held, b.held);
  if (!numeric::is_float(type) && a.fields != Fields::float_bits) join_fields(a, b, type, result);
  return result;
}

const Arithmetic& arithmetic_of(Scalar type, Precision precision, Rules rules) {
  using Double = std::numeric_limits<double>;
  // A bound that is the least normal double may have been rounded up from a subnormal, which a driver may flush.
  constexpr double surely_normal = Double::min() + Double::denorm_min();
  static constexpr Arithmetic wide{numeric::binary64, 0x1p-51,        surely_normal, Double::max(), -1022,
                                   Scalar::f64,       Precision::high};
  static constexpr Arithmetic mediump{{-13, 13, 9}, 0x1p-9, 0x1p-13, 16384, -13, Scalar::f32, Precision::medium};
  static constexpr Arithmetic lowp{{0, 0, 7}, 0x1p-7, 0x1p-7, 2, -7, Scalar::f32, Precision::low};
  static constexpr Arithmetic half{numeric::binary16, 0x1p-10,         0x1p-14,      65504, -14,
                                   Scalar::f32,       Precision::half, Rules::vulkan};
  static constexpr Arithmetic vulkan_float = [] {
    Arithmetic single = highp_float;
    single.rules = Rules::vulkan;
    return single;
  }();
  if (type == Scalar::f64) return wide;
  if (precision == Precision::half) return half;
  if (precision == Precision::high && rules == Rules::vulkan) return vulkan_float;
  return precision == Precision::high ? highp_float : precision == Precision::medium ? mediump : lowp;
}

}  // namespace glparity::references
