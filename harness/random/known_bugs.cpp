#include "harness/random/known_bugs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/random/kernel_case.hpp"
#include "harness/random/program_bugs.hpp"
#include "harness/random/tree_edits.hpp"

namespace glparity::random {

using numeric::Number;
using numeric::Scalar;

namespace {

// Mesa.

void clamp_64(Tree& tree, const Surroundings& /*around*/) {
  if (!is_one_of(tree, {"clamp", "min", "max"}) || !is_wide(tree.shape) || numeric::is_float(tree.shape.scalar)) return;
  for (const auto& [constant, hidden] : {std::pair("(0)", "($z)"), {"(1)", "($z + 1u)"}}) {
    if (const std::size_t at = tree.text.find(constant); at != std::string::npos) tree.text.replace(at, 3, hidden);
  }
  hide_constant_operands(tree);
}

void extended_product(Tree& tree, const Surroundings& around) {
  if (is_one_of(tree, {"umulExtended", "imulExtended"})) hide_foldable_operands(tree, around);
}

/// Whether a compiler could take one of its components for 0. Rounding may leave a little, and much in a few lanes.
bool may_fold_to_zero(const Tree& tree, const Surroundings& around) {
  const std::vector<Number> values = values_of(tree, around.kernel, around.target);
  std::vector<std::uint32_t> zeros(tree.shape.components());
  for (std::size_t i = 0; i < values.size(); ++i)
    zeros[i % zeros.size()] += std::fabs(values[i].to_double()) < 0x1p-12 ? 1 : 0;
  return std::ranges::max(zeros) > lanes * 3 / 4;
}

void zero_divisor(Tree& tree, const Surroundings& around) {
  // That of `inverse` is the determinant, and that of `smoothstep` the difference of its edges.
  if (tree.family == "inverse" && takes_value(tree, around, [](double x) { return !(std::fabs(x) < 0x1p12); }))
    hide_operands(tree);
  if (tree.family == "smoothstep" && tree.operands.size() > 1 &&
      may_fold_to_zero({tree.operands[0].shape, "($1 - $0)", {tree.operands[0], tree.operands[1]}}, around))
    hide(tree.operands.front());
  if (!numeric::is_float(tree.shape.scalar) || (tree.text.find(" / ") == std::string::npos && tree.family != "mod"))
    return;
  for (Tree& operand : std::span(tree.operands).subspan(is_one_of(tree, {"/", "mod"}) ? 1 : 0)) {
    if (may_fold_to_zero(operand, around)) hide(operand);
  }
}

void pow_subnormal(Tree& tree, const Surroundings& around) {
  if (tree.family == "pow" &&
      takes_value(tree.operands.front(), around, [](double x) { return x > 0 && x < 0x1p-126; }))
    correct(tree, "argument# < 1.17549435e-38", "0.0");
}

void ldexp_zero(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "ldexp" && is_wide(tree.shape)) correct(tree, "argument# == 0.0", "0.0");
}

void ldexp_infinity(Tree& tree, const Surroundings& around) {
  if (tree.family == "ldexp" && is_wide(tree.shape) &&
      takes_value(tree.operands.front(), around, [](double x) { return std::isinf(x); }))
    correct(tree, "isinf(argument#)", "argument#");
}

void frexp_zero(Tree& tree, const Surroundings& around) {
  if (tree.family != "frexp" || tree.operands.front().operands.empty()) return;
  if (takes_value(tree.operands.front(), around, [](double x) { return x == 0; })) hide_operands(tree);
}

/// The compiler no longer knows that the operand is not below 0, as it still would after `hide`.
void minus_zero(Tree& tree, const Surroundings& around) {
  if (tree.family == "atan" && tree.operands.size() == 2 &&
      takes_value(tree.operands.front(), around, [](double x) { return x == 0 && std::signbit(x); }))
    wrap(tree.operands.front(), "($0 - @($z))");
}

void converted_msb(Tree& tree, const Surroundings& around) {
  if (tree.family == "findMSB" &&
      tree.contains([](const Tree& part) { return numeric::is_float(part.shape.scalar); }) &&
      takes_value(tree.operands.front(), around, [](double x) { return x < 0; })) {
    hide_operands(tree);
  }
}

void floor_double(Tree& tree, const Surroundings& /*around*/) {
  if (is_one_of(tree, {"floor", "ceil", "trunc", "round", "roundEven", "fract", "modf"}) && is_wide(tree.shape) &&
      !tree.operands.front().operands.empty()) {
    hide_operands(tree);
  }
}

void round_double(Tree& tree, const Surroundings& /*around*/) {
  if (is_one_of(tree, {"round", "roundEven"}) && is_wide(tree.shape))
    correct(tree, "abs(argument#) >= 4503599627370496.0", "argument#");
}

bool is_fraction(const Tree& tree) { return tree.family == "modf" && !tree.text.ends_with("\n$t"); }

void modf_sum(Tree& tree, const Surroundings& /*around*/) {
  if (is_fraction(tree)) hide(tree);
}

void trunc_large(Tree& tree, const Surroundings& /*around*/) {
  if (!is_one_of(tree, {"trunc", "modf"}) || !is_wide(tree.shape)) return;
  correct(tree, "abs(argument#) > 16777216.0 && !isinf(argument#)",
          fmt::format("{}sign(argument#) * floor(abs(argument#))", is_fraction(tree) ? "argument# - " : ""));
}

void shift_64(Tree& tree, const Surroundings& /*around*/) {
  if (is_one_of(tree, {"<<", ">>"}) && is_wide(tree.shape) && tree.is_constant()) hide(tree.operands.front());
}

void constant_choice(Tree& tree, const Surroundings& around) {
  if (tree.family == "select" && around.target.language.es && tree.operands.front().is_constant())
    hide(tree.operands.front());
}

void constant_comparison(Tree& tree, const Surroundings& around) {
  if (tree.family == "logic" && is_mediump(around)) hide_constant_operands(tree);
}

/// Also in the guard of a domain.
void constant_min(Tree& tree, const Surroundings& around) {
  const bool has_scalar_bound = tree.text.starts_with("clamp(") || tree.text.starts_with("max(");
  if (has_scalar_bound && tree.operands.size() == 1 && tree.shape.rows > 1) hide_foldable_operands(tree, around);
}

void field_of_constants(Tree& tree, const Surroundings& around) {
  if (!is_one_of(tree, {"bitfieldInsert", "bitfieldExtract"}) || !around.target.language.es) return;
  const std::span<Tree> bases = std::span(tree.operands).first(tree.operands.size() - 2);
  if (std::ranges::all_of(bases, &Tree::is_constant)) hide(bases.front());
}

/// Only a float that mediump cannot hold.
void poisoned_mask(Tree& tree, const Surroundings& around) {
  if (tree.family != "convert" || numeric::is_float(tree.shape.scalar) || !is_mediump(around)) return;
  Tree& operand = tree.operands.front();
  if (numeric::is_float(operand.shape.scalar) &&
      takes_value(operand, around, [](double x) { return !(std::fabs(x) <= 65504); })) {
    hide(operand);
  }
}

// Mesa and NVIDIA.

void constant_bits(Tree& tree, const Surroundings& around) {
  const bool is_highp = tree.family.starts_with("pack") || tree.family.ends_with("norm2x16") ||
                        tree.family.find("BitsTo") != std::string_view::npos ||
                        tree.text.find("BitsTo") != std::string::npos ||
                        is_one_of(tree, {"ldexp", "frexp", "determinant", "bitfieldReverse"});
  if (is_highp && around.target.language.es && tree.is_constant()) hide(tree);
}

// NVIDIA.

void bool_precision(Tree& tree, const Surroundings& around) {
  if (tree.family == "convert" && tree.operands.front().shape.scalar == Scalar::boolean && around.target.language.es)
    hide(tree);
}

void highp_prototype(Tree& tree, const Surroundings& around) {
  if (is_one_of(tree, {"ldexp", "frexp", "bitfieldReverse"}) && is_mediump(around)) hide_operands(tree);
}

void conversion_precision(Tree& tree, const Surroundings& around) {
  const bool has_constructor = !tree.operands.empty() && tree.text.find(tree.shape.name() + "(") != std::string::npos;
  if (has_constructor && tree.shape.scalar == Scalar::f32 && is_mediump(around))
    wrap(tree, "highp @ $t;\n{\nprecision highp float;\n$t = $0;\n}\n$t");
}

void mixed_geometry(Tree& tree, const Surroundings& around) {
  if (is_one_of(tree, {"reflect", "refract", "faceforward"}) && is_mediump(around)) hide_operands(tree);
}

void narrow_bits(Tree& tree, const Surroundings& around) {
  if (is_one_of(tree, {"intBitsToFloat", "uintBitsToFloat"}) && is_mediump(around)) hide(tree);
}

void subnormal_constant(Tree& tree, const Surroundings& around) {
  if (tree.family == "constant" && tree.shape.scalar == Scalar::f32 && tree.shape.rows > 1 && is_mediump(around) &&
      takes_value(tree, around, [](double x) { return x != 0 && std::fabs(x) < 0x1p-14; })) {
    hide(tree);
  }
}

void constant_unpack(Tree& tree, const Surroundings& around) {
  if (is_one_of(tree, {"unpackUnorm4x8", "unpackSnorm4x8"})) hide_foldable_operands(tree, around);
}

void constant_snorm(Tree& tree, const Surroundings& /*around*/) {
  // A compiler also makes constants of each side of a choice.
  if (tree.family == "packSnorm4x8") hide(tree.operands.front());
}

void constant_half(Tree& tree, const Surroundings& around) {
  if (tree.family == "unpackHalf2x16") hide_foldable_operands(tree, around);
}

void constant_round(Tree& tree, const Surroundings& around) {
  if (tree.family == "roundEven" && tree.is_constant() &&
      takes_value(tree, around, [](double x) { return std::isinf(x); }))
    hide_operands(tree);
}

void sign_of_abs(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "sign" && tree.shape.scalar == Scalar::i32 && tree.operands.front().family == "abs")
    hide_operands(tree);
}

