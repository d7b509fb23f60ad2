#include "harness/random/programs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "harness/random/program_values.hpp"

namespace glparity::random {

namespace {

constexpr std::array all_types{Holds::integer, Holds::vector, Holds::array, Holds::record, Holds::records};
/// Of statements. With at most four turns to a loop, and two functions, no kernel nears a driver's budget of turns.
constexpr int most_nesting = 4;
constexpr int most_nested_loops = 2;

/// `$0` is a place, and `$1` and `$2` are integers. Each word that lanes share gets only one kind of atomic, which
/// commutes, and whose result is not used. The other words belong to one lane each.
constexpr auto atomic_forms = std::to_array<std::string_view>({
    "atomicAdd(totals[$1 & 3], $2);\n",
    "atomicMax(totals[4 + ($1 & 3)], $2);\n",
    "atomicXor(totals[8 + ($1 & 3)], $2);\n",
    "atomicOr(totals[12], 1 << ($1 & 31));\n",
    "$0 = atomicAdd(totals[64u + gl_LocalInvocationIndex], $1);\n",
    "$0 = atomicExchange(totals[64u + gl_LocalInvocationIndex], $1);\n",
    "$0 = atomicCompSwap(totals[64u + gl_LocalInvocationIndex], $1 & 1, $2);\n",
});
constexpr auto image_forms = std::to_array<std::string_view>({
    "imageStore(cells, ivec2(gl_LocalInvocationIndex, 0), ivec4($1));\nmemoryBarrierImage();\n",
    "$0 += imageLoad(cells, ivec2(gl_LocalInvocationIndex, 0)).x;\n",
    "imageAtomicAdd(cells, ivec2($1 & 7, 1), $2);\n",
    "$0 ^= imageAtomicMax(cells, ivec2(gl_LocalInvocationIndex, 0), $1);\nmemoryBarrierImage();\n",
});
/// Each fills `tile` anew, and ends when all lanes have read it. `#` is a barrier.
constexpr auto shared_forms = std::to_array<std::string_view>({
    "tile[$i] = $1;\n#$0 += tile[$2 & 63];\n#",
    "tile[$i] = $1;\n#for (uint $k = 32u; $k > 0u; $k >>= 1) {\nif ($i < $k) tile[$i] += tile[$i + $k];\n#}\n"
    "$0 ^= tile[0];\n#",
    "tile[$i] = $1;\n#for (uint $k = 1u; $k < 8u; $k *= 2u) {\nint $t = $i >= $k ? tile[$i - $k] : 0;\n"
    "#tile[$i] += $t;\n#}\n$0 = tile[$i];\n#",
    "tile[$i] = 0;\n#atomicAdd(tile[$1 & 7], $2);\n#$0 += tile[$i & 7u];\n#",
});

/// Where a statement stands.
struct Context {
  int nesting = 0;
  int loops = 0;
  bool in_switch = false;
  bool in_function = false;
  bool is_uniform = true;  ///< all lanes come here together

  [[nodiscard]] Context inside() const { return {nesting + 1, loops, in_switch, in_function, false}; }
};

class Program {
 public:
  explicit Program(Dice dice) : dice_(dice) {}

  TreeKernel make() && {
    kernel_.declarations.push_back(statement(std::string(record_declaration)));
    kernel_.declarations.push_back(statement(fmt::format("shared int tile[{}];\n", lanes)));
    if (dice_.chance(50)) {
      values_.variables.push_back({.name = "common_value", .is_global = true});
      kernel_.declarations.push_back(statement("int common_value = 3;\n"));
    }
    for (std::uint64_t count = dice_.below(3); count > 0; --count) add_function();

    std::vector<Tree> body(3);
    for (Tree& declaration : body) declaration = declare(Holds::integer, input());
    for (std::uint64_t count = dice_.below(3); count > 0; --count) body.push_back(declare_any());
    fuel_ = 4 + static_cast<int>(dice_.below(9));
    body.push_back(block({}, 6));
    Tree sum = checksum();
    kernel_.results.push_back({sum.shape, "$0$1", {sequence(std::move(body)), sum}});
    return std::move(kernel_);
  }

 private:
  static Tree sequence(std::vector<Tree> statements) {
    std::string text;
    for (std::size_t i = 0; i < statements.size(); ++i) text += fmt::format("${}", i);
    return statement(text, std::move(statements));
  }

  std::string fresh(char letter) { return fmt::format("{}{}", letter, names_++); }

