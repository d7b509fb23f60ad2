#include "harness/ir/rewrites.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "harness/ir/verify.hpp"
#include "references/evaluate.hpp"
#include "references/op_table.hpp"
#include "references/range.hpp"

namespace glparity::ir {

using numeric::Number;
using references::Op;

namespace {

/// The distinct factors that are followed through one sum, and the operations through which a constant is moved.
constexpr std::size_t max_factors = 32;
constexpr int max_moves = 8;

/// A value, or the magnitude of a constant, by which some terms of a sum are multiplied or divided.
struct Factor {
  Value value = no_value;
  double magnitude = 0;
  bool divides = false;
  friend auto operator<=>(const Factor&, const Factor&) = default;
};

/// What is left of those terms without the factor.
struct Cofactor {
  Value value;
  bool negative;
  Value factor;
  bool is_in_every_term = true;
};

using Factors = std::map<Factor, Cofactor>;

bool is_free_arithmetic(const Instruction& instruction) {
  return instruction.is<Compute>() && is_float(instruction.type) && !instruction.get_if<Compute>()->precise;
}

bool is_sum(const Instruction& instruction) {
  return instruction.computes(Op::add) || instruction.computes(Op::subtract);
}

class RewriteNotes {
 public:
  RewriteNotes(Code& code, bool expands_products) : code_(code), expands_products_(expands_products) {
    for (const Block& block : code.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.computes(Op::sqrt)) sites_with_roots_.insert(instruction.site);
      }
    }
  }

  void add_to(Block& block) {
    factors_.clear();
    as_products_.clear();
    for (Instruction instruction : block.instructions) {
      loosen_constant(instruction);
      offer_products(instruction);
      out_.push_back(instruction);
      remember(instruction);
      if (!is_free_arithmetic(instruction)) continue;
      if (is_sum(instruction)) join_factors(instruction);
      if (instruction.computes(Op::negate)) factors_[instruction.result] = factors_of(instruction.operands[0], true);
      if (instruction.computes(Op::multiply) || instruction.computes(Op::divide)) start_factors(instruction);
      if (instruction.computes(Op::multiply)) note_expansion(instruction);
    }
    block.instructions = std::exchange(out_, {});
  }

 private:
  void remember(const Instruction& instruction) {
    if (instruction.result == no_value || !is_float(instruction.type)) return;
    if (instruction.is<Narrow, Require, Assume, Copy>()) originals_[instruction.result] = bare(instruction.operands[0]);
    if (!instruction.is<Compute>()) return;
    definitions_.emplace(instruction.result, instruction);
    const std::optional<Number> x = constant(instruction.operands[0]);
    if (x && instruction.computes(Op::negate))
      folded_[instruction.result] = Number::from_double(x->type, -x->to_double());
    if (!x || !(is_sum(instruction) || instruction.computes(Op::multiply) || instruction.computes(Op::divide))) return;
    if (const std::optional<Number> y = constant(instruction.operands[1])) {
      folded_[instruction.result] =
          references::evaluate(instruction.get_if<Compute>()->op, x->type, std::array{*x, *y});
    }
  }

  /// The value without the notes around it.
  [[nodiscard]] Value bare(Value value) const {
    const auto found = originals_.find(value);
    return found == originals_.end() ? value : found->second;
  }