/// A channel that is at a code already has nothing to round.
void pack_rounding(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "packUnorm4x8")
    wrap(tree.operands.front(), "highp @ $t = $0;\n(round(clamp($t, 0.0, 1.0) * 255.0) / 255.0)");
}

void array_64(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "index" && is_wide(tree.shape))
    tree.text = "@ $t = $0;\n@ $x = $1;\nuint $k = uint($2) & 3u;\n($k == 0u ? $t : $k == 1u ? $x : @(1))";
}

void unsigned_find(Tree& tree, const Surroundings& /*around*/) {
  if (is_one_of(tree, {"findLSB", "findMSB", "bitCount"}) && tree.operands.front().shape.scalar == Scalar::u32)
    hide(tree);
}

void float_to_64(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "convert" && is_wide(tree.shape) && !numeric::is_float(tree.shape.scalar) &&
      tree.operands.front().shape.scalar == Scalar::f32) {
    Tree& operand = tree.operands.front();
    wrap(operand, "@($0)");
    operand.shape.scalar = Scalar::f64;
    hide(operand);
  }
}

void isinf_subnormal(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "isinf") correct(tree, "abs(argument#) < 1.2e-38", "false");
}

void early_half(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "packHalf2x16" &&
      is_one_of(tree.operands.front(), {"floor", "ceil", "trunc", "round", "roundEven"}))
    hide_operands(tree);
}

