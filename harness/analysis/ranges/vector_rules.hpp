#pragma once

#include <limits>

#include "harness/analysis/ranges/vector_lanes.hpp"
#include "harness/analysis/ranges/vector_packing.hpp"
#include "references/op_table.hpp"

namespace glparity::ranges {

/// The ColumnKernels on vectors of `width` lanes. Each width is compiled in a file of its own.
template <std::size_t width>
class VectorRules {
 public:
  static constexpr ColumnKernels kernels() {
    return {of_operation,
            of_step,
            Lanes::find_doubts,
            Lanes::find_overlaps,
            Lanes::find_unusual,
            Lanes::give,
            Lanes::template move<true>,
            Lanes::template move<false>,
            Lanes::look_up,
            VectorPacking<width>::pack,
            VectorPacking<width>::unpack};
  }

 private:
  using Lanes = VectorLanes<width>;
  using Doubles = Lanes::Doubles;
  using Longs = Lanes::Longs;
  using Truth = Lanes::Truth;
  using Bounded = Lanes::Bounded;
  using Block = RangeColumn::Block;
  using Outcome = finite::Outcome<Doubles>;
  using Arithmetic = references::Arithmetic;
  using Op = references::Op;
  using Precision = numeric::Precision;
  using Scalar = numeric::Scalar;

  /// One vector of a call's lanes.
  struct Inputs {
    const ColumnCall& call;
    const Arithmetic& arithmetic;
    std::size_t lane;

    [[nodiscard]] Bounded operator[](std::size_t i) const { return Lanes::ranges_at(call.operands[i], lane); }
    [[nodiscard]] Longs tags(std::size_t i) const { return Lanes::tags_at(call.operands[i], lane); }
  };

  struct Answer {
    Bounded range;
    Longs tags;
    Truth is_left;
  };

  /// Gives a wide result the origin that it inherits, or else that of the call; see RuleContext::trace_origin.
  static Answer traced(const Inputs& x, const Outcome& outcome, const Longs& others, const Longs& inherited) {
    const Bounded& range = outcome.range;
    const Truth is_wide = range.high - range.low > regrouping::magnitude(range) * references::wide_share;
    const Longs origin = inherited != 0 ? inherited : Longs{} + x.call.origin;
    return {range, others | (is_wide ? origin : Longs{}), outcome.anything || (is_wide && origin == 0)};
  }