  [[nodiscard]] std::optional<Number> constant(Value value) const {
    const ValueInfo& info = code_.values[bare(value)];
    if (info.constant) return info.number();
    const auto found = folded_.find(bare(value));
    return found == folded_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Null unless a compiler is free to rewrite the operation that gives the value.
  [[nodiscard]] const Instruction* free_definition(Value value) const {
    const auto found = definitions_.find(bare(value));
    return found != definitions_.end() && is_free_arithmetic(found->second) ? &found->second : nullptr;
  }

  Value add_value(const ValueInfo& info) {
    code_.values.push_back(info);
    return static_cast<Value>(code_.values.size() - 1);
  }

  Value emit(const Action& action, numeric::Scalar type, Value a, Value b, std::uint32_t site) {
    return out_.emplace_back(Instruction{action, type, add_value({type}), operands(a, b), site}).result;
  }

  void note(Rewrite::Form form, const Instruction& rewritten, Value x, Value y) {
    out_.push_back({Rewrite{form, rewritten.get_if<Compute>()->precision}, rewritten.type, no_value,
                    operands(rewritten.result, x, y), rewritten.site});
  }

  [[nodiscard]] Factors factors_of(Value value, bool negated) const {
    const auto found = factors_.find(bare(value));
    Factors factors = found == factors_.end() ? Factors{} : found->second;
    for (auto& [factor, cofactor] : factors) cofactor.negative = cofactor.negative != negated;
    return factors;
  }

  void start_factors(const Instruction& product) {
    const bool divides = product.computes(Op::divide);
    for (std::size_t i = divides ? 1 : 0; i < 2; ++i) {
      const Value factor = product.operands[i];
      const std::optional<Number> number = constant(factor);
      if (number && std::isnan(number->to_double())) continue;
      const Factor key =
          number ? Factor{no_value, std::fabs(number->to_double()), divides} : Factor{bare(factor), 0, divides};
      factors_[product.result].try_emplace(
          key, Cofactor{product.operands[1 - i], number && number->to_double() < 0, factor});
    }
  }

  void join_factors(const Instruction& sum) {
    Factors factors = factors_of(sum.operands[0], false);
    const Factors others = factors_of(sum.operands[1], sum.computes(Op::subtract));
    for (auto& [factor, left] : factors) left.is_in_every_term &= others.contains(factor);
    for (const auto& [factor, right] : others) {
      const auto common = factors.find(factor);
      if (common == factors.end()) {
        if (factors.size() < max_factors) factors.emplace(factor, right).first->second.is_in_every_term = false;
        continue;
      }
      Cofactor& left = common->second;
      left.is_in_every_term &= right.is_in_every_term;
      const Compute combine{left.negative == right.negative ? Op::add : Op::subtract, sum.get_if<Compute>()->precision};
      left.value = emit(combine, sum.type, left.value, right.value, sum.site);
      note(factor.divides ? Rewrite::Form::common_divisor : Rewrite::Form::common_factor, sum, left.value, left.factor);
    }
    if (!factors.empty()) factors_[sum.result] = std::move(factors);
  }

  /// A sum with a factor in every term may become a product, whose factors are then regrouped with further ones.
  void offer_products(Instruction& product) {
    if (!is_free_arithmetic(product) || !(product.computes(Op::multiply) || product.computes(Op::divide))) return;
    for (Value& operand : std::span(product.operands).first(2)) {
      const Instruction* const sum = free_definition(operand);
      if (sum == nullptr || !is_sum(*sum)) continue;
      const auto [known, is_new] = as_products_.try_emplace(operand, operand);
      if (is_new) known->second = with_products(operand, *sum);
      operand = known->second;
    }
  }

  Value with_products(Value value, const Instruction& sum) {
    const numeric::Precision precision = sum.get_if<Compute>()->precision;
    for (const auto& [factor, rest] : factors_of(value, false)) {
      if (!rest.is_in_every_term) continue;
      Value product = emit(Compute{factor.divides ? Op::divide : Op::multiply, precision}, sum.type, rest.value,
                           rest.factor, sum.site);
      const std::optional<Number> number = constant(rest.factor);
      if (rest.negative != (number && number->to_double() < 0))
        product = emit(Compute{Op::negate, precision}, sum.type, product, no_value, sum.site);
      value = emit(Either{}, sum.type, value, product, sum.site);
      originals_[value] = sum.result;
    }
    return value;
  }

  /// Not inside `length` and its like, which must not take the root of a negative number.
  void note_expansion(const Instruction& product) {
    const auto is_free_sum = [this](Value value) {
      const Instruction* const definition = free_definition(value);
      return definition != nullptr && is_sum(*definition) && !constant(value);
    };
    if (expands_products_ && !sites_with_roots_.contains(product.site) && is_free_sum(product.operands[0]) &&
        is_free_sum(product.operands[1])) {
      note(Rewrite::Form::expansion, product, product.operands[0], product.operands[1]);
    }
  }

  /// How far the threshold of `side < threshold` shifts, at most, when the constants of `side` are moved over to it.
  [[nodiscard]] double shift_of(Value side, double threshold) const {
    double shift = 0;
    double scale = 1;
    for (int move = 0; move < max_moves; ++move) {
      const Instruction* const step = free_definition(side);
      if (step == nullptr) break;
      if (step->computes(Op::negate)) {
        std::tie(side, threshold) = std::pair(step->operands[0], -threshold);
        continue;
      }
      if (!is_sum(*step) && !step->computes(Op::multiply)) break;
      const bool is_first = constant(step->operands[0]).has_value();
      const std::optional<Number> moved = constant(step->operands[is_first ? 0 : 1]);
      if (!moved) break;
      const double k = step->computes(Op::subtract) && !is_first ? -moved->to_double() : moved->to_double();
      const references::Arithmetic& arithmetic =
          references::arithmetic_of(step->type, step->get_if<Compute>()->precision);
      const double next = is_sum(*step) ? threshold - k : threshold / k;
      if (!(std::fabs(next) <= arithmetic.max)) break;
      const bool is_exact =
          is_sum(*step) ? next + k == threshold && threshold - next == k : std::fma(next, k, -threshold) == 0;
      if (!is_sum(*step)) scale *= std::fabs(k);
      if (!is_exact || arithmetic.round_down(next) != next || (next != 0 && std::fabs(next) < arithmetic.min_normal)) {
        shift += scale * std::max(std::fabs(next) * arithmetic.unit, arithmetic.min_normal);
      }
      threshold = step->computes(Op::subtract) && is_first ? -next : next;
      side = step->operands[is_first ? 1 : 0];
    }
    return shift;
  }

  /// For a comparison, and for what a branch concludes from one.
  void loosen_constant(Instruction& instruction) {
    const auto* const compute = instruction.get_if<Compute>();
    if (!instruction.is<Assume>() && (compute == nullptr || !info_of(compute->op).is(references::OpInfo::comparison)))
      return;
    if (!is_float(code_.values[instruction.operands[0]].type)) return;
    // Of two constant sides, one may still be a sum.
    const bool is_first_a_sum =
        free_definition(instruction.operands[0]) != nullptr && constant(instruction.operands[1]);
    const std::size_t fixed = compute != nullptr && constant(instruction.operands[0]) && !is_first_a_sum ? 0 : 1;
    const std::optional<Number> threshold = constant(instruction.operands[fixed]);
    const double shift = threshold ? shift_of(instruction.operands[1 - fixed], threshold->to_double()) : 0;
    if (shift == 0) return;
    const references::Arithmetic& highp = references::arithmetic_of(threshold->type, numeric::Precision::high);
    // One more rounding, of the bounds themselves.
    const double reach = shift + (std::fabs(threshold->to_double()) * highp.unit);
    for (const double bound : {threshold->to_double() - reach, threshold->to_double() + reach}) {
      const Value other = add_value({threshold->type, Number::from_double(threshold->type, bound).bits});
      instruction.operands[fixed] =
          emit(Either{}, threshold->type, instruction.operands[fixed], other, instruction.site);
    }
  }

  Code& code_;
  bool expands_products_;
  std::set<std::uint32_t> sites_with_roots_;
  std::unordered_map<Value, Value> originals_;
  std::unordered_map<Value, Instruction> definitions_;
  std::unordered_map<Value, Number> folded_;
  // Of the current block.
  std::unordered_map<Value, Factors> factors_;
  std::unordered_map<Value, Value> as_products_;
  std::vector<Instruction> out_;
};

}  // namespace

bool moves_constant(const Code& code, const Instruction& instruction) {
  return instruction.is<Either>() && code.values[instruction.operands[1]].constant &&
         code.sites[instruction.site].subject.name.find_first_of("<>=") != std::string::npos;
}

void note_rewrites(Code& code, bool expands_products) {
  RewriteNotes notes(code, expands_products);
  for (Block& block : code.blocks) notes.add_to(block);
  verify(code);
}

}  // namespace glparity::ir