/// It becomes a product with a -1 that the compiler does not know.
void negate_64(Tree& tree, const Surroundings& /*around*/) {
  if (!is_one_of(tree, {"unary -", "abs"}) || !is_wide(tree.shape) || tree.shape.rows != 4) return;
  const std::string negated = fmt::format("($t * {}(int($z) - 1))", numeric::glsl_name(tree.shape.scalar));
  tree.text = "@ $t = $0;\n" + (tree.family == "abs" ? "max($t, " + negated + ")" : negated);
}

/// A compiler also makes a negation of a difference.
void pack_negated(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family.starts_with("pack") && tree.family.ends_with("2x32") &&
      is_one_of(tree.operands.front(), {"unary -", "-", "abs"})) {
    hide_operands(tree);
  }
}

bool is_product(const Tree& tree) { return is_one_of(tree, {"*", "radians", "degrees"}); }

void lost_factor(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family != "fma") return;
  for (std::size_t i = 0; i < 2; ++i) {
    if (tree.operands[1 - i].is_constant() && is_product(tree.operands[i])) hide(tree.operands[i]);
  }
}

void bits_of_product(Tree& tree, const Surroundings& /*around*/) {
  if (is_one_of(tree, {"floatBitsToInt", "floatBitsToUint"}) && is_product(tree.operands.front())) hide(tree);
}

void abs_of_product(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "abs" && numeric::is_signed_integer(tree.shape.scalar) && is_product(tree.operands.front()))
    hide_operands(tree);
}

void half_of_64(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "packHalf2x16" && tree.operands.front().family == "convert" &&
      is_wide(tree.operands.front().operands.front().shape))
    hide_operands(tree);
}

void convert_negated(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "convert" && tree.operands.front().family == "unary -" &&
      tree.operands.front().shape.scalar == Scalar::u64)
    hide_operands(tree);
}

/// Packing clamps too.
void clamp_of_min(Tree& tree, const Surroundings& /*around*/) {
  const bool clamps = tree.text.starts_with("clamp(") ||
                      (tree.family.starts_with("pack") && tree.family.find("norm") != std::string_view::npos);
  if (clamps && !tree.operands.empty() && is_one_of(tree.operands.front(), {"min", "max"}))
    hide_constant_operands(tree.operands.front());
}

