#include "references/range_fields.hpp"

namespace glparity::references {

using numeric::Scalar;

namespace {

struct Word {
  std::uint32_t low;
  std::uint32_t high;
};

int width_of(Fields fields) { return fields == Fields::bytes ? 8 : 16; }
std::uint32_t field_mask(Fields fields, int shift) { return ((1U << width_of(fields)) - 1) << shift; }

/// The lowest and highest value of each field, if the range says that much.
std::optional<Word> by_fields(const Range& x, Fields fields, Scalar type) {
  const Range bits = wrapped(x, Scalar::u32);
  if (numeric::size_of(type) != 4 || bits.anything) return std::nullopt;
  const Word word{static_cast<std::uint32_t>(bits.low), static_cast<std::uint32_t>(bits.high)};
  if ((x.fields != Fields::whole && width_of(x.fields) == width_of(fields)) || word.low == word.high) return word;
  // Only one field may vary, and all below it must be zero.
  const int varying = (31 - std::countl_zero(word.low ^ word.high)) / width_of(fields) * width_of(fields);
  return varying <= std::max<int>(x.grain, 0) ? std::optional(word) : std::nullopt;
}

Range with_fields(Word word, Fields fields, Scalar type) {
  Range range = fresh(word.low, word.high, 0);
  const bool only_lowest = ((word.low ^ word.high) & ~field_mask(fields, 0)) == 0;
  range.fields = only_lowest && fields != Fields::half_floats ? Fields::whole : fields;
  return wrapped(range, type);
}

/// Whether the halves of a word mean the same when they are read as Fields::half_floats.
bool suits_half_floats(const Range& x, Word word) {
  return x.fields == Fields::half_floats || ((word.low ^ word.high) & (half_sign << 16 | half_sign)) == 0;
}

std::optional<Range> packed(const RangeCall& call, Fields fields) {
  const std::optional<Word> a = by_fields(call.x[0], fields, call.result_type);
  const std::optional<Word> b = by_fields(call.x[1], fields, call.result_type);
  if (!a || !b) return std::nullopt;
  for (int shift = 0; shift < 32; shift += width_of(fields)) {
    if ((a->high & field_mask(fields, shift)) != 0 && (b->high & field_mask(fields, shift)) != 0) return std::nullopt;
  }
  const bool has_floats = call.x[0].fields == Fields::half_floats || call.x[1].fields == Fields::half_floats;
  if (fields == Fields::halves && has_floats && suits_half_floats(call.x[0], *a) && suits_half_floats(call.x[1], *b)) {
    fields = Fields::half_floats;
  }
  return with_fields({a->low | b->low, a->high | b->high}, fields, call.result_type);
}

std::optional<Range> picked(const RangeCall& call) {
  const Fields fields = call.x[0].fields;
  if (fields == Fields::whole || !call.x[1].is_point()) return std::nullopt;
  const std::optional<Word> word = by_fields(call.x[0], fields, call.result_type);
  if (!word) return std::nullopt;
  const auto by = static_cast<std::uint32_t>(wrapped(call.x[1], Scalar::u32).low);
  if (call.op == Op::bit_and && fields == Fields::half_floats && by == half_sign - 1) {
    return fresh(word->low & by, word->high & by, 0);
  }
  if (call.op == Op::bit_and) {
    for (int shift = 0; shift < 32; shift += width_of(fields)) {
      const std::uint32_t part = by & field_mask(fields, shift);
      if (part != 0 && part != field_mask(fields, shift)) return std::nullopt;
    }
    return with_fields({word->low & by, word->high & by}, fields, call.result_type);
  }
  if (by >= 32 || by % width_of(fields) != 0) return std::nullopt;
  if (call.op == Op::shift_left) return with_fields({word->low << by, word->high << by}, fields, call.result_type);
  if (call.x[0].low < 0) return std::nullopt;
  return with_fields({word->low >> by, word->high >> by}, fields, call.result_type);
}

}  // namespace

Range type_range(Scalar type) {
  if (type == Scalar::boolean) return fresh(0, 1, 0);
  const double count = numeric::size_of(type) == 4 ? 0x1p32 : 0x1p64;
  return numeric::is_signed_integer(type) ? fresh(-count / 2, (count / 2) - 1, 0) : fresh(0, count - 1, 0);
}

Range wrapped(Range x, Scalar type) {
  const Range limits = type_range(type);
  if (x.anything || (x.low >= limits.low && x.high <= limits.high)) return x;
  if (numeric::size_of(type) == 8 || x.magnitude() >= 0x1p53) return any_value();
  const double turns = std::floor((x.low - limits.low) * 0x1p-32) * 0x1p32;
  x.low -= turns;
  x.high -= turns;
  return x.high <= limits.high ? x : any_value();
}

Range as_integer(const Range& x, Scalar type) {
  if (x.fields != Fields::float_bits) return x;
  const auto bits = [](double magnitude) { return double(numeric::Number::of(static_cast<float>(magnitude)).bits); };
  // A computed zero may have either sign, unless it is the flushed end of positive values.
  Range result = any_value();
  if (x.low > 0 || (x.low == 0 && x.high > 0 && !x.mixed)) result = fresh(bits(x.least()), bits(x.high), 0);
  if (x.high < 0) result = wrapped(fresh(0x1p31 + bits(x.least()), 0x1p31 + bits(x.magnitude()), 0), type);
  result.authority = x.authority;
  result.origin = x.origin;
  return result;
}

Range bitcast_range(const Range& x, Scalar from, Scalar to) {
  if (x.anything || numeric::size_of(to) == 8) return any_value();
  const Arithmetic& highp = arithmetic_of(Scalar::f32, numeric::Precision::high);
  if (numeric::is_float(from)) {
    Range bits = x;
    bits.low = std::min(highp.round_up(x.low), highp.round_down(x.high));
    bits.high = std::max(highp.round_up(x.low), highp.round_down(x.high));
    bits.fields = Fields::float_bits;
    return bits.low == bits.high && bits.low != 0 ? as_integer(bits, to) : bits;
  }
  if (x.fields == Fields::float_bits) {
    Range value = x;
    value.fields = Fields::whole;
    return value;
  }
  const Range bits = wrapped(x, Scalar::u32);
  if (bits.anything || (bits.low < 0x1p31) != (bits.high < 0x1p31)) return any_value();
  const auto value = [](double word) { return double{std::bit_cast<float>(static_cast<std::uint32_t>(word))}; };
  if (std::isnan(value(bits.high))) return any_value();
  Range result = fresh(std::min(value(bits.low), value(bits.high)), std::max(value(bits.low), value(bits.high)));
  allow_flush(result, highp.min_normal);
  return result;
}

std::optional<Range> field_operation(const RangeCall& call) {
  if (call.result_type == Scalar::boolean) return std::nullopt;
  if (call.op == Op::bit_and || call.op == Op::shift_left || call.op == Op::shift_right) return picked(call);
  if (call.op != Op::bit_or && call.op != Op::bit_xor && call.op != Op::add) return std::nullopt;
  const bool has_floats = call.x[0].fields == Fields::half_floats || call.x[1].fields == Fields::half_floats;
  const std::optional<Range> bytes = has_floats ? std::nullopt : packed(call, Fields::bytes);
  return bytes ? bytes : packed(call, Fields::halves);
}

void join_fields(const Range& a, const Range& b, Scalar type, Range& joined) {
  const Fields fields = std::min(std::max(a.fields, b.fields), Fields::halves);
  if (fields == Fields::whole) return;
  const std::optional<Word> first = by_fields(a, fields, type);
  const std::optional<Word> second = by_fields(b, fields, type);
  if (!first || !second) return;
  Word word{0, 0};
  for (int shift = 0; shift < 32; shift += width_of(fields)) {
    const std::uint32_t mask = field_mask(fields, shift);
    word.low |= std::min(first->low & mask, second->low & mask);
    word.high |= std::max(first->high & mask, second->high & mask);
  }
  const Range both = with_fields(word, fields, type);
  if (both.anything) return;
  joined.low = both.low;
  joined.high = both.high;
  joined.fields = both.fields;
  joined.grain = 0;
}

}  // namespace glparity::references
