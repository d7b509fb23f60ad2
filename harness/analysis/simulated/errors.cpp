#include "harness/analysis/simulated/errors.hpp"

#include <bit>
#include <cmath>
#include <type_traits>

#include "harness/exec/multiversion.hpp"

namespace glparity::simulated {

using exec::Chunks;
using exec::InstructionSet;
using exec::Register;
using numeric::Scalar;
using references::Op;

namespace {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
BitsOf<T> bits_of(T x) {
  return std::bit_cast<BitsOf<T>>(x);
}

/// Only its upper bits are any good.
template <class Bits>
std::int32_t hash_of(Bits bits, const Roundings& roundings) {
  auto word = static_cast<std::uint32_t>(bits);
  if constexpr (sizeof bits == 8) word += static_cast<std::uint32_t>(bits >> 32);
  return static_cast<std::int32_t>((word ^ roundings.key) * roundings.multiplier);
}

/// A result as IEEE 754 rounds it, and a number with the sign of what that lost: 0 or NaN if nothing.
template <class T>
struct Rounded {
  T value;
  T lost;
};

struct Sum {
  template <class T>
  Rounded<T> operator()(T a, T b, T /*c*/) const {
    const T sum = a + b;
    const T part = sum - a;
    return {sum, (a - (sum - part)) + (b - part)};
  }
};
struct Difference {
  template <class T>
  Rounded<T> operator()(T a, T b, T /*c*/) const {
    const T difference = a - b;
    const T part = difference - a;
    return {difference, (a - (difference - part)) - (b + part)};
  }
};
struct Product {
  template <class T>
  Rounded<T> operator()(T a, T b, T /*c*/) const {
    const T product = a * b;
    return {product, std::fma(a, b, -product)};
  }
};
struct Contraction {
  template <class T>
  Rounded<T> operator()(T a, T b, T c) const {
    const T result = std::fma(a, b, c);
    return {result, std::fma(a, b, c - result)};
  }
};
struct Fma {
  template <class T>
  Rounded<T> operator()(T a, T b, T c) const {
    const T result = std::fma(a, b, c);
    const Rounded<T> product = Product{}(a, b, c);
    const Rounded<T> sum = Sum{}(product.value, c, c);
    return {result, (sum.value - result) + (product.lost + sum.lost)};
  }
};
struct Quotient {
  template <class T>
  Rounded<T> operator()(T a, T b, T /*c*/) const {
    const T quotient = a / b;
    const T rest = std::fma(-quotient, b, a);
    return {quotient, b < 0 ? -rest : rest};
  }
};
struct Root {
  template <class T>
  Rounded<T> operator()(T a, T /*b*/, T /*c*/) const {
    const T root = std::sqrt(a);
    return {root, std::fma(-root, root, a)};
  }
};
struct Conversion {
  template <class T>
  Rounded<float> operator()(T a, T /*b*/, T /*c*/) const {
    const auto result = static_cast<float>(a);
    return {result, static_cast<float>(static_cast<double>(a) - result)};
  }
};

/// All ones or none. Selections by a condition that all lanes share would be left as branches, and not vectorised.
template <class Bits>
Bits mask_of(bool condition) {
  return Bits{0} - static_cast<Bits>(condition);
}

template <class T>
T flushed(T x, bool flushes) {
  const BitsOf<T> kept = bits_of(T{-0.0}) | mask_of<BitsOf<T>>(!flushes);
  return std::fabs(x) < std::numeric_limits<T>::min() ? std::bit_cast<T>(bits_of(x) & kept) : x;
}

/// From -loudness to loudness, but never 0.
std::int32_t loud_steps(std::int32_t hash, const Roundings& roundings) {
  const std::int32_t steps = hash >> (31 - roundings.loud_bits);
  return steps + (steps >= 0 ? 1 : 0);
}

/// Most runs need no flushing, leaning or loud errors, and are faster without.
enum class Manner : std::uint8_t { plain, general, loud };

template <class Operation, Manner manner>
struct Flipped {
  template <class Operand>
  auto operator()(Operand a, Operand b, Operand c, const Errors& errors) const {
    const Roundings& roundings = errors.roundings;
    const auto [value, lost] = Operation{}(a, b, c);
    using T = std::remove_const_t<decltype(value)>;
    using Bits = BitsOf<T>;
    using Steps = std::make_signed_t<Bits>;
    constexpr int sign_bit = (8 * sizeof(T)) - 1;
    const std::int32_t hash = hash_of(bits_of(value) + bits_of(lost), roundings);
    // Floats of one sign are in the order of their bits.
    Steps steps = (static_cast<Steps>(bits_of(value) ^ bits_of(lost)) >> sign_bit) | 1;
    if constexpr (manner == Manner::loud) {
      steps = std::fabs(value) >= std::numeric_limits<T>::min() ? loud_steps(hash, roundings) : 0;
      steps = std::fabs(value) < std::numeric_limits<T>::max() / 2 ? steps : 0;
    } else {
      steps = hash >= roundings.flips_from ? steps : 0;
      if constexpr (manner == Manner::general)
        steps &= (steps >> sign_bit) | static_cast<Steps>(mask_of<Bits>(!roundings.leans));
    }
    const auto result = std::bit_cast<T>(bits_of(value) + static_cast<Bits>(std::fabs(lost) > 0 ? steps : 0));
    return manner == Manner::plain ? result : flushed(result, roundings.flushes);
  }
};

float in_half(float x, const Roundings& roundings) {
  constexpr int dropped = 13;
  constexpr std::uint32_t rest = (1U << dropped) - 1;
  const float size = std::fabs(x);
  const std::uint32_t bits = bits_of(size);
  const std::int32_t hash = hash_of(bits, roundings);
  const auto when = [&](HalfRounding manner) { return mask_of<std::uint32_t>(roundings.half == manner); };
  const std::uint32_t dither = static_cast<std::uint32_t>(hash) >> (32 - dropped);
  const std::uint32_t carry =
      (when(HalfRounding::either) & (dither - ((dither / 4) & mask_of<std::uint32_t>(roundings.leans)))) |
      (when(HalfRounding::nearest) & ((rest / 2) + ((bits >> dropped) & 1))) |
      (when(HalfRounding::away_from_zero) & rest);
  const std::uint32_t further = mask_of<std::uint32_t>(roundings.loud_bits > 0) &
                                (static_cast<std::uint32_t>(loud_steps(hash, roundings)) << dropped);
  const auto normal = std::bit_cast<float>((bits + carry + ((bits & rest) != 0 ? further : 0)) & ~rest);
  // Floats from 0.5 to 1 have the step of the subnormal halves.
  const float subnormal = ((size + 0.5F) - 0.5F) * (roundings.flushes ? 0.0F : 1.0F);
  const float finite = size < 0x1p-14F ? subnormal : normal;
  const float result = ((finite > 65504) | (size > 131072)) ? std::numeric_limits<float>::infinity() : finite;
  return std::isnan(x) ? std::numeric_limits<float>::quiet_NaN() : std::copysign(result, x);
}

template <class Operation>
struct InHalf {
  float operator()(float a, float b, float c, const Errors& errors) const {
    return in_half(Operation{}(a, b, c).value, errors.roundings);
  }
};

struct Narrowing {
  float operator()(float a, float /*b*/, float /*c*/, const Errors& errors) const {
    return in_half(a, errors.roundings);
  }
};

template <class Bits>
float share_of(Bits bits, const Errors& errors) {
  return errors.strays.bias + (errors.strays.noise * 0x1p-31F * static_cast<float>(hash_of(bits, errors.roundings)));
}

struct Straying {
  template <class T>
  T operator()(T x, T /*b*/, T y, const Errors& errors) const {
    const Strays& strays = errors.strays;
    constexpr T epsilon = std::numeric_limits<T>::epsilon();
    // At a power of two the smaller gap counts.
    const auto binade =
        std::bit_cast<T>(bits_of(y * (1 - (epsilon / 2))) & bits_of(std::numeric_limits<T>::infinity()));
    const T size = std::fabs(x);
    const auto bound_of = [&](const Strays::Piece& piece) {
      const T relative = (piece.relative + (piece.relative_per_x * size)) * binade;
      const T absolute = piece.absolute + (piece.absolute_per_x * size);
      return relative > absolute ? relative : absolute;
    };
    const T inside = bound_of(strays.inside);
    const T outside = bound_of(strays.outside);
    // `y` has used up half a ULP already.
    const T bound = (((size >= strays.from) & (size <= strays.to)) ? inside : outside) - (binade * (epsilon / 2));
    constexpr auto leading = ~BitsOf<T>{0} << (std::numeric_limits<T>::digits - 3);
    const auto coarse = mask_of<BitsOf<T>>(strays.is_coarse);
    const BitsOf<T> sign = bits_of(y) & bits_of(T{-0.0}) & mask_of<BitsOf<T>>(strays.is_odd);
    // For a tiny x both exp(x) and exp(-x) are 1, and the errors of sinh and tanh would cancel.
    const BitsOf<T> fine = bits_of(y) + (y == 1 ? bits_of(x) : 0);
    // With more than this, every sine of a huge argument would be 1 or -1.
    const T most = (strays.highest - strays.lowest) / 2;
    const T error =
        (bound > most ? most : bound) * share_of((bits_of(size) & leading & coarse) | (fine & ~coarse), errors);
    T moved = y + std::bit_cast<T>(bits_of(error) ^ sign);
    moved = moved < strays.lowest ? strays.lowest : moved;
    moved = moved > strays.highest ? strays.highest : moved;
    return flushed(std::fabs(moved) < std::numeric_limits<T>::infinity() ? moved : y, errors.roundings.flushes);
  }
};

struct Blending {
  float operator()(float a, float b, float /*c*/, const Errors& errors) const {
    const float between = a + ((b - a) * (0.5F + (0.5F * share_of(bits_of(a), errors))));
    return std::isnan(between) ? a : between;
  }
};

template <class Function, class T>
void map_with_errors(std::byte* out, const Register& a, const Register& b, const Register& c, Chunks chunks,
                     const Errors& given) {
  using Result = decltype(Function{}(T{}, T{}, T{}, given));
  // Copies, which no store to `out` can change.
  const Errors errors = given;
  const Register first = a;
  const Register second = b;
  const Register third = c;
  for (const exec::Chunk chunk : chunks) {
    Result* const to = reinterpret_cast<Result*>(out) + chunk.first;
    const T* const x = first.from<T>(chunk.first);
    const T* const y = second.from<T>(chunk.first);
    const T* const z = third.from<T>(chunk.first);
    // Kept as a loop until it is vectorised; unrolled first, its selections would stay scalar.
#pragma GCC unroll 4
    GLPARITY_INDEPENDENT_LANES
    for (std::size_t lane = 0; lane < exec::chunk_lanes; ++lane)
      to[lane] = Function{}(x[lane], y[lane], z[lane], errors);
  }
}

template <class Function, class T = float>
ErrorKernel kernel_of(InstructionSet set) {
  return exec::Multiversion<map_with_errors<Function, T>>::of(set);
}

template <class Visit>
ErrorKernel with_sum_or_product(Op op, Visit visit) {
  if (op == Op::add) return visit(Sum{});
  if (op == Op::subtract) return visit(Difference{});
  if (op == Op::multiply) return visit(Product{});
  return op == Op::fma ? visit(Contraction{}) : nullptr;
}

template <class T, Manner manner>
ErrorKernel flipping_kernel(const RoundedOperation& operation, InstructionSet set) {
  const auto flipped = [set]<class Operation>(Operation) { return kernel_of<Flipped<Operation, manner>, T>(set); };
  if (operation.op == Op::divide) return flipped(Quotient{});
  if (operation.op == Op::sqrt) return flipped(Root{});
  if (operation.op == Op::fma && !operation.is_contraction) return flipped(Fma{});
  return with_sum_or_product(operation.op, flipped);
}

template <Manner manner>
ErrorKernel flipping_kernel(const RoundedOperation& operation, InstructionSet set) {
  using Converted = Flipped<Conversion, manner>;
  if (operation.op != Op::convert) {
    return operation.result == Scalar::f64 ? flipping_kernel<double, manner>(operation, set)
                                           : flipping_kernel<float, manner>(operation, set);
  }
  if (operation.result != Scalar::f32) return nullptr;
  if (operation.operands == Scalar::i32) return kernel_of<Converted, std::int32_t>(set);
  if (operation.operands == Scalar::u32) return kernel_of<Converted, std::uint32_t>(set);
  return operation.operands == Scalar::f64 ? kernel_of<Converted, double>(set) : nullptr;
}

}  // namespace

ErrorKernel rounding_kernel(const RoundedOperation& operation, const Roundings& roundings, InstructionSet set) {
  if (roundings.loud_bits > 0) return flipping_kernel<Manner::loud>(operation, set);
  const ErrorKernel fast = with_sum_or_product(
      operation.op, [set]<class Operation>(Operation) { return kernel_of<Flipped<Operation, Manner::plain>>(set); });
  const bool needs_more = roundings.flushes || roundings.leans || operation.result == Scalar::f64 ||
                          (operation.op == Op::fma && !operation.is_contraction);
  return fast == nullptr || needs_more ? flipping_kernel<Manner::general>(operation, set) : fast;
}

ErrorKernel half_kernel(Op op, InstructionSet set) {
  return with_sum_or_product(op, [set]<class Operation>(Operation) { return kernel_of<InHalf<Operation>>(set); });
}

ErrorKernel narrowing_kernel(InstructionSet set) { return kernel_of<Narrowing>(set); }

ErrorKernel straying_kernel(Scalar type, InstructionSet set) {
  return type == Scalar::f64 ? kernel_of<Straying, double>(set) : kernel_of<Straying>(set);
}

ErrorKernel blending_kernel(InstructionSet set) { return kernel_of<Blending>(set); }

numeric::Number rounded_sum(numeric::Number a, numeric::Number b, const Roundings& roundings) {
  const auto sum = [&]<class T>(T zero) {
    return numeric::Number::of(roundings.loud_bits > 0
                                   ? Flipped<Sum, Manner::loud>{}(a.as<T>(), b.as<T>(), zero, {roundings})
                                   : Flipped<Sum, Manner::general>{}(a.as<T>(), b.as<T>(), zero, {roundings}));
  };
  return a.type == Scalar::f64 ? sum(0.0) : sum(0.0F);
}

}  // namespace glparity::simulated
