#include "harness/random/forms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "references/builtins.hpp"

namespace glparity::random {

using references::Builtin;

namespace {

constexpr std::string_view scalar_letters = "biulLfd";

constexpr std::array<Domain, 9> domains{{
    {'+', 0.125, 64, "(abs($0) + 0.125)", "(($0 & @(255)) + @(1))"},
    {'-', -8, -0.125, "(-0.125 - abs($0))", "(($0 & @(7)) - @(8))"},
    {'0', 0, 200, "abs($0)", "($0 & @(32767))"},
    {'1', -0.96875, 0.96875, "clamp($0 * 0.25, -0.96875, 0.96875)", ""},
    {'>', 1.125, 64, "(abs($0) + 1.125)", ""},
    {'~', -3, 3, "clamp($0, -3.0, 3.0)", "(($0 & @(7)) - @(4))"},
    {'h', 0, 15, "", "($0 & @(15))"},
    {'w', 0, 31, "", "($0 & @(31))"},
    {'e', 0x3c000000, 0x43ffffff, "", "(($0 & @(0x7ffffff)) + @(0x3c000000))"},  // the bits of an ordinary float
}};

/// Forms for each type T of a family. Between backquotes stands an operand: its type, and then perhaps the code of a
/// domain, or `!` for the type's name alone. A type is T, its transpose R, the square matrix Q that T can be multiplied
/// by, or else a letter as in Builtin::types (`s`: that of T) and a size (`#`: the rows of T, `c`: its columns).
struct Pattern {
  std::string_view families;  ///< separated by commas; `?` in the text is the family
  std::string_view result;
  std::string_view text;
  std::string_view types = scalar_letters;
};

/// A builtin that is not here takes one T and gives one.
constexpr auto signatures = std::to_array<Pattern>({
    {"+,-,*,&,|,^", "T", "(`T` ? `T`)"},
    {"+,-,*", "T", "(`s1` ? `T`)"},
    {"/", "T", "(`T` / `T`)", "fd"},
    {"/", "T", "(`T` / `s1+`)", "fd"},
    {"/,%", "T", "(`T0` ? `T+`)", "iulL"},
    {"/", "T", "(`T` / `T+`)", "iulL"},
    {"unary -", "T", "(-`T`)"},
    {"~,!", "T", "(?`T`)"},
    {"matrix *", "s#", "(`T` * `sc`)"},
    {"matrix *", "sc", "(`s#` * `T`)"},
    {"matrix *", "T", "(`T` * `Q`)"},
    {"<<,>>", "T", "(`T` ? `i#w`)"},
    {"<<,>>", "T", "(`T` ? `u1h`)"},
    {"<,<=,>,>=,==,!=", "b1", "(`T` ? `T`)"},
    {"lessThan,lessThanEqual,greaterThan,greaterThanEqual,equal,notEqual", "b#", "?(`T`, `T`)"},
    {"any,all", "b1", "?(`T`)"},
    {"asin,acos,atanh", "T", "?(`T1`)"},
    {"acosh", "T", "?(`T>`)"},
    {"atan,min,max,step,reflect,matrixCompMult", "T", "?(`T`, `T`)"},
    {"atan,sin,cos", "T", "?(`T`)"},
    {"sin,cos,tan,sinh,cosh,tanh,exp,exp2", "T", "?(`T~`)"},
    {"pow", "T", "?(`T+`, `T~`)"},
    {"log,log2,inversesqrt", "T", "?(`T+`)"},
    {"sqrt", "T", "?(`T0`)"},
    {"mod", "T", "?(`T`, `T+`)"},
    {"modf", "T", "`T!` $t;\nmodf(`T`, $t)"},
    {"modf", "T", "`T!` $t;\nmodf(`T`, $t);\n$t"},
    {"frexp", "T", "highp `i#!` $t;\nfrexp(`T`, $t)"},
    {"frexp", "i#", "highp `i#!` $t;\nfrexp(`T`, $t);\n$t"},
    {"ldexp", "T", "?(`T`, `i#~`)"},
    {"clamp", "T", "?(`T`, `T-`, `T+`)", "ilfd"},
    {"clamp", "T", "?(`T`, `s1!`(0), `s1!`(1))"},
    {"mix", "T", "?(`T`, `T`, `T1`)", "fd"},
    {"mix", "T", "?(`T`, `T`, `b#`)"},
    {"smoothstep", "T", "?(`T-`, `T+`, `T`)"},
    {"isnan,isinf", "b#", "?(`T`)"},
    {"fma,faceforward", "T", "?(`T`, `T`, `T`)"},
    {"length,determinant", "s1", "?(`T`)"},
    {"distance,dot", "s1", "?(`T`, `T`)"},
    {"cross", "s3", "?(`s3`, `s3`)"},
    {"refract", "T", "?(`T1`, `T1`, `s1!`(`f11`))"},
    {"outerProduct", "T", "?(`s#`, `sc`)"},
    {"transpose", "R", "?(`T`)"},
    {"floatBitsToInt,bitCount,findLSB,findMSB", "i#", "?(`T`)"},
    {"floatBitsToUint", "u#", "?(`T`)"},
    {"intBitsToFloat,uintBitsToFloat", "f#", "?(`Te`)"},
    {"doubleBitsToInt64", "l#", "?(`T`)"},
    {"doubleBitsToUint64", "L#", "?(`T`)"},
    {"int64BitsToDouble,uint64BitsToDouble", "d#", "?(`T!`(`i#e` + 0x3000000) << 32)"},
    {"packUnorm2x16,packSnorm2x16", "u1", "?(`f21`)"},
    {"packHalf2x16", "u1", "?(`f2`)"},
    {"packUnorm4x8,packSnorm4x8", "u1", "?(`f41`)"},
    {"unpackUnorm2x16,unpackSnorm2x16", "f2", "?(`T`)"},
    {"unpackHalf2x16", "f2", "?(`T` & 0xdbffdbffu)"},
    {"unpackUnorm4x8,unpackSnorm4x8", "f4", "?(`T`)"},
    {"packDouble2x32", "d1", "?(`u2e`)"},
    {"packInt2x32", "l1", "?(`i2`)"},
    {"packUint2x32", "L1", "?(`u2`)"},
    {"unpackInt2x32", "i2", "?(`T`)"},
    {"unpackDouble2x32,unpackUint2x32", "u2", "?(`T`)"},
    {"uaddCarry,usubBorrow", "T", "`T!` $t;\n?(`T`, `T`, $t)"},
    {"uaddCarry,usubBorrow", "T", "`T!` $t;\n?(`T`, `T`, $t);\n$t"},
    {"umulExtended,imulExtended", "T", "highp `T!` $t, $x;\n?(`T`, `T`, $t, $x);\n$t"},
    {"umulExtended,imulExtended", "T", "highp `T!` $t, $x;\n?(`T`, `T`, $t, $x);\n$x"},
    {"bitfieldExtract", "T", "?(`T`, `i1h`, `i1h`)"},
    {"bitfieldInsert", "T", "?(`T`, `T`, `i1h`, `i1h`)"},
});

/// For scalars and vectors. Drivers unroll the short loops, and then regroup across their turns.
constexpr auto joints = std::to_array<Pattern>({
    {"convert", "f#", "`f#!`(`T`)", "biuld"},
    {"convert", "d#", "`d#!`(`T`)", "iuLf"},
    {"convert", "i#", "`i#!`(`T`)", "bulfd"},
    {"convert", "u#", "`u#!`(`T0`)", "iLfd"},
    {"convert", "l#", "`l#!`(`T`)", "iLfd"},
    {"convert", "L#", "`L#!`(`T0`)", "ulfd"},
    {"convert", "b#", "`b#!`(`T`)", "iuf"},
    {"swizzle", "s1", "(`s2`).y"},
    {"swizzle", "s1", "(`s4`).z"},
    {"swizzle", "s2", "(`s3`).zx"},
    {"swizzle", "T", "`T!`(`s1`)"},
    {"swizzle", "s3", "`s3!`(`s2`, `s1`)"},
    {"swizzle", "s#", "(`T` * `s1`)", "fd"},
    {"logic", "b1", "(`b1` && `b1`)", "b"},
    {"logic", "b1", "(`b1` || `b1`)", "b"},
    {"select", "T", "(`b1` ? `T` : `T`)"},
    {"precise", "T", "precise `T!` $t = `T`;\n$t", "fd"},
    {"index", "T", "`T!` $t[3];\n$t[0] = `T`;\n$t[1] = `T`;\n$t[2] = `T!`(1);\n$t[min(uint(`i1`) & 3u, 2u)]"},
    {"branch", "T", "`T!` $t;\nif (`b1`) {\n$t = `T`;\n} else {\n$t = `T`;\n}\n$t"},
    {"branch", "s1", "`s1!` $t = `s1`;\n`s1!` $x = `s1`;\nif ($t > $x) {\n$t = sqrt($t - $x);\n}\n$t", "fd"},
    {"branch", "T", "`T!` $t = `T`;\nswitch (`i1` & 3) {\ncase 0:\n$t += `T`;\ncase 1:\n$t = -$t;\nbreak;\n}\n$t",
     "if"},
    {"loop", "T", "`T!` $t = `T`;\nfor (int $k = 0; $k < 5; ++$k) {\n$t = $t * `T1` + `T`;\n}\n$t", "fd"},
    {"loop", "T", "`T!` $t = `T`;\nfor (int $k = `i1h` & 15; $k > 0; --$k) {\n$t = ($t ^ `T`) + `T!`($k);\n}\n$t",
     "iu"},
    {"loop", "T", "`T!` $x = `T+`;\n`T!` $t = $x;\nfor (int $k = 0; $k < 3; ++$k) {\n$t = 0.5 * ($t + $x / $t);\n}\n$t",
     "fd"},
    {"loop", "s1", "float $t = `s1`;\nfor (int $k = 0; $k < 40; ++$k) {\nif ($t > 6.0) break;\n$t += `s1+`;\n}\n$t",
     "f"},
    {"sum", "s1",
     "float $t = 0.0;\nfor (uint $k = 0u; $k < 12u; ++$k) {\nfloat $x = terms[$i + $k];\n$t += $x;\n}\n($t + 128.0 + "
     "`s1`)",
     "f"},
    {"sum", "s1",
     "float $t = `s1`;\nfor (uint $k = 0u; $k < 10u; ++$k) {\nfloat $x = terms[$i + $k];\n$t += $x * `s1`;\n}\n"
     "($t + `s1` * 64.0)",
     "f"},
    {"sum", "s1",
     "float $t = `s1`;\nfor (uint $k = 0u; $k < 190u; ++$k) {\nfloat $x = terms[$i + $k];\n$t += $x;\n}\n"
     "($t - 1000.0)",
     "f"},
    // What compilers factor, expand, and move across a comparison.
    {"rewrite", "T", "`T!` $t = `T`;\n($t * `T` + $t * `T`)", "fd"},
    {"rewrite", "T", "(0.5 * `T` - `T` * 0.5 + `T`)", "fd"},
    {"rewrite", "T", "`T!` $t = `T+`;\n(`T` / $t + `T` / $t)", "fd"},
    {"rewrite", "T", "((`T` - `T`) * (`T` + `T`))", "fd"},
    {"rewrite", "T", "`T!` $t = `T` - `T`;\n($t * $t)", "fd"},
    {"rewrite", "T", "((1.0 - `T`) * (1.0 / `T`))", "fd"},
    {"rewrite", "b1", "(`s1` - 1.0 < 1e-8)", "f"},
    {"rewrite", "b1", "(0.1 * (`s1` + 0.5) >= 0.15)", "f"},
    {"rewrite", "b1", "(2.5 - `s1` == 1e-9)", "f"},
    {"sum", "T", "(`T` + `T` + `T` - `T` + 100.0)", "fd"},
});

numeric::Scalar scalar_named(char letter) { return static_cast<numeric::Scalar>(scalar_letters.find(letter)); }

/// Reads a type from the front of `code`.
Shape take_shape(std::string_view& code, const Shape& t) {
  const char first = code.front();
  code.remove_prefix(1);
  if (first == 'T') return t;
  if (first == 'R') return {t.scalar, t.columns, t.rows};
  if (first == 'Q') return {t.scalar, t.columns, t.columns};
  const char size = code.front();
  code.remove_prefix(1);
  const std::uint32_t rows = size == '#' ? t.rows : (size == 'c' ? t.columns : size - '0');
  return {first == 's' ? t.scalar : scalar_named(first), rows};
}

Form instantiate(std::string_view family, const Pattern& pattern, const Shape& t) {
  std::string_view result = pattern.result;
  Form form{family, take_shape(result, t)};
  for (std::string_view rest = pattern.text; !rest.empty(); rest.remove_prefix(1)) {
    if (rest.front() != '`') {
      form.text += rest.front() == '?' && family != "select" ? family : rest.substr(0, 1);
      continue;
    }
    rest.remove_prefix(1);
    const Shape shape = take_shape(rest, t);
    const char code = rest.front();
    if (code != '`') rest.remove_prefix(1);
    if (code == '!') {
      form.text += shape.name();
    } else {
      form.text += fmt::format("${}", form.operands.size());
      form.operands.push_back({shape, code == '`' ? nullptr : &*std::ranges::find(domains, code, &Domain::code)});
    }
  }
  return form;
}

bool takes(Builtin::Shapes shapes, const Shape& t) {
  using enum Builtin::Shapes;
  if (t.columns == 1) return shapes == any || shapes == scalar_or_vector || shapes == (t.rows == 1 ? fixed : vector);
  return t.rows > 1 && is_float(t.scalar) &&
         (shapes == any || shapes == matrix || (shapes == square_matrix && t.rows == t.columns));
}

void add_forms(std::vector<Form>& forms, std::string_view family, const Pattern& pattern, std::string_view types,
               Builtin::Shapes shapes) {
  for (const char letter : types) {
    for (std::uint32_t size = 0; size < 16 && pattern.types.find(letter) != std::string_view::npos; ++size) {
      const Shape t{scalar_named(letter), (size % 4) + 1, (size / 4) + 1};
      if (takes(shapes, t)) forms.push_back(instantiate(family, pattern, t));
    }
  }
}

std::vector<Form> make_forms() {
  std::vector<Form> forms;
  for (const Builtin& builtin : references::builtins()) {
    const std::size_t before = forms.size();
    const std::string name = fmt::format(",{},", builtin.name);
    for (const Pattern& pattern : signatures) {
      if (fmt::format(",{},", pattern.families).find(name) == std::string::npos) continue;
      add_forms(forms, builtin.name, pattern, builtin.types, builtin.shapes);
    }
    if (forms.size() == before) add_forms(forms, builtin.name, {"", "T", "?(`T`)"}, builtin.types, builtin.shapes);
  }
  for (const Pattern& pattern : joints) {
    add_forms(forms, pattern.families, pattern, pattern.types, Builtin::Shapes::scalar_or_vector);
  }
  return forms;
}

}  // namespace

std::span<const Form> all_forms() {
  static const std::vector<Form> forms = make_forms();
  return forms;
}

}  // namespace glparity::random
