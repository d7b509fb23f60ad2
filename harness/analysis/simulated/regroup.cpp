#include "harness/analysis/simulated/regroup.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>

#include "harness/analysis/simulated/code_writer.hpp"
#include "harness/ir/simplify.hpp"
#include "references/range.hpp"

namespace glparity::simulated {

using ir::Instruction;
using ir::Value;
using references::Op;

namespace {

constexpr std::size_t most_terms = 16;
/// How many sums that have other uses too are opened in the search for terms that cancel.
constexpr int most_shared_sums = 6;

/// That turns exact steps into inexact ones, and the ranges allow for their roundings only if they are to nearest.
bool may_move_factors(const Driver& driver) { return !driver.freedoms.has(Freedom::rounding); }

/// The free operations of some blocks, by their result.
class Definitions {
 public:
  explicit Definitions(std::span<const ir::Block> blocks) {
    for (const ir::Block& block : blocks)
      std::ranges::copy_if(block.instructions, std::back_inserter(instructions_), is_free);
    for (const Instruction& instruction : instructions_) by_result_[instruction.result] = &instruction;
  }

  /// Null unless it is one that may be merged into `user`. Pointers are in the order of the code.
  [[nodiscard]] const Instruction* find(Value value, const Instruction& user) const {
    const auto found = by_result_.find(value);
    return found != by_result_.end() && precision_of(*found->second) == precision_of(user) ? found->second : nullptr;
  }

 private:
  std::vector<Instruction> instructions_;
  std::unordered_map<Value, const Instruction*> by_result_;
};

struct Term {
  Value value;
  bool negative = false;
};
using Terms = std::vector<Term>;

/// Puts the operands of `definition` in place of the term at `at`.
void open_term(Terms& terms, std::size_t at, const Instruction& definition) {
  const bool negative = terms[at].negative;
  terms[at] = {definition.operands[0], negative != definition.computes(Op::negate)};
  if (definition.computes(Op::negate)) return;
  terms.insert(std::next(terms.begin(), static_cast<std::ptrdiff_t>(at) + 1),
               {definition.operands[1], negative != definition.computes(Op::subtract)});
}

bool drop_opposites(Terms& terms) {
  const std::size_t before = terms.size();
  for (auto term = terms.begin(); term != terms.end();) {
    const auto opposite = std::find_if(term + 1, terms.end(), [&](const Term& other) {
      return other.value == term->value && other.negative != term->negative;
    });
    if (opposite == terms.end()) {
      ++term;
    } else {
      terms.erase(opposite);
      term = terms.erase(term);
    }
  }
  return terms.size() < before;
}

class BlockRegrouping {
 public:
  BlockRegrouping(ir::Code& code, const ir::Block& block, const std::vector<std::uint32_t>& uses, Scope& scope)
      : definitions_({&block, 1}), uses_(uses), scope_(scope), writer_(code) {}

  void apply(ir::Block& block) {
    // From the end, so that a sum takes in its parts before they are looked at themselves.
    for (std::size_t i = block.instructions.size(); i-- > 0;) {
      const Instruction& root = block.instructions[i];
      if (is_free(root) && !taken_in_.contains(root.result) && scope_.may_use(Freedom::regrouping, root)) plan(root);
    }
    writer_.rewrite(block, [this](const Instruction& instruction) {
      const auto planned = plans_.find(instruction.result);
      if (planned == plans_.end()) return ir::no_value;
      scope_.uses(Freedom::regrouping, instruction);
      return is_sum(instruction) ? sum_of(planned->second, instruction) : product_of(planned->second);
    });
  }

 private:
  /// Null unless the term is a part of the same kind as `root`.
  [[nodiscard]] const Instruction* part_of(const Term& term, const Instruction& root) const {
    const Instruction* const part = definitions_.find(term.value, root);
    if (part == nullptr) return nullptr;
    return (is_sum(root) ? is_sum(*part) || part->computes(Op::negate) : part->computes(Op::multiply)) ? part : nullptr;
  }

