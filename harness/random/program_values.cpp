#include "harness/random/program_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace glparity::random {

namespace {

constexpr Shape int_shape{numeric::Scalar::i32};
constexpr Shape bool_shape{numeric::Scalar::boolean};

constexpr auto integer_forms = std::to_array<std::string_view>(
    {"($0 + $1)", "($0 + $1)", "($0 - $1)", "($0 * $1)", "($0 ^ $1)", "($0 & $1)", "($0 | $1)", "(~$0)", "(-$0)",
     "min($0, $1)", "max($0, $1)", "($0 << ($1 & 31))", "($0 >> ($1 & 31))", "int(uint($0) >> ($1 & 31))",
     "int(uint($0) / (uint($1) | 1u))", "(($0 & 0xffff) % (($1 & 15) + 1))", "int(float($0 & 1023) * 0.25)"});

constexpr auto condition_forms = std::to_array<std::string_view>(
    {"($0 < $1)", "($0 >= $1)", "($0 > 0)", "(($0 & 3) == ($1 & 3))", "(($0 & 1) != 0)", "(uint($0) < uint($1))"});

/// What optimisers merge with their neighbours. `{0}` is any constant, `{1}` a count of bits, `{2}` a divisor, and
/// `{3}` a width.
constexpr auto chain_links = std::to_array<std::string_view>({"($0 + {0})",
                                                              "({0} - $0)",
                                                              "($0 * {0})",
                                                              "($0 & {0})",
                                                              "($0 | {0})",
                                                              "($0 ^ {0})",
                                                              "($0 << {1})",
                                                              "($0 << {1})",
                                                              "($0 >> {1})",
                                                              "int(uint($0) >> {1})",
                                                              "int(uint($0) / {2}u)",
                                                              "int(uint($0) % {2}u)",
                                                              "(($0 & 0x7fffffff) / {2})",
                                                              "(($0 & 0x7fffffff) % {2})",
                                                              "min($0, {0})",
                                                              "max($0, {0})",
                                                              "int(min(uint($0), uint({0})))",
                                                              "bitfieldExtract($0, {1} / 2, {3})",
                                                              "int(bitfieldExtract(uint($0), {1} / 2, {3}))",
                                                              "int($0 < {0})",
                                                              "int(($0 & {2}) == {2})",
                                                              "(-$0)",
                                                              "(~$0)"});

constexpr std::array notable_integers{0,
                                      1,
                                      -1,
                                      2,
                                      8,
                                      16,
                                      255,
                                      256,
                                      -256,
                                      0xff00,
                                      0xffff,
                                      65536,
                                      0xff0000,
                                      -0x1000000,
                                      std::numeric_limits<int>::max(),
                                      std::numeric_limits<int>::min()};
constexpr std::array notable_bits{1, 2, 4, 8, 16, 24, 31};
constexpr std::array divisors{1, 2, 3, 4, 5, 7, 8, 10, 12, 16, 255, 256, 1000, 65536};

}  // namespace

Shape shape_of(Holds type) {
  constexpr std::array<Shape, 5> shapes{
      {int_shape, {numeric::Scalar::i32, 4}, {.compound = "int[4]"}, {.compound = "Item"}, {.compound = "Item[2]"}}};
  return shapes.at(static_cast<std::size_t>(type));
}

const Variable* ProgramValues::pick_variable(Holds type, bool to_write) {
  std::vector<const Variable*> fitting;
  for (const Variable& variable : variables) {
    if (variable.type == type && (variable.is_writable || !to_write)) fitting.push_back(&variable);
  }
  return fitting.empty() ? nullptr : dice_.pick(fitting);
}

Tree ProgramValues::of_integers(Shape shape, std::string_view text, int depth) {
  Tree tree{shape, std::string(text)};
  while (text.find(fmt::format("${}", tree.operands.size())) != std::string_view::npos)
    tree.operands.push_back(integer(depth));
  return tree;
}

Tree ProgramValues::literal() {
  const int value = dice_.chance(55)   ? static_cast<int>(dice_.below(24)) - 6
                    : dice_.chance(80) ? dice_.pick(notable_integers)
                                       : static_cast<int>(dice_.bits());
  return constant(int_shape, std::array{numeric::Number::of(value)});
}

Tree ProgramValues::chain(Tree start) {
  for (std::uint64_t links = 2 + dice_.below(3); links > 0; --links) {
    const std::string any = literal().text;
    const int bits = dice_.chance(60) ? dice_.pick(notable_bits) : static_cast<int>(dice_.below(32));
    const int divisor = dice_.pick(divisors);
    const std::uint64_t width = dice_.chance(50) ? 8 : dice_.below(17);
    const std::string_view link = dice_.pick(chain_links);
    start = {int_shape, fmt::format(fmt::runtime(link), any, bits, divisor, width), {std::move(start)}, "chain"};
  }
  return start;
}