/// The compiler no longer knows that the factor is common.
void swizzled_factor(Tree& tree, const Surroundings& /*around*/) {
  const std::size_t factor = tree.text.find("* 0.5 +");
  if (factor != std::string::npos && tree.shape.rows > 1) tree.text.replace(factor, 5, "* (0.5 + float($z))");
}

void transposed_outer(Tree& tree, const Surroundings& /*around*/) {
  if (tree.family == "transpose" && tree.operands.front().family == "outerProduct") hide_operands(tree);
}

void zero_matrix(Tree& tree, const Surroundings& around) {
  const auto is_scalar = [](const Tree& operand) { return operand.shape.components() == 1; };
  if (is_one_of(tree, {"+", "-"}) && tree.shape.columns > 1 && std::ranges::any_of(tree.operands, is_scalar))
    hide_foldable_operands(tree, around);
}

constexpr auto bugs = std::to_array<KnownBug>({
    {"lost-continue", continue_in_switch},
    {"continue-in-switch", continue_in_switch},
    {"default-return", default_return},
    {"refused-continue", refused_continue},
    {"early-choice", early_choice},
    {"member-alias", member_alias},
    {"uniform-xor", uniform_xor},
    {"stale-test", stale_test},
    {"first-turn", first_turn},
    {"assigned-index", assigned_index},
    {"continue-in-do", continue_in_do},
    {"memory-barrier", memory_barrier},
    {"stale-turn", stale_turn},
    {"constant-snorm", constant_snorm},
    {"constant-half", constant_half},
    {"late-argument", late_argument},
    {"late-index", late_index},
    {"stale-copy", stale_copy},
    {"integer-as-float", integer_as_float},
    {"clamp-64", clamp_64},
    {"extended-product", extended_product},
    {"zero-divisor", zero_divisor},
    {"pow-subnormal", pow_subnormal},
    {"ldexp-infinity", ldexp_infinity},
    {"ldexp-zero", ldexp_zero},
    {"frexp-zero", frexp_zero},
    {"minus-zero", minus_zero},
    {"converted-msb", converted_msb},
    {"floor-double", floor_double},
    {"round-double", round_double},
    {"modf-sum", modf_sum},
    {"trunc-large", trunc_large},
    {"shift-64", shift_64},
    {"constant-choice", constant_choice},
    {"constant-comparison", constant_comparison},
    {"constant-min", constant_min},
    {"field-of-constants", field_of_constants},
    {"poisoned-mask", poisoned_mask},
    {"constant-bits", constant_bits},
    {"bool-precision", bool_precision},
    {"highp-prototype", highp_prototype},
    {"conversion-precision", conversion_precision},
    {"mixed-geometry", mixed_geometry},
    {"narrow-bits", narrow_bits},
    {"subnormal-constant", subnormal_constant},
    {"constant-unpack", constant_unpack},
    {"constant-round", constant_round},
    {"sign-of-abs", sign_of_abs},
    {"pack-rounding", pack_rounding},
    {"array-64", array_64},
    {"unsigned-find", unsigned_find},
    {"float-to-64", float_to_64},
    {"isinf-subnormal", isinf_subnormal},
    {"early-half", early_half},
    {"negate-64", negate_64},
    {"pack-negated", pack_negated},
    {"lost-factor", lost_factor},
    {"bits-of-product", bits_of_product},
    {"abs-of-product", abs_of_product},
    {"half-of-64", half_of_64},
    {"convert-negated", convert_negated},
    {"clamp-of-min", clamp_of_min},
    {"swizzled-factor", swizzled_factor},
    {"transposed-outer", transposed_outer},
    {"zero-matrix", zero_matrix},
});

/// From the leaves up, so that no rewrite meets its own work.
void rewrite_all(Tree& tree, const KnownBug& bug, const Surroundings& around) {
  for (Tree& operand : tree.operands) rewrite_all(operand, bug, around);
  bug.rewrite(tree, around);
}

}  // namespace

std::span<const KnownBug> known_bugs() { return bugs; }

TreeKernel avoiding(const KnownBug& bug, const TreeKernel& kernel, const shader::Target& target) {
  TreeKernel other = kernel;
  for (Tree& declaration : other.declarations) rewrite_all(declaration, bug, {kernel, target});
  for (Tree& result : other.results) rewrite_all(result, bug, {kernel, target});
  return other;
}

}  // namespace glparity::random