  /// The result of an operation on the first `arity` operands.
  template <std::size_t arity>
  static Answer computed(const Inputs& x, Outcome outcome, const Longs& held) {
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
  static Answer computed(const Inputs& x, const Outcome& outcome) {
    return computed<arity>(x, outcome, Longs{} + tags::of(x.call.held));
  }

  static Outcome regular(const Bounded& range, const Arithmetic& a) {
    return {range, !regrouping::is_regular(range, a)};
  }

  static Outcome product(const Inputs& x) {
    const Arithmetic& a = x.arithmetic;
    if (!x.call.same_operands) return regular(regrouping::multiply(x[0], x[1], a), a);
    const Bounded factor = regrouping::root_of_square(x[0]);
    return regular(regrouping::multiply(factor, factor, a), a);
  }

  template <Op op>
  static Outcome outcome_of(const Inputs& x) {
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
      return finite::pow(x[0], x[1], a, [&a](const Bounded& p, const Bounded& q) {
        return regular(regrouping::multiply(p, q, a), a);
      });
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
  static Answer operation(const Inputs& x) {
    if constexpr (op == Op::negate || op == Op::abs) {
      return computed<1>(x, {op == Op::abs ? finite::absolute(x[0]) : regrouping::negate(x[0])},
                         x.tags(0) & tags::held);
    } else if constexpr (op == Op::min || op == Op::max) {
      const finite::Extremum<Doubles> found = finite::extremum<op>(x[0], x[1]);
      const Longs kept = (found.keeps_x ? x.tags(0) : Longs{}) | (found.keeps_y ? x.tags(1) : Longs{});
      return computed<2>(x, {found.range}, (found.is_fresh ? ~Longs{} : kept) & tags::held);
    } else {
      return computed<info_of(op).arity()>(x, outcome_of<op>(x));
    }
  }

  static Answer choice(const Inputs& x) {
    const Truth holds = x[0].low != 0;
    return {finite::select(holds, x[1], x[2]), holds ? x.tags(1) : x.tags(2), x[0].low != x[0].high};
  }

  /// A bool, with the origin of the first operand that has one. If it has `the_plain_value`, it is no more than that.
  static Answer truth(const Inputs& x, Truth must, Truth may, Truth the_plain_value, Truth is_left) {
    const Doubles one = lanewise::all<Doubles>(1);
    const Doubles low = must ? one : Doubles{};
    const Bounded range = finite::fresh(low, may ? one : Doubles{}, the_plain_value ? finite::quantum_of(low) : one);
    const Longs own = ((x.tags(0) | x.tags(1)) & tags::authority) | (tags::of(x.call.authority) | tags::computed);
    const Longs origin = (x.tags(0) & tags::origin) != 0 ? x.tags(0) : x.tags(1);
    return traced(x, {range, is_left}, (the_plain_value ? Longs{} : own) | tags::held, origin & tags::origin);
  }

  /// See intervals::comparison. Anything is all numbers here, which gives both answers.
  template <Op op>
  static Answer comparison(const Inputs& x) {
    const Bounded a = x[0];
    const Bounded b = x[1];
    const Truth are_apart = a.high < b.low || b.high < a.low;
    const Truth is_left = regrouping::least(a) == references::infinity || regrouping::least(b) == references::infinity;
    if constexpr (op == Op::less) return truth(x, a.high < b.low, a.low < b.high, are_apart, is_left);
    if constexpr (op == Op::less_equal) return truth(x, a.high <= b.low, a.low <= b.high, are_apart, is_left);
    const Truth are_one = a.low == b.high && a.high == b.low;
    return op == Op::equal ? truth(x, are_one, !are_apart, are_apart, is_left)
                           : truth(x, are_apart, !are_one, are_apart, is_left);
  }

  template <Op op>
  static Answer logic(const Inputs& x) {
    const Bounded a = x[0];
    const Bounded b = x[1];
    const auto holds = [](Doubles p, Doubles q) { return op == Op::bit_and ? p * q != 0 : p + q != 0; };
    return truth(x, holds(a.low, b.low), holds(a.high, b.high), a.low == a.high && b.low == b.high,
                 lanewise::lesser(a.low, b.low) < 0 || lanewise::greater(a.high, b.high) > 1);
  }

  template <class Integer>
  static Answer from_integers(const Inputs& x) {
    const Doubles value = lanewise::load<Doubles>(x.call.integers->template from<Integer>(x.lane));
    const Arithmetic& a = x.arithmetic;
    if (a.precision == Precision::high && !lanewise::any(lanewise::abs(value) > 0x1p24))
      return {finite::point(value), Longs{} + (tags::of(x.call.authority) | tags::computed | tags::held), Truth{}};
    return computed<0>(x, finite::to_float(value, value, 1, a));
  }

  template <class Integer>
  static Answer to_integers(const Inputs& x) {
    using Limits = std::numeric_limits<Integer>;
    return computed<1>(x, finite::to_integer(x[0], Limits::min(), Limits::max()));
  }

  static Answer either(const Inputs& x) {
    const Longs both = x.tags(0) | x.tags(1);
    const Bounded joined = finite::join(x[0], x[1]);
    return traced(x, {joined, !(joined.size < 0x1p125)},
                  (both & (tags::authority | tags::held)) | (tags::of(x.call.authority) | tags::computed),
                  x.tags(0) & tags::origin);
  }

  static Answer narrow(const Inputs& x) {
    const std::uint64_t too_fine = tags::held & ~tags::of(x.arithmetic.precision);
    const finite::Narrowed<Doubles> narrowed = finite::narrow(x[0], (x.tags(0) & too_fine) == 0, x.arithmetic);
    using references::Authority;
    const Authority source = x.arithmetic.precision == Precision::half ? Authority::vulkan : Authority::deqp;
    const Longs rounded = narrowed.is_rounded ? Longs{} + (tags::computed | tags::of(source)) : Longs{};
    return traced(x, narrowed, (x.tags(0) & ~(too_fine | tags::origin)) | rounded, x.tags(0) & tags::origin);
  }

  static Answer cancel(const Inputs& x) {
    return traced(x, {finite::cancelled(x[0], x[1], x[2], x[3], x.arithmetic), !(x[0].size < 0x1p125)},
                  x.tags(0) & ~tags::origin, x.tags(0) & tags::origin);
  }

  static Answer end_formula(const Inputs& x) {
    auto whole = finite::fresh(x[1].low, x[1].high);
    whole.big = lanewise::greater(whole.big, x[1].big);
    return computed<1>(x, {whole});
  }

  /// An operation on floats passes on an operand that may be anything, with its origin. Gives the lanes where it did.
  static unsigned absorb(Block* out, const ColumnCall& call, std::size_t lane) {
    Longs all_tags{};
    Longs origin{};
    for (std::size_t i = call.absorbing_operands; i > 0; --i) {
      const Longs bits = Lanes::tags_at(call.operands[i - 1], lane);
      all_tags |= bits;
      origin = (bits & tags::anything) != 0 && (bits & tags::origin) != 0 ? bits & tags::origin : origin;
    }
    const std::uint64_t own = tags::of(call.authority) | tags::of(call.held) | tags::computed | tags::anything;
    Lanes::put_where(origin != 0, out, lane, finite::unbounded<Doubles>(), (all_tags & tags::authority) | origin | own);
    return lanewise::true_lanes(origin != 0);
  }

  /// What of a result could make its register plain.
  enum class Certain : std::uint8_t { never, if_copied, if_single };

  template <Answer (*rule)(const Inputs&), Certain certain = Certain::never, bool is_highp_float = false>
  [[gnu::flatten]] static bool apply(Block* __restrict out, const ColumnCall& given, exec::Chunks lanes,
                                     exec::Mask& left) {
    const ColumnCall call = given;
    const Arithmetic arithmetic = call.arithmetic;
    unsigned uncertain = certain == Certain::never ? 1 : 0;
    for (const exec::Chunk chunk : lanes) {
      unsigned left_bits = 0;
      for (std::size_t i = 0; i < exec::chunk_lanes; i += width) {
        const unsigned on = (chunk.bits >> i) & Lanes::all_on;
        if (on == 0) continue;
        const Answer answer = rule({call, is_highp_float ? references::highp_float : arithmetic, chunk.first + i});
        Lanes::put(out, chunk.first + i, answer.range, answer.tags);
        unsigned is_left = lanewise::true_lanes(answer.is_left) & on;
        if (certain == Certain::never && is_left != 0) [[unlikely]]
          is_left &= ~absorb(out, given, chunk.first + i);
        left_bits |= is_left << i;
        if constexpr (certain != Certain::never) {
          Truth varies = (answer.tags & tags::computed) != 0;
          if (certain == Certain::if_single)
            varies = varies && (answer.range.low != answer.range.high || (answer.tags & tags::fields) != 0);
          uncertain |= lanewise::true_lanes(varies) & on & ~is_left;
        }
      }
      if (left_bits != 0) append_chunk(left, chunk.first, left_bits);
    }
    return uncertain == 0;
  }

  /// Nearly all floats are highp, and a rule is much shorter once it knows that. The baseline is not worth the code.
  template <Answer (*rule)(const Inputs&)>
  static ColumnKernel by_format(const Arithmetic& arithmetic) {
    const bool is_highp_float = arithmetic.type == Scalar::f32 && arithmetic.precision == Precision::high;
    return is_highp_float ? apply<rule, Certain::never, (width > 2)> : apply<rule>;
  }

  static ColumnKernel conversion(Scalar from, Scalar to, const Arithmetic& arithmetic) {
    if (from == Scalar::f32 && to == Scalar::i32) return apply<to_integers<std::int32_t>, Certain::if_single>;
    if (from == Scalar::f32 && to == Scalar::u32) return apply<to_integers<std::uint32_t>, Certain::if_single>;
    if (to != Scalar::f32 || numeric::is_float(from) || size_of(from) != 4) return nullptr;
    return from == Scalar::i32 ? by_format<from_integers<std::int32_t>>(arithmetic)
                               : by_format<from_integers<std::uint32_t>>(arithmetic);
  }

  [[gnu::flatten]] static ColumnKernel of_operation(Op op, Scalar operands, Scalar result,
                                                    const Arithmetic& arithmetic) {
    if (op == Op::convert) return conversion(operands, result, arithmetic);
    if (op == Op::select) {
      return numeric::is_float(result) ? apply<choice, Certain::if_copied> : apply<choice, Certain::if_single>;
    }
    if (operands == Scalar::boolean && op == Op::bit_and) return apply<logic<Op::bit_and>, Certain::if_single>;
    if (operands == Scalar::boolean && op == Op::bit_or) return apply<logic<Op::bit_or>, Certain::if_single>;
    if (!numeric::is_float(operands)) return nullptr;
    switch (op) {
        // clang-format off
      case Op::add: return by_format<operation<Op::add>>(arithmetic);
      case Op::subtract: return by_format<operation<Op::subtract>>(arithmetic);
      case Op::multiply: return by_format<operation<Op::multiply>>(arithmetic);
      case Op::divide: return by_format<operation<Op::divide>>(arithmetic);
      case Op::fma: return by_format<operation<Op::fma>>(arithmetic);
      case Op::fract: return by_format<operation<Op::fract>>(arithmetic);
      case Op::sqrt: return by_format<operation<Op::sqrt>>(arithmetic);
      case Op::inverse_sqrt: return by_format<operation<Op::inverse_sqrt>>(arithmetic);
      case Op::exp: return by_format<operation<Op::exp>>(arithmetic);
      case Op::exp2: return by_format<operation<Op::exp2>>(arithmetic);
      case Op::log: return by_format<operation<Op::log>>(arithmetic);
      case Op::log2: return by_format<operation<Op::log2>>(arithmetic);
      case Op::pow: return by_format<operation<Op::pow>>(arithmetic);
      case Op::sin: return by_format<operation<Op::sin>>(arithmetic);
      case Op::cos: return by_format<operation<Op::cos>>(arithmetic);
      case Op::negate: return apply<operation<Op::negate>>;
      case Op::abs: return apply<operation<Op::abs>>;
      case Op::min: return apply<operation<Op::min>>;
      case Op::max: return apply<operation<Op::max>>;
      case Op::floor: return apply<operation<Op::floor>>;
      case Op::ceil: return apply<operation<Op::ceil>>;
      case Op::trunc: return apply<operation<Op::trunc>>;
      case Op::round: return apply<operation<Op::round>>;
      case Op::round_even: return apply<operation<Op::round_even>>;
      case Op::less: return apply<comparison<Op::less>, Certain::if_single>;
      case Op::less_equal: return apply<comparison<Op::less_equal>, Certain::if_single>;
      case Op::equal: return apply<comparison<Op::equal>, Certain::if_single>;
      case Op::not_equal: return apply<comparison<Op::not_equal>, Certain::if_single>;
      default: return nullptr;
        // clang-format on
    }
  }

  static ColumnKernel of_step(ColumnStep step) {
    if (step == ColumnStep::either) return apply<either>;
    if (step == ColumnStep::narrow) return apply<narrow, Certain::if_copied>;
    return step == ColumnStep::cancel ? apply<cancel> : apply<end_formula>;
  }
};

}  // namespace glparity::ranges
