#include "tools/validate/deep_kernel.hpp"

#include <fmt/format.h>

#include <array>
#include <string>
#include <string_view>

#include "harness/data/random.hpp"

namespace glparity::validate {
namespace {

// In these, $ is an expression, # a constant, ~ a small step, and X, Y and Z are the three variables in some order.
// Each builtin gets arguments inside its domain.
constexpr auto arithmetic_forms = std::to_array<std::string_view>(
    {"($ + $)", "($ - $)", "($ * $)", "(# * $ + $)", "($ * $ - $ * $)", "(($ + $) - ($ - $))", "((1.0 - $) * $)",
     "fma($, $, $)", "($ / (1.5 + abs($)))", "sqrt(abs($) + 0.25)", "inversesqrt(0.5 + square($))",
     "length(REAL3($, $, 0.5))", "dot(REAL3(x, y, z), REAL3($, #, $))", "normalize(REAL3($, $, 0.7)).x",
     "mix($, $, 0.3)", "min($, $)", "max($, $)", "smoothstep(-1.5, 2.0, $)"});
constexpr auto elementary_forms =
    std::to_array<std::string_view>({"sin($)", "cos($)", "exp(-abs($))", "exp2(clamp($, -2.0, 2.0))",
                                     "log(1.2 + square($))", "pow(0.3 + soft(abs($)), #)", "tanh(clamp($, -3.0, 3.0))",
                                     "atan($)", "atan($, 1.0 + abs($))", "asin(0.9 * soft($))"});
constexpr auto jumping_forms = std::to_array<std::string_view>(
    {"step($, $)", "floor($ * 3.0)", "fract($)", "mod($, 1.3)", "($ < $ ? $ : $)", "sign($)", "round($ * 2.0)"});

// No variable can grow without bound.
constexpr auto statement_forms = std::to_array<std::string_view>({
    "X += ~ * (2.0 * soft($) - X);",
    "X = 0.9 * X + 0.2 * clamp($, -3.0, 3.0);",
    "Y -= ~ * (X + 0.3 * soft($) + 0.2 * Y); X += ~ * Y;",
    "sum += ~ * soft($);",
    "sum = max(sum, soft($));",
    "{ REAL t = 1.8 * X - 0.85 * Y + 0.02 * soft($); Y = X; X = clamp(t, -4.0, 4.0); }",
    "{ REAL t = 0.96 * X - 0.28 * Y; Y = 0.28 * X + 0.96 * Y; X = clamp(t + ~ * soft($), -4.0, 4.0); }",
    "{ REAL3 v = normalize(REAL3(x, y, 0.2 + abs(z)) + ~ * REAL3(soft($), #, 0.0)); x = v.x; y = v.y; z = v.z - 0.19; "
    "}",
    "X = 0.5 * (abs(X) + 0.01 + (1.5 + soft($)) / (abs(X) + 0.5));",
    "X = 1.7 * soft(X - 1.1 * Y + 0.3 * $);",
    "if ($ > $) X += ~ * (1.0 - X); else Y -= ~ * Y;",
    "if (X > $) sum += 1.0;",
    "if (k > 50 && abs($) < 0.002) break;",
});

class DeepGenerator {
 public:
  DeepGenerator(std::uint64_t seed, const shader::Language& language) : seed_(data::random_bits(seed, 1)) {
    const std::uint64_t kind = below(100);
    is_double_ = !language.es && kind < 10;
    is_mediump_ = language.es && kind < 25;
    has_jumps_ = below(100) < 35;
  }

  [[nodiscard]] std::string scalar() const { return is_double_ ? "double" : "float"; }
  [[nodiscard]] std::string qualified(const std::string& type) const { return (is_mediump_ ? "mediump " : "") + type; }

  std::string library() {
    std::string text = fmt::format("#define REAL {}\n#define REAL3 {}vec3\n", scalar(), is_double_ ? "d" : "");
    text += is_mediump_ ? "precision mediump float;\n" : "";
    text += "REAL square(REAL v) { return v * v; }\nREAL soft(REAL v) { return v / (1.0 + abs(v)); }\n";
    text += "REAL3 deep(REAL a, REAL b, REAL c) {\n";
    text += fmt::format("  {}REAL x = a, y = b - 1.0, z = 0.5 * c, sum = 0.0;\n", below(10) == 0 ? "precise " : "");
    const std::uint64_t turns = 100 + below(is_mediump_ ? 100 : 500);
    text += fmt::format("  for (int k = 0; k < {}; ++k) {{\n    REAL time = REAL(k) / {}.0;\n", turns, turns);
    for (std::uint64_t count = 2 + below(4); count > 0; --count) {
      first_variable_ = below(3);
      text += "    " + filled(pick(statement_forms), 1 + static_cast<int>(below(2))) + "\n";
    }
    return text + "  }\n  return REAL3(x, y + sum, z);\n}\n";
  }

 private:
  std::uint64_t below(std::uint64_t count) { return data::random_bits(seed_, drawn_++) % count; }
  std::string_view pick(const auto& forms) { return forms[below(forms.size())]; }

  std::string expression(int depth) {
    constexpr auto leaves = std::to_array<std::string_view>({"x", "y", "z", "x", "y", "z", "a", "b", "c", "time"});
    if (depth == 0) return std::string(pick(leaves));
    const std::uint64_t kind = below(100);
    if (kind < 15 && has_jumps_) return filled(pick(jumping_forms), depth - 1);
    return filled(kind >= 65 && !is_double_ ? pick(elementary_forms) : pick(arithmetic_forms), depth - 1);
  }

  std::string filled(std::string_view form, int depth) {
    std::string text;
    for (const char c : form) {
      if (c == '$') {
        text += expression(below(4) == 0 ? 0 : depth);
      } else if (c == '#') {
        text += fmt::format("({:.2f})", (static_cast<double>(below(300)) / 100) - 1.495);
      } else if (c == '~') {
        text += fmt::format("0.{:03}", 5 + below(60));
      } else {
        text += c >= 'X' && c <= 'Z' ? "xyz"[(first_variable_ + (c - 'X')) % 3] : c;
      }
    }
    return text;
  }

  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
  std::uint64_t first_variable_ = 0;
  bool is_double_ = false;
  bool is_mediump_ = false;
  bool has_jumps_ = false;
};

}  // namespace

model::Case deep_case(std::uint64_t seed, const shader::Language& language) {
  DeepGenerator generator(seed, language);
  // The backends take turns by seed, and each is to get some. Real numbers take long.
  const bool has_reference = seed / 2 % 8 == 0;
  model::FunctionCall function{.call = "deep(a, b, c)",
                               .library = {.units = {{"deep.glsl", generator.library()}}},
                               .count = model::Value{std::int64_t{has_reference ? 32 : 128}},
                               .against = has_reference ? "deep(a, b, c)" : ""};
  for (const auto& [name, low, high] : {std::tuple{"a", 0.1, 1.0}, {"b", 0.5, 2.0}, {"c", -2.0, -0.25}}) {
    function.inputs.push_back({name, generator.qualified(generator.scalar()), model::Value{model::Decimal{low}},
                               model::Value{model::Decimal{high}}});
  }
  return {.name = fmt::format("deep-{}", seed), .file = "deep.toml", .seed = seed, .body = std::move(function)};
}

}  // namespace glparity::validate
