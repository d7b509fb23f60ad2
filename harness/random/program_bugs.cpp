#include "harness/random/program_bugs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace glparity::random {
namespace {

/// Turns each `continue` that leaves this statement into a flag and a `break`. Returns whether there was one.
bool flag_continues(Tree& tree, const std::string& flag) {
  if (is_one_of(tree, {"for", "while", "do"})) return false;
  if (tree.family == "continue") {
    tree = statement(flag + " = true;\nbreak;\n");
    return true;
  }
  return std::ranges::count_if(tree.operands, [&](Tree& operand) { return flag_continues(operand, flag); }) > 0;
}

void flag_inner_switches(Tree& outer) {
  for (Tree& tree : outer.operands) {
    if (is_one_of(tree, {"for", "while", "do"})) continue;
    if (tree.family != "switch") {
      flag_inner_switches(tree);
    } else if (const std::string flag = fmt::format("skip{}", tree.depth()); flag_continues(tree, flag)) {
      tree = statement(fmt::format("{{\nbool {0} = false;\n$0if ({0}) {{\n$1}}\n}}\n", flag),
                       {tree, statement("continue;\n", {}, "continue")});
    }
  }
}

bool is_call(const Tree& tree) { return is_one_of(tree, {"in", "out", "inout"}); }

/// Variables that are assigned before a call, in its own expression.
struct Prelude {
  std::string declarations;
  std::string assignments;

  void keep(const std::string& name, const Shape& shape, std::string_view value) {
    declarations += fmt::format("{} {};\n", shape.name(), name);
    assignments += fmt::format("{} = {}, ", name, value);
  }

  /// The text of the place, with a variable for each index. An index of a place has no operands itself.
  std::string pin(const Tree& place) {
    std::string path = place.text;
    for (std::size_t k = 0; k < place.operands.size(); ++k) {
      const std::string index = fmt::format("$k_{}", k);
      keep(index, place.operands[k].shape, place.operands[k].text);
      path.replace(path.find(fmt::format("${}", k)), 2, index);
    }
    return path;
  }
};

}  // namespace

void memory_barrier(Tree& tree, const Surroundings& /*around*/) {
  // It stands only between a lane's accesses to its own texel, which keep their order without it.
  constexpr std::string_view barrier = "memoryBarrierImage();\n";
  if (tree.text.ends_with(barrier)) tree.text.resize(tree.text.size() - barrier.size());
}

/// Moves the test of a `do` to the head of the loop.
void stale_turn(Tree& loop, const Surroundings& /*around*/) {
  if (loop.family != "do") return;
  const std::size_t head = loop.text.find("do {");
  const std::size_t test = loop.text.rfind("} while (");
  if (head == std::string::npos || test == std::string::npos) return;
  const std::size_t end = loop.text.find(";\n", test);
  const std::string condition = loop.text.substr(test + 8, end - test - 8);
  loop.text.replace(test + 1, end - test, "");
  loop.text.replace(head, 2, fmt::format("for (bool $t = true; $t; $t = {})", condition));
}

void continue_in_switch(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "switch") flag_inner_switches(tree);
}

/// It becomes a `for` loop whose first test is true.
void continue_in_do(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family != "do" || !tree.contains([](const Tree& part) { return part.family == "continue"; })) return;
  const std::size_t start = tree.text.rfind(" while ");
  const std::size_t end = tree.text.rfind(';');
  const std::size_t test = tree.text.find('(', start);
  const std::string head =
      fmt::format("for (bool $t = true; $t || {}; $t = false)", tree.text.substr(test, end - test));
  tree.text.erase(start, end + 1 - start).replace(tree.text.find("do {"), 2, head);
}

/// Each argument goes to a variable of its own, in order.
void late_argument(Tree& call, const Surroundings& /*around*/) {
  const auto has_effect = [](const Tree& argument) {
    return argument.contains([](const Tree& part) { return is_call(part) || part.family == "assignment"; });
  };
  if (!is_call(call) || std::ranges::none_of(std::span(call.operands).subspan(1), has_effect)) return;
  Prelude prelude;
  std::string inner = call.text;
  std::string after;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    const std::string name = fmt::format("$t_{}", i);
    std::string value = fmt::format("${}", i);
    inner.replace(inner.find(value), value.size(), name);
    if (i == 0 && call.family != "in") {
      value = prelude.pin(call.operands.front());
      after = fmt::format("{} = {}, ", value, name);
    }
    prelude.keep(name, call.operands[i].shape, value);
  }
  call.text = fmt::format("int $x;\n{}({}$x = {}, {}$x)", prelude.declarations, prelude.assignments, inner, after);
}

void late_index(Tree& call, const Surroundings& /*around*/) {
  const std::size_t first = call.text.find("$0");  // gone, if `late_argument` has pinned it
  if (!is_one_of(call, {"out", "inout"}) || first == std::string::npos || call.operands.front().operands.empty())
    return;
  Prelude prelude;
  call.text.replace(first, 2, prelude.pin(call.operands.front()));
  call.text = fmt::format("{}({}{})", prelude.declarations, prelude.assignments, call.text);
}

/// An array that is passed gets a store that changes nothing, so that it no longer counts as a copy.
void stale_copy(Tree& call, const Surroundings& /*around*/) {
  if (!is_call(call) || call.operands.front().shape.compound.empty()) return;
  const std::string_view member = call.operands.front().shape.compound.ends_with("]") ? "" : ".slots";
  const auto store = [member](std::string_view name) {
    return fmt::format("{0}{1}[$z] = {0}{1}[$z + $z], ", name, member);
  };
  if (const std::size_t second = call.text.find("$t_1 = "); second != std::string::npos) {  // see `late_argument`
    call.text.insert(second, store("$t_0"));
  } else if (call.operands.front().operands.empty()) {  // a variable
    wrap(call, "(" + store(call.operands.front().text) + "$0)");
  }
}

}  // namespace glparity::random