  void plan(const Instruction& root) {
    if (!is_sum(root) && !(root.computes(Op::multiply) && may_move_factors(scope_.driver()))) return;
    Terms terms{{root.result}};
    open_term(terms, 0, root);
    for (std::size_t at = 0; at < terms.size() && terms.size() < most_terms;) {
      const Instruction* const part = uses_[terms[at].value] == 1 ? part_of(terms[at], root) : nullptr;
      if (part == nullptr) {
        ++at;
      } else {
        taken_in_.insert(part->result);
        open_term(terms, at, *part);
      }
    }
    const bool cancels = is_sum(root) && cancel(terms, root);
    if (cancels || terms.size() > 2) plans_[root.result] = std::move(terms);
  }

  /// Opens the latest part first, as only that can hold the others.
  bool cancel(Terms& terms, const Instruction& root) const {
    bool cancels = drop_opposites(terms);
    Terms opened = terms;
    for (int step = 0; step < most_shared_sums && !opened.empty(); ++step) {
      const auto latest = std::ranges::max_element(opened, {}, [&](const Term& term) { return part_of(term, root); });
      const Instruction* const part = part_of(*latest, root);
      if (part == nullptr) break;
      open_term(opened, latest - opened.begin(), *part);
      if (drop_opposites(opened) && opened.size() <= terms.size()) {
        terms = opened;
        cancels = true;
      }
    }
    return cancels;
  }

  Term added(Term a, Term b) {
    if (a.negative == b.negative) return {writer_.compute(Op::add, a.value, b.value), a.negative};
    return {a.negative ? writer_.compute(Op::subtract, b.value, a.value)
                       : writer_.compute(Op::subtract, a.value, b.value)};
  }

  Value sum_of(const Terms& terms, const Instruction& root) {
    const Driver& driver = scope_.driver();
    // Two chains, each in the order of its keys.
    std::array<std::map<std::uint64_t, Term>, 2> chains;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const bool is_second = (driver.grouping == Grouping::by_sign && terms[i].negative) ||
                             (driver.grouping == Grouping::interleaved && i % 2 == 1);
      const std::uint64_t key = driver.grouping == Grouping::shuffled    ? driver.draw((most_terms * terms.size()) + i)
                                : driver.grouping == Grouping::backwards ? terms.size() - i
                                                                         : i;
      chains.at(is_second ? 1 : 0).emplace(key, terms[i]);
    }
    std::optional<Term> total;
    for (const auto& chain : chains) {
      std::optional<Term> sum;
      for (const auto& [key, term] : chain) sum = sum ? added(*sum, term) : term;
      if (sum) total = total ? added(*total, *sum) : *sum;
    }
    if (!total) return writer_.constant(root.type, 0);
    return total->negative ? writer_.negated(total->value) : total->value;
  }

  Value product_of(const Terms& factors) {
    Value product = factors.back().value;
    for (std::size_t i = factors.size() - 1; i-- > 0;)
      product = writer_.compute(Op::multiply, product, factors[i].value);
    return product;
  }