  Tree input() {
    Input input;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      const bool is_small = dice_.chance(75);
      input.values.push_back(numeric::Number::of(static_cast<int>(is_small ? dice_.below(48) - 16 : dice_.bits())));
    }
    return {.shape = {numeric::Scalar::i32}, .input = std::make_shared<Input>(std::move(input))};
  }

  Tree declare(Holds type, Tree value) {
    const Variable& variable = values_.variables.emplace_back(Variable{fresh('v'), type});
    return statement(fmt::format("{} {} = $0;\n", shape_of(type).name(), variable.name), {std::move(value)});
  }

  Tree declare_any() {
    const Holds type = dice_.pick(all_types);
    return declare(type, values_.value(type, 1));
  }

  /// Of every integer in every variable, so that no wrong one goes unseen.
  [[nodiscard]] Tree checksum() const {
    const Shape shape{numeric::Scalar::i32};
    std::vector<Tree> parts;
    const auto add = [&](const std::string& name, std::initializer_list<const char*> paths) {
      for (const char* const path : paths) parts.push_back({shape, name + path});
    };
    const auto add_record = [&](const std::string& name) {
      add(name, {".key", ".pair.x", ".pair.y", ".slots[0]", ".slots[1]"});
    };
    for (const Variable& variable : values_.variables) {
      if (variable.type == Holds::integer) add(variable.name, {""});
      if (variable.type == Holds::vector || variable.type == Holds::array)
        add(variable.name, {"[0]", "[1]", "[2]", "[3]"});
      if (variable.type == Holds::record) add_record(variable.name);
      if (variable.type == Holds::records)
        std::ranges::for_each(std::array{variable.name + "[0]", variable.name + "[1]"}, add_record);
    }
    Tree sum = parts.front();
    for (Tree& part : std::span(parts).subspan(1)) sum = {shape, "($0 * 31 + $1)", {std::move(sum), std::move(part)}};
    return sum;
  }

  void add_function() {
    const std::size_t globals = values_.variables.size();
    Function function{
        fresh('f'), {dice_.chance(50) ? Holds::integer : dice_.pick(all_types)}, dice_.chance(75) ? "inout" : "in"};
    function.parameters.insert(function.parameters.end(), 1 + dice_.below(2), Holds::integer);
    const bool is_out = function.parameters.front() == Holds::integer && dice_.chance(20);
    if (is_out) function.direction = "out";
    std::string head;
    for (const Holds type : function.parameters) {
      const std::string_view before = head.empty() ? function.direction : ",";
      head += fmt::format("{} {} {}", before, shape_of(type).name(),
                          values_.variables.emplace_back(Variable{fresh('p'), type}).name);
    }
    const std::string start =
        is_out ? fmt::format("{} = {};\n", values_.variables[globals].name, values_.variables.back().name) : "";
    fuel_ = 2 + static_cast<int>(dice_.below(4));
    kernel_.declarations.push_back(statement(
        fmt::format("int {}({}) {{\n{}$0return $1;\n}}\n", function.name, head, start),
        {block({.nesting = 1, .loops = 0, .in_function = true, .is_uniform = false}, 3), values_.integer(1)}));
    values_.variables.resize(globals);
    values_.functions.push_back(std::move(function));
  }

  /// Up to `most` statements, and at least one.
  Tree block(const Context& context, int most) {
    std::vector<Tree> statements{any_statement(context)};
    while (std::ssize(statements) < most && fuel_ > 0 && (context.nesting == 0 || dice_.chance(55)))
      statements.push_back(any_statement(context));
    return sequence(std::move(statements));
  }

  /// What stands between braces: it may start with a variable of its own, and end with a jump.
  Tree scope(const Context& context, std::uint64_t percent_of_jumps) {
    const std::size_t outer = values_.variables.size();
    std::vector<Tree> statements;
    if (dice_.chance(12)) statements.push_back(declare_any());
    statements.push_back(block(context, 3));
    if (dice_.chance(percent_of_jumps)) statements.push_back(jump(context));
    values_.variables.resize(outer);
    return sequence(std::move(statements));
  }

  /// Nothing, where there is nothing to leave.
  Tree jump(const Context& context) {
    if (context.in_function && dice_.chance(35)) return statement("return $0;\n", {values_.integer(0)}, "return");
    if (context.loops > 0 && dice_.chance(60)) return statement("continue;\n", {}, "continue");
    return statement(context.loops > 0 || context.in_switch ? "break;\n" : "");
  }

