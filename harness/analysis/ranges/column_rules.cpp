#include "harness/analysis/ranges/column_rules.hpp"

#include <limits>

#include "harness/exec/multiversion.hpp"
#include "references/finite_rules.hpp"
#include "references/op_table.hpp"

namespace glparity::ranges {

using exec::Chunk;
using exec::chunk_lanes;
using exec::Chunks;
using exec::InstructionSet;
using exec::Multiversion;
using numeric::Precision;
using numeric::Scalar;
using references::Arithmetic;
using references::Op;

namespace {

namespace finite = references::finite;
namespace lanewise = references::lanewise;
namespace regrouping = references::regrouping;
using lanewise::Doubles;
using lanewise::Longs;
using Block = RangeColumn::Block;
using Bounded = regrouping::Bounded<Doubles>;
using Outcome = finite::Outcome<Doubles>;
using Truth = lanewise::Truth<Doubles>;

/// One block of a call's lanes.
struct Inputs {
  const ColumnCall& call;
  const Arithmetic& arithmetic;
  std::size_t lane;

  [[nodiscard]] const Bounded& operator[](std::size_t i) const { return call.operands[i].of(lane).bounded; }
  [[nodiscard]] const Longs& tags(std::size_t i) const { return call.operands[i].of(lane).tags; }
};

struct Answer {
  Bounded range;
  Longs tags;
  Truth is_left;
};

/// Gives a wide result the origin that it inherits, or else that of the call; see RuleContext::trace_origin.
Answer traced(const Inputs& x, const Outcome& outcome, const Longs& others, const Longs& inherited) {
  const Bounded& range = outcome.range;
  const Truth is_wide = range.high - range.low > regrouping::magnitude(range) * references::wide_share;
  const Longs origin = inherited != 0 ? inherited : Longs{} + x.call.origin;
  return {range, others | (is_wide ? origin : Longs{}), outcome.anything || (is_wide && origin == 0)};
}

/// The result of an operation on the first `arity` operands.
template <std::size_t arity>
Answer computed(const Inputs& x, Outcome outcome, const Longs& held) {
  // Near overflow the plain value decides whether a width counts as open.
  const double ordinary = x.arithmetic.type == Scalar::f64 ? x.arithmetic.max / 8 : 0x1p125;
  Longs all_tags{};
  Longs inherited{};
#pragma GCC unroll 3
  for (std::size_t i = arity; i > 0; --i) {
    outcome.anything = outcome.anything || !(x[i - 1].size < ordinary);
    all_tags |= x.tags(i - 1);
    const Longs origin = x.tags(i - 1) & (x.call.inherits_origin ? tags::origin : 0);
    inherited = i == arity ? origin : origin != 0 ? origin : inherited;
  }
  return traced(x, outcome, (all_tags & tags::authority) | held | (tags::of(x.call.authority) | tags::computed),
                inherited);
}

template <std::size_t arity>
Answer computed(const Inputs& x, const Outcome& outcome) {
  return computed<arity>(x, outcome, Longs{} + tags::of(x.call.held));
}

Outcome regular(const Bounded& range, const Arithmetic& a) { return {range, !regrouping::is_regular(range, a)}; }

Outcome product(const Inputs& x) {
  const Arithmetic& a = x.arithmetic;
  if (!x.call.same_operands) return regular(regrouping::multiply(x[0], x[1], a), a);
  const Bounded factor = regrouping::root_of_square(x[0]);
  return regular(regrouping::multiply(factor, factor, a), a);
}

template <Op op>
Outcome outcome_of(const Inputs& x) {
  const Arithmetic& a = x.arithmetic;
  if constexpr (op == Op::add) return regular(regrouping::add(x[0], x[1], a), a);
  if constexpr (op == Op::subtract) return regular(regrouping::add(x[0], regrouping::negate(x[1]), a), a);
  if constexpr (op == Op::multiply) return product(x);
  if constexpr (op == Op::divide) return finite::divide(x[0], x[1], a);
  if constexpr (op == Op::fract) return finite::fract(x[0], a);
  if constexpr (op == Op::sqrt) return finite::sqrt(x[0], a);
  if constexpr (op == Op::inverse_sqrt) return finite::inverse_sqrt(x[0], a);
  if constexpr (op == Op::exp || op == Op::exp2) return finite::exponential<op>(x[0], a);
  if constexpr (op == Op::log || op == Op::log2) return finite::logarithm<op>(x[0], a);
  if constexpr (op == Op::sin || op == Op::cos) return finite::sine<op>(x[0], a);
  if constexpr (op == Op::pow) {
    return finite::pow(x[0], x[1], a,
                       [&a](const Bounded& p, const Bounded& q) { return regular(regrouping::multiply(p, q, a), a); });
  }
  if constexpr (op == Op::fma) {
    const Outcome first = product(x);
    const Outcome sum = regular(regrouping::add(first.range, x[2], a), a);
    return {sum.range, first.anything || sum.anything};
  }
  if constexpr (op != Op::fract && info_of(op).is(references::OpInfo::stepwise))
    return {finite::whole_number<op>(x[0])};
}

template <Op op>
Answer operation(const Inputs& x) {
  if constexpr (op == Op::negate || op == Op::abs) {
    return computed<1>(x, {op == Op::abs ? finite::absolute(x[0]) : regrouping::negate(x[0])}, x.tags(0) & tags::held);
  } else if constexpr (op == Op::min || op == Op::max) {
    const finite::Extremum<Doubles> found = finite::extremum<op>(x[0], x[1]);
    const Longs kept = (found.keeps_x ? x.tags(0) : Longs{}) | (found.keeps_y ? x.tags(1) : Longs{});
    return computed<2>(x, {found.range}, (found.is_fresh ? ~Longs{} : kept) & tags::held);
  } else {
    return computed<info_of(op).arity()>(x, outcome_of<op>(x));
  }
}

Answer choice(const Inputs& x) {
  const Truth holds = x[0].low != 0;
  return {finite::select(holds, x[1], x[2]), holds ? x.tags(1) : x.tags(2), x[0].low != x[0].high};
}

template <class Integer>
Answer from_integers(const Inputs& x) {
  const Doubles value = lanewise::load(x.call.integers->from<Integer>(x.lane));
  const Arithmetic& a = x.arithmetic;
  if (a.precision == Precision::high && !lanewise::any(lanewise::abs(value) > 0x1p24))
    return {finite::point(value), Longs{} + (tags::of(x.call.authority) | tags::computed | tags::held), Truth{}};
  return computed<0>(x, finite::to_float(value, value, 1, a));
}

template <class Integer>
Answer to_integers(const Inputs& x) {
  using Limits = std::numeric_limits<Integer>;
  return computed<1>(x, finite::to_integer(x[0], Limits::min(), Limits::max()));
}

Answer either(const Inputs& x) {
  const Longs both = x.tags(0) | x.tags(1);
  const Bounded joined = finite::join(x[0], x[1]);
  return traced(x, {joined, !(joined.size < 0x1p125)},
                (both & (tags::authority | tags::held)) | (tags::of(x.call.authority) | tags::computed),
                x.tags(0) & tags::origin);
}

Answer narrow(const Inputs& x) {
  const std::uint64_t too_fine = tags::held & ~tags::of(x.arithmetic.precision);
  const finite::Narrowed<Doubles> narrowed = finite::narrow(x[0], (x.tags(0) & too_fine) == 0, x.arithmetic);
  using references::Authority;
  const Authority source = x.arithmetic.precision == Precision::half ? Authority::vulkan : Authority::deqp;
  const Longs rounded = narrowed.is_rounded ? Longs{} + (tags::computed | tags::of(source)) : Longs{};
  return traced(x, narrowed, (x.tags(0) & ~(too_fine | tags::origin)) | rounded, x.tags(0) & tags::origin);
}

Answer cancel(const Inputs& x) {
  return traced(x, {finite::cancelled(x[0], x[1], x[2], x[3], x.arithmetic), !(x[0].size < 0x1p125)},
                x.tags(0) & ~tags::origin, x.tags(0) & tags::origin);
}

Answer end_formula(const Inputs& x) { return computed<1>(x, {finite::fresh(x[1].low, x[1].high)}); }

/// An operation on floats passes on an operand that may be anything, with its origin. Gives the lanes where it did.
unsigned absorb(Block& out, const ColumnCall& call, std::size_t lane) {
  Longs all_tags{};
  Longs origin{};
  for (std::size_t i = call.absorbing_operands; i > 0; --i) {
    const Longs& bits = call.operands[i - 1].of(lane).tags;
    all_tags |= bits;
    origin = (bits & tags::anything) != 0 && (bits & tags::origin) != 0 ? bits & tags::origin : origin;
  }
  out.bounded = finite::select(origin != 0, finite::unbounded<Doubles>(), out.bounded);
  const std::uint64_t own = tags::of(call.authority) | tags::of(call.held) | tags::computed | tags::anything;
  out.tags = origin != 0 ? (all_tags & tags::authority) | origin | own : out.tags;
  return lanewise::true_lanes(origin != 0);
}

/// What of a result could make its register plain.
enum class Certain : std::uint8_t { never, if_copied, if_single };

template <Answer (*rule)(const Inputs&), Certain certain, bool is_highp_float>
bool apply(Block* __restrict out, const ColumnCall& given, Chunks lanes, exec::Mask& left) {
  const ColumnCall call = given;
  const Arithmetic arithmetic = call.arithmetic;
  unsigned uncertain = certain == Certain::never ? 1 : 0;
  for (const Chunk chunk : lanes) {
    unsigned left_bits = 0;
    for (std::size_t i = 0; i < chunk_lanes; i += RangeColumn::block_lanes) {
      const unsigned on = (chunk.bits >> i) & 0xfU;
      if (on == 0) continue;
      const Answer answer = rule({call, is_highp_float ? references::highp_float : arithmetic, chunk.first + i});
      Block& block = out[(chunk.first + i) / RangeColumn::block_lanes];
      block.bounded = answer.range;
      block.tags = answer.tags;
      unsigned is_left = lanewise::true_lanes(answer.is_left) & on;
      if (certain == Certain::never && is_left != 0) [[unlikely]]
        is_left &= ~absorb(block, given, chunk.first + i);
      left_bits |= is_left << i;
      if constexpr (certain != Certain::never) {
        Truth varies = (answer.tags & tags::computed) != 0;
        if (certain == Certain::if_single)
          varies = varies && (answer.range.low != answer.range.high || (answer.tags & tags::fields) != 0);
        uncertain |= lanewise::true_lanes(varies) & on & ~is_left;
      }
    }
    exec::add_chunk(left, chunk.first, left_bits);
  }
  return uncertain == 0;
}

template <Answer (*rule)(const Inputs&), Certain certain = Certain::never>
ColumnKernel any_format(InstructionSet set) {
  return Multiversion<apply<rule, certain, false>>::up_to_avx2(set);
}

/// Nearly all floats are highp, and a rule is much shorter once it knows that.
template <Answer (*rule)(const Inputs&)>
ColumnKernel by_format(const Arithmetic& arithmetic, InstructionSet set) {
#if defined(__x86_64__)
  if (set != InstructionSet::baseline && arithmetic.type == Scalar::f32 && arithmetic.precision == Precision::high)
    return Multiversion<apply<rule, Certain::never, true>>::avx2;
#endif
  return any_format<rule>(set);
}

ColumnKernel conversion(Scalar from, Scalar to, const Arithmetic& arithmetic, InstructionSet set) {
  if (from == Scalar::f32 && to == Scalar::i32) return any_format<to_integers<std::int32_t>, Certain::if_single>(set);
  if (from == Scalar::f32 && to == Scalar::u32) return any_format<to_integers<std::uint32_t>, Certain::if_single>(set);
  if (to != Scalar::f32 || numeric::is_float(from) || size_of(from) != 4) return nullptr;
  return from == Scalar::i32 ? by_format<from_integers<std::int32_t>>(arithmetic, set)
                             : by_format<from_integers<std::uint32_t>>(arithmetic, set);
}

void overlaps(RangeColumn::Blocks x, RangeColumn::Blocks y, Chunks lanes, exec::Mask& found) {
  for (const Chunk chunk : lanes) {
    unsigned apart = 0;
    for (std::size_t i = 0; i < chunk_lanes; i += RangeColumn::block_lanes) {
      const Bounded& a = x.of(chunk.first + i).bounded;
      const Bounded& b = y.of(chunk.first + i).bounded;
      apart |= lanewise::true_lanes(a.high < b.low || b.high < a.low) << i;
    }
    exec::add_chunk(found, chunk.first, chunk.bits & ~apart);
  }
}

void doubts(std::span<const RangeColumn::Blocks> operands, bool are_floats, Chunks lanes, exec::Mask& found) {
  for (const Chunk chunk : lanes) {
    unsigned bits = 0;
    for (const RangeColumn::Blocks operand : operands) {
      for (std::size_t i = 0; i < chunk_lanes; i += RangeColumn::block_lanes) {
        const Block& x = operand.of(chunk.first + i);
        Truth varies = x.bounded.low != x.bounded.high || (x.tags & tags::fields) != 0;
        if (are_floats) varies = varies || x.bounded.low == 0;
        bits |= lanewise::true_lanes(varies && (x.tags & tags::computed) != 0) << i;
      }
    }
    exec::add_chunk(found, chunk.first, chunk.bits & bits);
  }
}

}  // namespace

void find_doubts(std::span<const RangeColumn::Blocks> operands, bool are_floats, Chunks lanes, exec::Mask& found,
                 InstructionSet set) {
  found.clear();
  Multiversion<doubts>::up_to_avx2(set)(operands, are_floats, lanes, found);
}

ColumnKernel column_kernel(Op op, Scalar operands, Scalar result, const Arithmetic& arithmetic, InstructionSet set) {
  if (op == Op::convert) return conversion(operands, result, arithmetic, set);
  if (op == Op::select) {
    return numeric::is_float(result) ? any_format<choice, Certain::if_copied>(set)
                                     : any_format<choice, Certain::if_single>(set);
  }
  if (!numeric::is_float(operands)) return nullptr;
  switch (op) {
      // clang-format off
    case Op::add: return by_format<operation<Op::add>>(arithmetic, set);
    case Op::subtract: return by_format<operation<Op::subtract>>(arithmetic, set);
    case Op::multiply: return by_format<operation<Op::multiply>>(arithmetic, set);
    case Op::divide: return by_format<operation<Op::divide>>(arithmetic, set);
    case Op::fma: return by_format<operation<Op::fma>>(arithmetic, set);
    case Op::fract: return by_format<operation<Op::fract>>(arithmetic, set);
    case Op::sqrt: return by_format<operation<Op::sqrt>>(arithmetic, set);
    case Op::inverse_sqrt: return by_format<operation<Op::inverse_sqrt>>(arithmetic, set);
    case Op::exp: return by_format<operation<Op::exp>>(arithmetic, set);
    case Op::exp2: return by_format<operation<Op::exp2>>(arithmetic, set);
    case Op::log: return by_format<operation<Op::log>>(arithmetic, set);
    case Op::log2: return by_format<operation<Op::log2>>(arithmetic, set);
    case Op::pow: return by_format<operation<Op::pow>>(arithmetic, set);
    case Op::sin: return by_format<operation<Op::sin>>(arithmetic, set);
    case Op::cos: return by_format<operation<Op::cos>>(arithmetic, set);
    case Op::negate: return any_format<operation<Op::negate>>(set);
    case Op::abs: return any_format<operation<Op::abs>>(set);
    case Op::min: return any_format<operation<Op::min>>(set);
    case Op::max: return any_format<operation<Op::max>>(set);
    case Op::floor: return any_format<operation<Op::floor>>(set);
    case Op::ceil: return any_format<operation<Op::ceil>>(set);
    case Op::trunc: return any_format<operation<Op::trunc>>(set);
    case Op::round: return any_format<operation<Op::round>>(set);
    case Op::round_even: return any_format<operation<Op::round_even>>(set);
    default: return nullptr;
      // clang-format on
  }
}

ColumnKernel column_kernel(ColumnStep step, InstructionSet set) {
  if (step == ColumnStep::either) return any_format<either>(set);
  if (step == ColumnStep::narrow) return any_format<narrow, Certain::if_copied>(set);
  return step == ColumnStep::cancel ? any_format<cancel>(set) : any_format<end_formula>(set);
}

void find_overlaps(const RangeColumn& x, const RangeColumn& y, Chunks lanes, exec::Mask& found, InstructionSet set) {
  found.clear();
  Multiversion<overlaps>::up_to_avx2(set)(x.blocks(), y.blocks(), lanes, found);
}

}  // namespace glparity::ranges