  Definitions definitions_;
  const std::vector<std::uint32_t>& uses_;
  Scope& scope_;
  CodeWriter writer_;
  std::set<Value> taken_in_;
  std::map<Value, Terms> plans_;
};

/// NVIDIA makes `k - x * k` of `(1.0 - x) * k`.
void multiply_out(ir::Code& code, Scope& scope) {
  const Definitions definitions(code.blocks);
  CodeWriter writer(code);
  const auto expanded = [&](const Instruction& product) {
    const bool applies =
        is_free(product) && product.computes(Op::multiply) && product.operands[0] != product.operands[1];
    for (std::size_t i = 0; applies && i < 2; ++i) {
      const Instruction* const sum = definitions.find(product.operands[i], product);
      if (sum == nullptr || !is_sum(*sum)) continue;
      const auto is_constant = [&](std::size_t k) { return code.values[sum->operands[k]].constant.has_value(); };
      if (is_constant(0) == is_constant(1) || !scope.uses(Freedom::regrouping, product)) continue;
      const Value first = writer.compute(Op::multiply, sum->operands[0], product.operands[1 - i]);
      const Value second = writer.compute(Op::multiply, sum->operands[1], product.operands[1 - i]);
      return writer.compute(sum->get_if<ir::Compute>()->op, first, second);
    }
    return ir::no_value;
  };
  for (ir::Block& block : code.blocks) writer.rewrite(block, expanded);
}

/// Mesa makes `x < 1.0` of `x - 1.0 < 1e-8`.
void move_constants(ir::Code& code, Scope& scope) {
  const Definitions definitions(code.blocks);
  CodeWriter writer(code);
  const auto constant = [&code](Value value) {
    const ir::ValueInfo& info = code.values[value];
    return info.constant ? info.number().to_double() : NAN;
  };
  const auto move = [&](Instruction& test) {
    const auto* const compute = test.get_if<ir::Compute>();
    if (compute == nullptr || !info_of(compute->op).is(references::OpInfo::comparison)) return ir::no_value;
    const std::size_t fixed = code.values[test.operands[0]].constant ? 0 : 1;
    const Instruction* const sum = definitions.find(test.operands[1 - fixed], test);
    if (sum == nullptr || !is_sum(*sum)) return ir::no_value;
    const std::size_t term = code.values[sum->operands[0]].constant ? 0 : 1;
    const double moved = constant(sum->operands[term]);
    const double old = constant(test.operands[fixed]);
    const bool flips = sum->computes(Op::subtract) && term == 0;
    const double threshold = flips ? moved - old : sum->computes(Op::add) ? old - moved : old + moved;
    const bool fits = std::fabs(threshold) <= references::arithmetic_of(sum->type, precision_of(*sum)).max;
    if (!fits || !scope.uses(Freedom::regrouping, test)) return ir::no_value;
    test.operands[fixed] = writer.constant(sum->type, threshold);
    test.operands[1 - fixed] = sum->operands[1 - term];
    if (flips) std::swap(test.operands[0], test.operands[1]);
    return ir::no_value;
  };
  for (ir::Block& block : code.blocks) writer.rewrite(block, move);
}

}  // namespace

void regroup(ir::Code& code, Scope& scope) {
  move_constants(code, scope);
  if (may_move_factors(scope.driver())) multiply_out(code, scope);
  const std::vector<std::uint32_t> uses = ir::use_counts(code);
  for (ir::Block& block : code.blocks) BlockRegrouping(code, block, uses, scope).apply(block);
}

void fuse(ir::Code& code, Scope& scope) {
  CodeWriter writer(code);
  const Definitions definitions(code.blocks);
  for (ir::Block& block : code.blocks) {
    writer.rewrite(block, [&](const Instruction& sum) {
      // NVIDIA fuses even a * b - a * b.
      const bool doubles = sum.computes(Op::add) && sum.operands[0] == sum.operands[1];
      if (!is_free(sum) || !is_sum(sum) || doubles) return ir::no_value;

      // Of two products, drivers differ in which they fuse.
      for (const std::size_t side : {scope.driver().seed % 2, 1 - (scope.driver().seed % 2)}) {
        const Instruction* const product = definitions.find(sum.operands[side], sum);
        if (product == nullptr || !product->computes(Op::multiply) || !scope.uses(Freedom::fusing, sum)) continue;
        Value a = product->operands[0];
        Value b = product->operands[1];
        Value c = sum.operands[1 - side];
        if (code.values[b].constant) std::swap(a, b);
        if (sum.computes(Op::subtract)) (side == 0 ? c : a) = writer.negated(side == 0 ? c : a);
        return writer.compute(Op::fma, a, b, c);
      }
      return ir::no_value;
    });
  }
}

}  // namespace glparity::simulated
