#include "harness/ir/subgroup.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "harness/base/errors.hpp"

namespace glparity::ir {

using numeric::Precision;
using numeric::Scalar;
using references::Op;
using references::Term;
using references::Terms;

namespace {

Term identity(Op op, Term like) {
  if (op == Op::bit_and) return like.type == Scalar::boolean ? like.constant(1) : ~like.constant(0);
  if (op == Op::min || op == Op::max) return like.constant(op == Op::min ? HUGE_VAL : -HUGE_VAL);
  return like.constant(op == Op::multiply ? 1 : 0);
}

}  // namespace

Subgroup::Subgroup(CodeBuilder& builder, std::uint32_t size) : builder_(builder), size_(size) {
  if (!std::has_single_bit(size) || size > 64) {
    throw Unsupported("cpu runs subgroups of 1, 2, 4, ... 64 invocations, not of " + std::to_string(size));
  }
  if (std::exchange(builder.code().subgroup_size, size) == 0) builder.code().subgroup_site = builder.context().site;
}

Term Subgroup::id() const { return builder_.input(Input::local_index) / size(); }
Term Subgroup::lane() const { return builder_.input(Input::local_index) % size(); }
Term Subgroup::everyone() const { return builder_.constant(numeric::Number::of(~std::uint64_t{0} >> (64 - size_))); }

Term Subgroup::count() const {
  const auto extent = [this](std::uint32_t axis) { return builder_.input(Input::local_size, axis); };
  return ((extent(0) * extent(1) * extent(2)) + (size_ - 1)) / size();
}

Term Subgroup::mask(Relation relation) const {
  const Term own = everyone().constant(1) << lane();
  const Term below = own - 1;
  if (relation == Relation::equal) return own;
  if (relation == Relation::less) return below;
  if (relation == Relation::less_equal) return below | own;
  return everyone() & ~(relation == Relation::greater ? below | own : below);
}

Term Subgroup::ballot(Term condition) const { return builder_.ballot(condition); }

Term Subgroup::contains(Term set, Term lane) { return (lane < 64) & differs((set >> lane) & 1, 0); }

Term Subgroup::first_active() const {
  return convert(Scalar::u32, apply(Op::find_lsb, Scalar::i32, ballot(builder_.truth(true))));
}

Term Subgroup::all_equal(const Terms& value) const {
  const Terms first = shuffle(value, first_active());
  Term same = builder_.truth(true);
  for (std::size_t i = 0; i < value.size(); ++i) same = same & equals(value[i], first[i]);
  return all(same);
}

Terms Subgroup::shuffle(Terms value, Term from) const {
  const Term is_active = contains(ballot(builder_.truth(true)), from);
  for (Term& term : value) {
    term = builder_.require(builder_.shuffle(term, from), is_active,
                            {references::Hazard::Kind::domain, "for an invocation that is not active"}, {from});
  }
  return value;
}

Terms Subgroup::combine(Terms value, Op op, Scan scan, std::uint32_t cluster, Precision of_values) const {
  cluster = std::clamp(cluster, 1U, size_);
  Term members = ballot(builder_.truth(true));
  if (scan != Scan::reduce) members = members & mask(scan == Scan::inclusive ? Relation::less_equal : Relation::less);
  Precision& precision = builder_.context().precision;
  const Term first = cluster == size_ ? builder_.word(0) : lane() / cluster * cluster;
  for (Term& term : value) {
    Term result = identity(op, term);
    for (std::uint32_t i = 0; i < cluster; ++i) {
      const Term other = builder_.shuffle(term, first + i);
      const Term is_member = contains(members, first + i);
      precision = of_values;
      result = select(is_member, apply(op, result, other), result);
      precision = Precision::high;
    }
    term = result;
  }
  return value;
}

Terms Subgroup::to_words(Term set) const {
  return {convert(Scalar::u32, set), convert(Scalar::u32, set >> 32), builder_.word(0), builder_.word(0)};
}

Term Subgroup::from_words(const Terms& words) const {
  return (convert(Scalar::u64, words[0]) | (convert(Scalar::u64, words[1]) << 32)) & everyone();
}

}  // namespace glparity::ir
