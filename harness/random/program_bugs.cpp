#include "harness/random/program_bugs.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <span>

namespace glparity::random {
namespace {

bool is_loop(const Tree& tree) { return is_one_of(tree, {"for", "while", "do"}); }

/// Turns each `continue` that leaves this statement into a flag and a `break`. Returns whether there was one.
bool flag_continues(Tree& tree, const std::string& flag) {
  if (is_loop(tree)) return false;
  if (tree.family == "continue") {
    tree = statement(flag + " = true;\nbreak;\n");
    return true;
  }
  return std::ranges::count_if(tree.operands, [&](Tree& operand) { return flag_continues(operand, flag); }) > 0;
}

void flag_inner_switches(Tree& outer) {
  for (Tree& tree : outer.operands) {
    if (is_loop(tree)) continue;
    if (tree.family != "switch") {
      flag_inner_switches(tree);
    } else if (const std::string flag = fmt::format("skip{}", tree.depth()); flag_continues(tree, flag)) {
      tree = statement(fmt::format("{{\nbool {0} = false;\n$0if ({0}) {{\n$1}}\n}}\n", flag),
                       {tree, statement("continue;\n", {}, "continue")});
    }
  }
}

void flag_all_switches(Tree& outer) {
  for (Tree& tree : outer.operands) {
    if (!is_loop(tree)) flag_all_switches(tree);
  }
  if (outer.family == "switch" || is_loop(outer)) flag_inner_switches(outer);
}

bool is_call(const Tree& tree) { return is_one_of(tree, {"in", "out", "inout"}); }

bool has_effect(const Tree& tree) {
  return tree.contains([](const Tree& part) { return is_call(part) || part.family == "assignment"; });
}

bool has_variable_index(const Tree& tree) { return tree.text.find("[$") != std::string::npos; }

bool has_family(const Tree& tree, std::string_view family) {
  return tree.contains([family](const Tree& part) { return part.family == family; });
}

/// The `default` of a `switch` becomes the cases that it stands for.
void spell_out_default(Tree& selection) {
  const std::size_t start = selection.text.find("default:");
  if (start == std::string::npos) return;
  std::string labels = "case 4:";  // the selector has two bits, and the statements need a label
  for (int value = 0; value < 4; ++value) {
    if (const std::string label = fmt::format("case {}:", value); selection.text.find(label) == std::string::npos)
      labels += "\n" + label;
  }
  selection.text.replace(start, 8, labels);
}

/// Operators that may leave an operand out become ones that do not, unless it has an effect.
void evaluate_all_operands(Tree& tree) {
  std::ranges::for_each(tree.operands, evaluate_all_operands);
  if (has_effect(tree)) return;
  if (tree.text == "($0 ? $1 : $2)") tree.text = "int[2]($2, $1)[int($0)]";
  if (tree.text == "($0 && $1)") tree.text = "all(bvec2($0, $1))";
  if (tree.text == "($0 || $1)") tree.text = "any(bvec2($0, $1))";
}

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
      // A plain copy would be replaced by what it was copied from.
      keep(index, place.operands[k].shape, place.operands[k].text + " ^ int($z)");
      path.replace(path.find(fmt::format("${}", k)), 2, index);
    }
    return path;
  }
};

void pin_first_operand(Tree& tree) {
  Prelude prelude;
  tree.text.replace(tree.text.find("$0"), 2, prelude.pin(tree.operands.front()));
  tree.text = fmt::format("{}({}{})", prelude.declarations, prelude.assignments, tree.text);
}

/// Both sides of the `&&` in the loop's test are evaluated. The operand has no effect, and the counter's comes first.
void evaluate_whole_test(Tree& loop) {
  static const RE2 test(R"(while \((.*) && (.*)\))");
  RE2::Replace(&loop.text, test, R"(while (all(bvec2(\1, \2))))");
}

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
  if (tree.family != "do" || !has_family(tree, "continue")) return;
  const std::size_t start = tree.text.rfind(" while ");
  const std::size_t end = tree.text.rfind(';');
  const std::size_t test = tree.text.find('(', start);
  const std::string head =
      fmt::format("for (bool $t = true; $t || {}; $t = false)", tree.text.substr(test, end - test));
  tree.text.erase(start, end + 1 - start).replace(tree.text.find("do {"), 2, head);
}

void first_turn(Tree& loop, const Surroundings& /*around*/) {
  if (loop.family == "do") evaluate_whole_test(loop);
}

void stale_test(Tree& loop, const Surroundings& /*around*/) {
  if (is_one_of(loop, {"while", "do"}) && loop.operands.at(1).contains(has_variable_index)) evaluate_whole_test(loop);
}

/// Only where an index reads the variable that is assigned to.
void assigned_index(Tree& assignment, const Surroundings& /*around*/) {
  if (assignment.family != "assignment") return;
  const Tree& place = assignment.operands.front();
  const std::string variable = place.text.substr(0, place.text.find_first_of("[.") + 1);
  if (std::ranges::any_of(place.operands, [&](const Tree& index) { return index.text.starts_with(variable); }))
    pin_first_operand(assignment);
}

void default_return(Tree& tree, const Surroundings& around) {
  if (tree.family == "switch" && has_family(tree, "return") && around.kernel.contains(is_loop)) spell_out_default(tree);
}

/// No `continue` stays in a `switch` of a loop that may return.
void refused_continue(Tree& loop, const Surroundings& /*around*/) {
  if (is_loop(loop) && has_family(loop, "return")) flag_all_switches(loop);
}

void early_choice(Tree& call, const Surroundings& /*around*/) {
  if (!is_call(call)) return;
  const auto first = std::ranges::find_if(call.operands, has_effect);
  if (first != call.operands.end()) std::for_each(first + 1, call.operands.end(), evaluate_all_operands);
}

/// Where any member is reached by a variable index, all are.
void member_alias(Tree& tree, const Surroundings& around) {
  const auto is_member = [](const Tree& part) {
    static const RE2 member(R"(\.(key|pair|slots))");
    return RE2::PartialMatch(part.text, member);
  };
  if (!is_member(tree) ||
      !around.kernel.contains([&](const Tree& part) { return is_member(part) && has_variable_index(part); }))
    return;
  static const RE2 constant_index(R"(\[(\d)\])");
  RE2::GlobalReplace(&tree.text, constant_index, R"([\1 + int($z)])");
}

/// The compiler no longer knows that all lanes take the same word.
void uniform_xor(Tree& tree, const Surroundings& /*around*/) {
  if (tree.text.starts_with("atomicXor("))
    tree.text.insert(tree.text.find(']'), " + int($z * gl_LocalInvocationIndex)");
}

/// Each argument goes to a variable of its own, in order.
void late_argument(Tree& call, const Surroundings& /*around*/) {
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
  // `late_argument` may have pinned it.
  if (is_one_of(call, {"out", "inout"}) && call.text.find("$0") != std::string::npos &&
      !call.operands.front().operands.empty())
    pin_first_operand(call);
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

/// The compiler no longer knows that just the sign bit is dropped.
void integer_as_float(Tree& link, const Surroundings& /*around*/) {
  static const RE2 drops_sign(R"((<< 1|\* 2|& 2147483647|& 0x7fffffff)\))");
  if (link.family == "chain") RE2::Replace(&link.text, drops_sign, R"(\1 + int($z)))");
}

}  // namespace glparity::random