  Tree any_statement(const Context& context) {
    if (--fuel_ >= 0 && context.nesting < most_nesting && dice_.chance(55)) {
      const std::uint64_t kind = dice_.below(3);
      if (kind == 0 && context.loops < most_nested_loops) return loop(context);
      return kind == 1 ? branch(context) : selection(context);
    }
    if (context.is_uniform && dice_.chance(20)) return on_memory(dice_.pick(shared_forms), "shared");
    const std::uint64_t kind = dice_.below(100);
    if (kind < 7) return on_memory(dice_.pick(atomic_forms), "atomic");
    if (kind < 12) return on_memory(dice_.pick(image_forms), "image");
    if (kind < 22 && context.nesting > 0) return statement("if ($0) {\n$1}\n", {values_.condition(0), jump(context)});
    // Which side of an assignment is evaluated first is not tested.
    if (kind < 50) return statement("{\nint $t = $0;\n$1 += $t;\n}\n", {values_.effect(2), values_.place()});
    if (kind < 62) {
      const Holds type = dice_.pick(all_types);
      if (const Variable* const variable = values_.pick_variable(type, true))
        return statement(variable->name + " = $0;\n", {values_.value(type, 1)});
    }
    return statement(dice_.pick(std::array{"$0 = $1;\n", "$0 += $1;\n", "$0 -= $1;\n", "$0 ^= $1;\n"}),
                     {values_.place(), values_.integer(2)});
  }

  Tree on_memory(std::string_view form, std::string_view family) {
    std::string text;
    // In ESSL 3.10, `barrier` alone orders no memory.
    for (const char c : form) text += c == '#' ? "memoryBarrierShared();\nbarrier();\n" : std::string(1, c);
    return statement(text, {values_.place(), values_.integer(0), values_.integer(1)}, family);
  }

  Tree branch(const Context& context) {
    Tree tree = statement("if ($0) {\n$1}\n", {values_.condition(1), scope(context.inside(), 30)});
    if (dice_.chance(50)) return tree;
    tree.text = "if ($0) {\n$1} else {\n$2}\n";
    tree.operands.push_back(scope(context.inside(), 15));
    return tree;
  }

  Tree selection(const Context& context) {
    Context inner = context.inside();
    inner.in_switch = true;
    std::vector<std::string> labels{"case 0", "case 1", "case 2", "case 3", "default"};
    Tree tree = statement("switch ($0 & 3) {\n", {values_.integer(0)}, "switch");
    for (std::uint64_t count = 1 + dice_.below(3); count > 0; --count) {
      std::swap(labels[dice_.below(labels.size())], labels.back());
      tree.text += fmt::format("{}:\n${}", labels.back(), tree.operands.size());
      labels.pop_back();
      // A case without a jump falls through.
      tree.operands.push_back(sequence({block(inner, 2), dice_.chance(70) ? jump(inner) : statement("")}));
    }
    tree.text += "break;\n}\n";
    return tree;
  }

  Tree loop(const Context& context) {
    constexpr auto forms = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"for", "for (int {0} = 0; {0} < {1}; ++{0}) {{\n$0}}\n"},
        {"for", "for (int {0} = $2 & 3; {0} >= 0; --{0}) {{\n$0}}\n"},
        {"while", "{{\nint {0} = 0;\nwhile ({0}++ < {1} && $1) {{\n$0}}\n}}\n"},
        {"do", "{{\nint {0} = 0;\ndo {{\n$0}} while (++{0} < {1});\n}}\n"},
        {"do", "{{\nint {0} = 0;\ndo {{\n++{0};\n$0}} while ($1 && {0} < {1});\n}}\n"},
    });
    const auto& [family, form] = dice_.pick(forms);
    const std::string counter = fresh('n');
    const std::uint64_t turns = 2 + dice_.below(3);
    Tree condition = values_.condition(0);
    Tree start = values_.integer(0);
    Context inner = context.inside();
    ++inner.loops;
    inner.in_switch = false;
    values_.variables.push_back({.name = counter, .is_writable = false});
    Tree body = scope(inner, 5);
    values_.variables.pop_back();
    return statement(fmt::format(fmt::runtime(form), counter, turns),
                     {std::move(body), std::move(condition), std::move(start)}, family);
  }

  Dice dice_;
  ProgramValues values_{dice_};
  TreeKernel kernel_;
  int names_ = 0;
  int fuel_ = 0;  ///< statements that the current function may still get
};

}  // namespace

TreeKernel random_program(Dice dice) { return Program(dice).make(); }

}  // namespace glparity::random
