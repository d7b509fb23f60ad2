#include <array>
#include <cmath>

#include "references/builtin_rows.hpp"

namespace glparity::references::builtin_rows {

using numeric::Precision;
using numeric::Scalar;

namespace {

using enum Builtin::Shapes;
constexpr Hazard::Kind conversion = Hazard::Kind::conversion;
constexpr Builtin::Prototype lowp_result{Precision::high, Precision::low};
constexpr Builtin::Prototype mediump_result{Precision::high, Precision::medium};

/// A constant is let through: it is the only way to spell a NaN, and the usual one for infinity.
Term from_bits(Scalar type, Term bits, bool keeps_infinity) {
  const Term x = apply(Op::bitcast, type, bits);
  if (x.algebra->constant_value(bits)) return x;
  const std::uint64_t infinity = type == Scalar::f32 ? 0x7f800000 : 0x7ff0000000000000;
  const Term magnitude = (convert(type == Scalar::f32 ? Scalar::u32 : Scalar::u64, bits) << 1) >> 1;
  const Term limit = x.algebra->constant({magnitude.type, infinity});
  return keeps_infinity ? unless(magnitude > limit, "for the bits of a NaN", {bits}, x, conversion)
                        : unless(magnitude >= limit, "for the bits of infinity or a NaN", {bits}, x, conversion);
}

auto bits_to(Scalar type) {
  return each([type](Term x) {
    return numeric::is_float(type) ? from_bits(type, x, !x.algebra->is_es()) : apply(Op::bitcast, type, x);
  });
}

/// The first field goes to the lowest bits.
Term join(Scalar type, const Terms& fields) {
  const double width = 8.0 * size_of(type) / static_cast<double>(fields.size());
  Terms placed;
  for (const Term& field : fields) {
    placed.push_back(convert(type, convert(Scalar::u32, field)) << (width * static_cast<double>(placed.size())));
  }
  return fold(Op::bit_or, placed);
}

/// With sign extension if `word` is signed.
Terms split(Term word, int count) {
  const double bits = 8 * size_of(word.type);
  const double width = bits / count;
  Terms fields;
  for (int i = 0; i < count; ++i) {
    fields.push_back(numeric::is_signed_integer(word.type) ? (word << (bits - (width * (i + 1)))) >> (bits - width)
                                                           : (word >> (width * i)) & (std::exp2(width) - 1));
  }
  return fields;
}

Builtin pack_norm(std::string_view name, bool is_signed, int count) {
  const double codes = std::exp2(32.0 / count);
  const auto code = [=](Term c) {
    Term unit = clamp(c, is_signed ? -1 : 0, 1);
    if (count == 4 && c.algebra->is_es())
      unit = c.algebra->narrow(unit, Precision::medium);  // the prototype of ESSL 3.10
    return convert(Scalar::i32, apply(Op::round, unit * ((is_signed ? codes / 2 : codes) - 1))) & (codes - 1);
  };
  return {name,
          "f",
          fixed,
          is_signed ? "round(clamp(c, -1, 1) · S)" : "round(clamp(c, 0, 1) · S)",
          [code](Arguments a) { return Terms{join(Scalar::u32, each(code)(a))}; },
          highp};
}

Builtin unpack_norm(std::string_view name, bool is_signed, int count) {
  const double codes = std::exp2(32.0 / count);
  const auto value = [=](Term code) {
    const Term unit = max(convert(Scalar::f32, code) / ((is_signed ? codes / 2 : codes) - 1), -1);
    return count == 4 && code.algebra->is_es() ? code.algebra->narrow(unit, Precision::medium) : unit;
  };
  const auto expand = [=](Arguments a) {
    return each(value)(std::array{Argument{split(convert(is_signed ? Scalar::i32 : Scalar::u32, a[0][0]), count)}});
  };
  return {name, "u", fixed, is_signed ? "max(code / S, -1)" : "code / S", expand, count == 4 ? mediump_result : highp};
}

Terms pack_half(Arguments a) {
  const auto half = [](Term x) {
    return unless(is_not_finite(x), "for infinity and NaN", {x}, apply(Op::to_half, Scalar::u32, x), conversion);
  };
  return {join(Scalar::u32, each(half)(a))};
}

Terms unpack_half(Arguments a) {
  return each([](Term bits) { return apply(Op::from_half, Scalar::f32, bits); })(
      std::array{Argument{split(a[0][0], 2)}});
}

auto pack_words(Scalar type) {
  return [type](Arguments a) {
    const Term bits = join(Scalar::u64, a[0].terms);
    return Terms{numeric::is_float(type) ? from_bits(type, bits, false) : convert(type, bits)};
  };
}

auto unpack_words(Scalar type) {
  return [type](Arguments a) {
    const Terms words = split(apply(Op::bitcast, Scalar::u64, a[0][0]), 2);
    return Terms{convert(type, words[0]), convert(type, words[1])};
  };
}

Term checked_field(Term value, Term offset, Term bits) {
  const Term outside = (offset < 0) | (bits < 0) | (offset > 32) | (bits > 32 - offset);
  return unless(outside, "when the field is not inside the 32 bits", {offset, bits}, value, Hazard::Kind::integer);
}

Term bitfield_extract(Term x, Term offset, Term bits) {
  const Term field = (x << (32 - offset - bits)) >> (32 - bits);
  return checked_field(select(equals(bits, 0), x.constant(0), field), offset, bits);
}

Term bitfield_insert(Term base, Term insert, Term offset, Term bits) {
  const Term ones = ~base.algebra->constant(numeric::Number::of(0U));
  const Term mask = convert(base.type, (ones >> (32 - bits)) << offset);
  return checked_field(select(equals(bits, 0), base, (base & ~mask) | ((insert << offset) & mask)), offset, bits);
}

auto counting(Op op) {
  return each([op](Term x) { return apply(op, Scalar::i32, x); });
}

}  // namespace

std::vector<Builtin> bits() {
  const auto extended =
      both([](Term x, Term y) { return apply(Op::multiply_high, x, y); }, [](Term x, Term y) { return x * y; });
  return {
      {"floatBitsToInt", "f", scalar_or_vector, "", bits_to(Scalar::i32), highp},
      {"floatBitsToUint", "f", scalar_or_vector, "", bits_to(Scalar::u32), highp},
      {"intBitsToFloat", "i", scalar_or_vector, "", bits_to(Scalar::f32), highp},
      {"uintBitsToFloat", "u", scalar_or_vector, "", bits_to(Scalar::f32), highp},
      {"doubleBitsToInt64", "d", scalar_or_vector, "", bits_to(Scalar::i64)},
      {"doubleBitsToUint64", "d", scalar_or_vector, "", bits_to(Scalar::u64)},
      {"int64BitsToDouble", "l", scalar_or_vector, "", bits_to(Scalar::f64)},
      {"uint64BitsToDouble", "L", scalar_or_vector, "", bits_to(Scalar::f64)},
      pack_norm("packUnorm2x16", false, 2),
      pack_norm("packSnorm2x16", true, 2),
      pack_norm("packUnorm4x8", false, 4),
      pack_norm("packSnorm4x8", true, 4),
      unpack_norm("unpackUnorm2x16", false, 2),
      unpack_norm("unpackSnorm2x16", true, 2),
      unpack_norm("unpackUnorm4x8", false, 4),
      unpack_norm("unpackSnorm4x8", true, 4),
      {"packHalf2x16", "f", fixed, "", pack_half, highp},
      {"unpackHalf2x16", "u", fixed, "", unpack_half, mediump_result},
      {"packDouble2x32", "u", fixed, "", pack_words(Scalar::f64)},
      {"unpackDouble2x32", "d", fixed, "", unpack_words(Scalar::u32)},
      {"packInt2x32", "i", fixed, "", pack_words(Scalar::i64)},
      {"unpackInt2x32", "l", fixed, "", unpack_words(Scalar::i32)},
      {"packUint2x32", "u", fixed, "", pack_words(Scalar::u64)},
      {"unpackUint2x32", "L", fixed, "", unpack_words(Scalar::u32)},
      {"uaddCarry", "u", scalar_or_vector, "",
       both([](Term x, Term y) { return x + y; }, [](Term x, Term y) { return convert(x.type, x + y < x); }), highp},
      {"usubBorrow", "u", scalar_or_vector, "",
       both([](Term x, Term y) { return x - y; }, [](Term x, Term y) { return convert(x.type, x < y); }), highp},
      {"umulExtended", "u", scalar_or_vector, "", extended, highp},
      {"imulExtended", "i", scalar_or_vector, "", extended, highp},
      {"bitfieldExtract", "iu", scalar_or_vector, "", each(bitfield_extract), {Precision::high, {}, 1}},
      {"bitfieldInsert", "iu", scalar_or_vector, "", each(bitfield_insert), {Precision::high, {}, 2}},
      {"bitfieldReverse", "iu", scalar_or_vector, "", unary(Op::bit_reverse), highp},
      {"bitCount", "iu", scalar_or_vector, "", counting(Op::bit_count), lowp_result},
      {"findLSB", "iu", scalar_or_vector, "", counting(Op::find_lsb), lowp_result},
      {"findMSB", "iu", scalar_or_vector, "", counting(Op::find_msb), lowp_result},
  };
}

}  // namespace glparity::references::builtin_rows
