#include "harness/random/tree_edits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "harness/random/kernel_case.hpp"
#include "harness/runtime/kernel_text.hpp"

namespace glparity::random {

using numeric::Number;
using numeric::Precision;

namespace {

std::string highp(const Shape& shape) { return runtime::with_precision(shape.name()); }

}  // namespace

bool is_one_of(const Tree& tree, std::initializer_list<std::string_view> families) {
  return std::ranges::count(families, tree.family) > 0;
}

bool is_wide(const Shape& shape) { return numeric::size_of(shape.scalar) == 8; }
bool is_mediump(const Surroundings& around) { return around.kernel.precision != Precision::high; }

void wrap(Tree& tree, std::string text) {
  Tree outer{.shape = tree.shape, .text = std::move(text), .image = std::exchange(tree.image, nullptr)};
  outer.operands.push_back(std::move(tree));
  tree = std::move(outer);
}

void hide(Tree& tree) {
  // Each component of a matrix changes by itself, or those that were 0 or equal could still be known to be so.
  std::vector<std::uint32_t> steps(tree.shape.components());
  std::iota(steps.begin(), steps.end(), 1);
  const std::string change = tree.shape.columns > 1 ? fmt::format(" += @({})", fmt::join(steps, ", ")) : " = @($z)";
  wrap(tree, fmt::format("{} $t = $0;\nif ($z != 0u) $t{};\n$t", highp(tree.shape), change));
}

void hide_operands(Tree& tree) { std::ranges::for_each(tree.operands, hide); }

void hide_constant_operands(Tree& tree) {
  for (Tree& operand : tree.operands) {
    if (operand.is_constant()) hide(operand);
  }
}

void hide_foldable_operands(Tree& tree, const Surroundings& around) {
  for (Tree& operand : tree.operands) {
    if (operand.input) continue;
    const std::vector<Number> values = values_of(operand, around.kernel, around.target);
    if (!values.empty() && std::equal(values.begin() + operand.shape.components(), values.end(), values.begin()))
      hide(operand);
  }
}

bool takes_value(const Tree& tree, const Surroundings& around, bool (*is_it)(double)) {
  return std::ranges::any_of(values_of(tree, around.kernel, around.target), is_it, &Number::to_double);
}

void correct(Tree& tree, std::string_view condition, std::string_view other) {
  Tree operand = std::exchange(tree.operands.front(), {tree.operands.front().shape, "argument"});
  std::string text = fmt::format("@ $t;\n{{\n{} argument = $1;\n$t = $0;\n", highp(operand.shape));
  for (std::uint32_t i = 0; i < tree.shape.rows; ++i) {
    for (const char c : fmt::format("if ({}) $t# = {};\n", condition, other))
      text += c != '#' ? std::string(1, c) : tree.shape.rows == 1 ? "" : fmt::format("[{}]", i);
  }
  wrap(tree, text + "}\n$t");
  tree.operands.push_back(std::move(operand));
}

}  // namespace glparity::random