Tree ProgramValues::integer_in(const Variable& variable, int depth) {
  Tree tree{int_shape, variable.name};
  const auto index = [&](int last) {
    if (depth < 0 || dice_.chance(45)) {
      tree.text += fmt::format("[{}]", dice_.below(last + 1));
    } else {
      tree.text += fmt::format("[${} & {}]", tree.operands.size(), last);
      tree.operands.push_back(integer(-1));
    }
  };
  if (variable.type == Holds::vector || variable.type == Holds::array) index(3);
  if (variable.type == Holds::records) index(1);
  if (variable.type == Holds::record || variable.type == Holds::records) {
    tree.text += dice_.pick(std::array{".key", ".pair", ".slots"});
    if (!tree.text.ends_with(".key")) index(1);
  }
  return tree;
}

Tree ProgramValues::place() {
  for (;;) {
    const Variable& variable = dice_.pick(variables);
    if (variable.is_writable) return integer_in(variable, 0);
  }
}

Tree ProgramValues::integer(int depth) {
  if (depth <= 0) return depth == 0 && dice_.chance(20) ? literal() : integer_in(dice_.pick(variables), depth);
  const std::uint64_t kind = dice_.below(100);
  if (kind < 20) return integer(0);
  if (kind < 45) return chain(integer(depth - 1));
  if (kind < 55) return {int_shape, "($0 ? $1 : $2)", {condition(depth - 1), integer(depth - 1), integer(0)}};
  return of_integers(int_shape, dice_.pick(integer_forms), depth - 1);
}

Tree ProgramValues::condition(int depth) {
  if (depth > 0 && dice_.chance(25)) {
    const char* const text = dice_.pick(std::array{"($0 && $1)", "($0 || $1)", "($0 ^^ $1)"});
    return {bool_shape, text, {condition(depth - 1), condition(depth - 1)}};
  }
  if (depth > 0 && dice_.chance(8)) {
    const Holds type = dice_.pick(std::array{Holds::vector, Holds::array, Holds::record});
    return {bool_shape, "($0 != $1)", {value(type, 0), value(type, 0)}};
  }
  return of_integers(bool_shape, dice_.pick(condition_forms), depth);
}

Tree ProgramValues::value(Holds type, int depth) {
  if (type == Holds::integer) return integer(depth);
  const Variable* const variable = dice_.chance(65) ? pick_variable(type, false) : nullptr;
  if (variable != nullptr && type == Holds::vector) {
    const char* const change = dice_.pick(std::array{"{}.wzyx", "{}.yyxw", "({} + $0)", "max({}.zwxy, $0)"});
    return of_integers(shape_of(type), fmt::format(fmt::runtime(change), variable->name), 0);
  }
  if (variable != nullptr) return {shape_of(type), variable->name};
  if (type == Holds::records)
    return {shape_of(type), "Item[2]($0, $1)", {value(Holds::record, 0), value(Holds::record, 0)}};
  if (type == Holds::record) return of_integers(shape_of(type), "Item($0, ivec2($1, 5), int[2]($2, $3))", 0);
  return of_integers(shape_of(type), "@($0, $1, $2, $3)", 0);
}

Tree ProgramValues::call(const Function& function, int depth) {
  const Holds first = function.parameters.front();
  Tree tree{int_shape, function.name + "($0", {}, function.direction};
  if (function.direction == "in") {
    tree.operands.push_back(first == Holds::integer && dice_.chance(35) ? effect(depth - 1) : value(first, 1));
  } else if (first == Holds::integer) {
    tree.operands.push_back(place());
  } else if (const Variable* const variable = pick_variable(first, true)) {
    tree.operands.push_back({shape_of(first), variable->name});
  } else {
    return effect(0);
  }
  while (tree.operands.size() < function.parameters.size()) {
    tree.text += fmt::format(", ${}", tree.operands.size());
    tree.operands.push_back(dice_.chance(35) ? effect(depth - 1) : integer(1));
  }
  tree.text += ")";
  return tree;
}

Tree ProgramValues::effect(int depth) {
  if (depth > 0 && !functions.empty() && dice_.chance(70)) return call(dice_.pick(functions), depth);
  const std::uint64_t kind = dice_.below(depth > 0 ? 7 : 3);
  if (kind < 2) return {int_shape, dice_.pick(std::array{"($0++)", "($0--)", "(++$0)"}), {place()}, "assignment"};
  if (kind == 2)
    return {int_shape, dice_.pick(std::array{"($0 += $1)", "($0 = $1)"}), {place(), integer(0)}, "assignment"};
  if (kind == 3) return {int_shape, "($0 ? $1 : $2)", {condition(0), effect(depth - 1), effect(depth - 1)}};
  if (kind == 4) return {int_shape, "int($0 && $1 > 0)", {condition(0), effect(depth - 1)}};
  return {int_shape, "($0, $1)", {effect(depth - 1), effect(depth - 1)}};
}

}  // namespace glparity::random
