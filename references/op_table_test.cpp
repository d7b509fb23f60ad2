#include "references/op_table.hpp"

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "references/accuracy.hpp"
#include "references/evaluate.hpp"
#include "references/exact.hpp"
#include "references/exact_ball.hpp"
#include "references/semantics.hpp"

namespace glparity::references {
namespace {

using numeric::Number;
using numeric::Scalar;

constexpr std::array all_scalars{Scalar::boolean, Scalar::i32, Scalar::u32, Scalar::i64,
                                 Scalar::u64,     Scalar::f32, Scalar::f64};

/// One way to use an operation, with operands inside its domain.
struct Sample {
  Op op;
  Scalar type;
  Scalar result;
  std::vector<Number> operands;

  [[nodiscard]] const OpInfo& info() const { return info_of(op); }
  [[nodiscard]] std::string name() const {
    return std::string(info().name) + " of " + std::string(glsl_name(type)) + " to " + std::string(glsl_name(result));
  }
  /// A float's value; 0 for an operand that is absent.
  [[nodiscard]] double at(std::size_t i) const { return i < operands.size() ? operands[i].to_double() : 0; }
  [[nodiscard]] Real real() const { return exact(op, Real(at(0)), Real(at(1)), Real(at(2))); }
};

std::vector<Number> sample_operands(Op op, Scalar t) {
  const std::array floats{op == Op::acosh ? 1.75 : 0.75, 2.5, 0.125};
  const std::array integers{29.0, 3.0, 5.0};
  std::vector<Number> operands;
  for (std::size_t i = 0; i < info_of(op).arity(); ++i) {
    const Scalar type =
        *std::ranges::find_if(all_scalars, [&](Scalar s) { return OpInfo::fits(info_of(op).operands[i], t, s); });
    operands.push_back(type == Scalar::boolean ? Number::of(i == 0)
                                               : Number::from_double(type, (is_float(type) ? floats : integers)[i]));
  }
  return operands;
}

/// Every signature that the table allows.
std::vector<Sample> samples() {
  std::vector<Sample> all;
  for (const Op op : all_ops) {
    for (const Scalar type : all_scalars) {
      for (const Scalar result : all_scalars) {
        if (!info_of(op).takes(type) || !OpInfo::fits(info_of(op).result, type, result)) continue;
        if (op != Op::convert || type != result) all.push_back({op, type, result, sample_operands(op, type)});
      }
    }
  }
  return all;
}

/// The bytes of the result and of each operand.
template <class Function, class Result, class... Operands>
std::vector<std::size_t> sizes_of(Result (Function::* /*signature*/)(Operands...) const) {
  return {sizeof(Result), sizeof(Operands)...};
}

TEST(OpTable, HasADistinctNameAndASignatureForEachOperation) {
  std::set<std::string_view> names;
  for (const Sample& sample : samples()) names.insert(sample.info().name);
  EXPECT_EQ(names.size(), op_count);
}

TEST(OpTable, SemanticsHaveTheSignaturesOfTheTableAndNothingElementary) {
  for (const Sample& sample : samples()) {
    const auto signature = [&] {
      return semantics::visit_operation(sample.op, sample.type, sample.result,
                                        []<class Function>(Function) { return sizes_of(&Function::operator()); });
    };
    if (sample.info().is(OpInfo::elementary)) {
      EXPECT_THROW(signature(), std::logic_error) << sample.name();
      continue;
    }
    std::vector<std::size_t> expected{size_of(sample.result)};
    for (const Number& operand : sample.operands) expected.push_back(size_of(operand.type));
    EXPECT_EQ(signature(), expected) << sample.name();
  }
}

TEST(OpTable, JustTheRealOperationsHaveExactValuesWhichAllDefinitionsShare) {
  for (const Sample& sample : samples()) {
    const auto ball = [&] { return exact(sample.op, Ball(sample.at(0)), Ball(sample.at(1)), Ball(sample.at(2))); };
    if (!sample.info().is(OpInfo::real)) {
      EXPECT_THROW(static_cast<void>(sample.real()), std::logic_error) << sample.name();
      EXPECT_THROW(ball(), std::logic_error) << sample.name();
    } else if (sample.type == Scalar::f32) {
      const Number expected = sample.real().rounded(sample.result);
      EXPECT_EQ(ball().value().rounded(sample.result), expected) << sample.name();
      if (sample.info().is(OpInfo::elementary)) continue;
      EXPECT_EQ(evaluate(sample.op, sample.result, sample.operands), expected) << sample.name();
    }
  }
}

TEST(OpTable, EachOperationOnFloatsHasOneAccuracyRuleUnlessItOnlyPicksOrCompares) {
  for (const Op op : all_ops) {
    const OpInfo& info = info_of(op);
    const bool on_floats = info.takes(Scalar::f32) || info.result == OpInfo::Slot::f32;
    const bool needs_rule = on_floats && !info.is(OpInfo::comparison) && op != Op::select && op != Op::bitcast;
    const auto rows = [op](Rules rules) {
      return std::ranges::count_if(accuracy_rules(),
                                   [&](const Accuracy& row) { return row.op == op && row.rules == rules; });
    };
    EXPECT_EQ(rows(Rules::glsl), needs_rule ? 1 : 0) << info.name;
    EXPECT_LE(rows(Rules::vulkan), rows(Rules::glsl)) << info.name;
  }
}

TEST(OpTable, EachSignatureHasARangeThatHoldsItsValue) {
  for (const Sample& sample : samples()) {
    if (sample.op == Op::bitcast) continue;  // its range is that of the float, and not of its bits
    const Scalar floats = is_float(sample.result) ? sample.result : sample.type;
    RangeCall call{sample.op, sample.type, sample.result, arithmetic_of(floats, numeric::Precision::high)};
    for (std::size_t i = 0; i < sample.operands.size(); ++i) call.x[i] = given(sample.at(i), 0);
    const Number value = sample.info().is(OpInfo::elementary) ? sample.real().rounded(sample.result)
                                                              : evaluate(sample.op, sample.result, sample.operands);
    const Range range = range_of(call);
    EXPECT_TRUE(range.contains(value.to_double())) << sample.name() << " is " << value.decimal();
    // A range cannot hold an integer beyond 2^53, such as a negated uint64_t.
    EXPECT_EQ(range.anything, value.to_double() >= 0x1p53) << sample.name();
  }
}

}  // namespace
}  // namespace glparity::references
