#include "harness/random/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/runtime/kernel_text.hpp"
#include "harness/shader/type.hpp"

namespace glparity::random {

std::string Shape::name() const {
  if (!compound.empty()) return std::string(compound);
  return (columns == 1 ? shader::vector_type(scalar, rows)
                       : shader::matrix_type(scalar, columns, rows, shader::Layout::std430))
      .name;
}

int Tree::depth() const {
  int deepest = -1;
  for (const Tree& operand : operands) deepest = std::max(deepest, operand.depth());
  return deepest + 1;
}

bool Tree::contains(const std::function<bool(const Tree&)>& is_it) const {
  return is_it(*this) || std::ranges::any_of(operands, [&](const Tree& operand) { return operand.contains(is_it); });
}

bool Tree::has_statements() const {
  return contains([](const Tree& part) { return part.text.find('\n') != std::string::npos; });
}

bool Tree::is_constant() const {
  return !contains([](const Tree& part) {
    if (part.operands.empty()) return part.family != "constant";
    return part.text.find("$i") != std::string::npos || part.text.find("$z") != std::string::npos;
  });
}

bool TreeKernel::contains(const std::function<bool(const Tree&)>& is_it) const {
  const auto has_it = [&](const Tree& tree) { return tree.contains(is_it); };
  return std::ranges::any_of(results, has_it) || std::ranges::any_of(declarations, has_it);
}

Tree constant(const Shape& shape, std::span<const numeric::Number> values) {
  std::string text;
  for (const numeric::Number& value : values) text += (text.empty() ? "" : ", ") + runtime::glsl_literal(value);
  return {shape, shape.components() == 1 ? text : fmt::format("{}({})", shape.name(), text), {}, "constant"};
}

Tree statement(std::string text, std::vector<Tree> operands, std::string_view family) {
  return {.text = std::move(text), .operands = std::move(operands), .family = family, .is_statement = true};
}

}  // namespace glparity::random
