#include "harness/random/expressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "harness/random/forms.hpp"

namespace glparity::random {

using numeric::Number;
using numeric::Precision;
using numeric::Scalar;

namespace {

constexpr int results_per_kernel = 2;
constexpr std::size_t term_count = 256;
constexpr std::array es_formats{"rgba32f", "rgba16f", "r32f",     "rgba8",   "rgba8_snorm", "rgba16i",
                                "rgba8i",  "r32i",    "rgba16ui", "rgba8ui", "r32ui"};

/// Values at which optimisers have special rules, and some that no float holds.
constexpr std::array plain_values{0.0,  1.0,  1.0, -1.0, 2.0, 0.5, 3.0,   4.0,
                                  -2.0, 0.25, 1.5, 2.5,  8.0, 0.1, 0.999, 255.0};
constexpr std::array extreme_floats{0x1p-140,
                                    0x1p-126,
                                    0x1p-100,
                                    0x1p-64,
                                    0x1p-24,
                                    0x1p-15,
                                    65504.0,
                                    0x1p24,
                                    0x1p31,
                                    0x1p64,
                                    0x1p100,
                                    0x1.fffffep127,
                                    std::numeric_limits<double>::infinity()};

/// Forms by family, so that a builtin with many overloads is no likelier than one with few.
using Families = std::vector<std::vector<const Form*>>;

/// Arithmetic is what drivers rewrite most, and what real kernels are made of.
int weight_of(std::string_view family) {
  if (family == "+" || family == "-" || family == "*") return 8;
  constexpr std::array<std::string_view, 7> common{"rewrite", "/", "convert", "branch", "loop", "sum", "select"};
  return std::ranges::count(common, family) > 0 ? 3 : 1;
}

/// The forms of a language, by their result.
struct Vocabulary {
  Families all;
  std::map<Shape, Families> by_result;

  Vocabulary(bool doubles, bool long_integers, bool integer_mix) {
    const auto lacks = [&](const Shape& shape) {
      return numeric::size_of(shape.scalar) == 8 && !(numeric::is_float(shape.scalar) ? doubles : long_integers);
    };
    std::map<std::string_view, std::vector<const Form*>> named;
    for (const Form& form : all_forms()) {
      if (lacks(form.result) || std::ranges::any_of(form.operands, lacks, &Form::Operand::shape)) continue;
      if (form.family.find("64Bits") != std::string_view::npos && !long_integers) continue;
      if (form.family == "mix" && !numeric::is_float(form.result.scalar) && !integer_mix) continue;
      named[form.family].push_back(&form);
    }
    for (const auto& [family, forms] : named) {
      all.insert(all.end(), weight_of(family), forms);
      std::map<Shape, std::vector<const Form*>> grouped;
      for (const Form* const form : forms) grouped[form->result].push_back(form);
      for (const auto& [shape, some] : grouped)
        by_result[shape].insert(by_result[shape].end(), weight_of(family), some);
    }
  }
};

const Vocabulary& vocabulary_of(const Dialect& dialect, bool wide) {
  static std::map<std::array<bool, 3>, Vocabulary> known;
  const bool doubles = wide && !dialect.language.es;
  const bool long_integers = doubles && dialect.long_integers;
  const bool integer_mix = dialect.language.es || dialect.language.version >= 450;
  return known.try_emplace({doubles, long_integers, integer_mix}, doubles, long_integers, integer_mix).first->second;
}

class Expressions : Dice {
 public:
  Expressions(Dice dice, const Dialect& dialect)
      : Dice(dice), es_(dialect.language.es), vocabulary_(vocabulary_of(dialect, chance(25))) {
    kernel_.precision = dialect.language.es && chance(40) ? Precision::medium : Precision::high;
    kernel_.is_fragment = dialect.is_fragment;
    for (double& value : shared_) value = ordinary_float();
    const bool whole = chance(25);
    const double lowest = chance(50) ? 0 : -1;
    for (std::size_t i = 0; i < term_count; ++i) {
      kernel_.terms.push_back(Number::from_double(Scalar::f32, whole ? std::floor(real(0, 16)) : real(lowest, 1)));
    }
  }

  TreeKernel make() && {
    for (int i = 0; i < results_per_kernel; ++i) {
      const int depth = chance(10) ? 4 : 2 + static_cast<int>(below(2));
      kernel_.results.push_back(apply(pick_form(vocabulary_.all), depth));
    }
    if (chance(15)) kernel_.results.push_back(image_store());
    return std::move(kernel_);
  }

 private:
  double any_sign(double value) { return chance(50) ? value : -value; }

  /// Zeros, which an image also starts with, are likely, and so are values that a channel cannot hold.
  Tree image_store() {
    const shader::ImageFormat& format =
        es_ ? *shader::find_image_format(pick(es_formats)) : pick(shader::image_formats());
    using enum shader::ImageFormat::Encoding;
    const Shape shape{format.encoding == signed_integer     ? Scalar::i32
                      : format.encoding == unsigned_integer ? Scalar::u32
                                                            : Scalar::f32,
                      4};
    const std::string text = numeric::is_float(shape.scalar) ? pick(std::array{"$0", "max($0, 0.0)", "($0 * 0.25)"})
                                                             : fmt::format("($0 & {}(3))", shape.name());
    return {.shape = shape, .text = text, .operands = {value(shape, static_cast<int>(below(3)))}, .image = &format};
  }

  /// Small types compile faster and read better.
  const Form& pick_form(const Families& families) {
    const auto size = [](const Form* form) {
      return std::max(form->result.components(), form->operands.front().shape.components());
    };
    const std::vector<const Form*>& family = pick(families);
    const Form* best = pick(family);
    for (std::uint64_t tries = below(8); tries > 0; --tries) {
      const Form* const other = pick(family);
      if (std::pair(size(other), !numeric::is_float(other->result.scalar)) <
          std::pair(size(best), !numeric::is_float(best->result.scalar))) {
        best = other;
      }
    }
    return *best;
  }

  Tree apply(const Form& form, int depth) {
    Tree tree{form.result, form.text, {}, form.family};
    const std::uint64_t deepest = below(form.operands.size());
    for (const Form::Operand& operand : form.operands) {
      const bool full = tree.operands.size() == deepest;
      tree.operands.push_back(operand_for(operand, full ? depth - 1 : static_cast<int>(below(depth))));
    }
    trees_.push_back(tree);
    return tree;
  }

  Tree operand_for(const Form::Operand& operand, int depth) {
    const Shape& shape = operand.shape;
    // A few operands stray outside their domain: the ranges must know what is undefined.
    const Domain* const domain = chance(3) ? nullptr : operand.domain;
    if (domain == nullptr) return value(shape, depth);
    if (depth == 0) return leaf(shape, domain);
    const std::string guard(numeric::is_float(shape.scalar) ? domain->float_guard : domain->integer_guard);
    return {shape, guard, {value(shape, depth)}};
  }

  /// Using a value twice sets off rewrites such as (a + b) - a.
  Tree value(const Shape& shape, int depth) {
    std::vector<const Tree*> known;
    for (const Tree& tree : trees_) {
      if (tree.shape == shape && tree.depth() <= depth) known.push_back(&tree);
    }
    if (!known.empty() && chance(depth == 0 ? 30 : 10)) return *pick(known);
    if (kernel_.is_fragment && depth == 0 && shape.scalar == Scalar::f32 && shape.columns == 1 && chance(40))
      return from_rasteriser(shape);
    return depth == 0 ? leaf(shape, nullptr) : apply(pick_form(vocabulary_.by_result.at(shape)), depth);
  }

  /// No derivative is of a buffer's value, which Mesa 22 does not read for helpers:
  /// suites/driver-bugs/helper-load.toml. None is of another derivative, which GLSL leaves undefined.
  Tree from_rasteriser(const Shape& shape, bool is_derived = false) {
    if (!is_derived && chance(30))
      return {
          shape, pick(std::array{"dFdx($0)", "dFdy($0)", "fwidth($0)"}), {from_rasteriser(shape, true)}, "derivative"};
    if (chance(15))
      return {shape, "($0 * $1)", {from_rasteriser(shape, is_derived), from_rasteriser(shape, is_derived)}};

    std::string text = chance(70) ? "v." : "gl_FragCoord.";
    for (std::uint32_t i = 0; i < shape.rows; ++i) text += "xyzw"[below(4)];
    return {shape, text};
  }

  Tree leaf(const Shape& shape, const Domain* domain) {
    const bool is_constant = chance(22);
    const bool needs_highp = domain != nullptr && domain->high > 0x1p15;
    Input input{chance(10) || needs_highp ? Precision::high : kernel_.precision};
    // Values come from elsewhere in the stream, so that drawing them differently leaves the kernel's text as it is.
    const Dice elsewhere = aside();
    const Dice resume = std::exchange<Dice>(*this, elsewhere);
    for (std::uint32_t i = 0; i < (is_constant ? 1 : lanes) * shape.components(); ++i) {
      const bool plain = chance(is_constant ? 70 : 12);
      input.values.push_back(domain != nullptr ? number_in(shape.scalar, *domain, plain)
                                               : number(shape.scalar, input.precision, plain, i / shape.components()));
    }
    Dice::operator=(resume);
    if (is_constant) return constant(shape, input.values);
    return trees_.emplace_back(Tree{.shape = shape, .input = std::make_shared<Input>(std::move(input))});
  }

  double ordinary_float() {
    if (chance(70)) return real(-4, 4);
    const double significand = any_sign(real(1, 2));
    return std::ldexp(significand, static_cast<int>(below(14)) - 7);
  }

  Number number(Scalar type, Precision precision, bool plain, std::uint32_t lane) {
    if (type == Scalar::boolean) return Number::of(chance(50));
    if (plain) return Number::from_double(type, pick(plain_values));
    if (numeric::is_float(type)) {
      if (chance(1)) return Number::from_double(type, any_sign(pick(extreme_floats)));
      return Number::from_double(type, chance(8) ? any_sign(shared_[lane]) : ordinary_float());
    }
    const std::uint64_t all = numeric::size_of(type) == 8 ? ~std::uint64_t{0} : 0xffffffff;
    if (precision == Precision::high && chance(5)) return {type, pick(std::array{all, all / 2, ~(all / 2) & all})};
    if (precision == Precision::high && chance(25)) return {type, bits() & all};
    return Number::from_double(type, real(numeric::is_signed_integer(type) ? -100 : 0, 100));
  }

  Number number_in(Scalar type, const Domain& domain, bool plain) {
    const double low = numeric::is_float(type) ? domain.low : std::ceil(domain.low);
    const double high = numeric::is_float(type) ? domain.high : std::floor(domain.high) + 0.99;
    const double value = pick(plain_values);
    if (plain && value >= low && value <= high) return Number::from_double(type, value);
    // Most of a long, positive domain would otherwise be far from 1.
    const double end = numeric::is_float(type) && low >= 0 && chance(70) ? low + 4 : high;
    return Number::from_double(type, real(low, end));
  }

  bool es_;
  const Vocabulary& vocabulary_;
  std::array<double, lanes> shared_{};  ///< for each lane: inputs that are equal or opposite cancel
  std::vector<Tree> trees_;
  TreeKernel kernel_;
};

}  // namespace

TreeKernel random_expressions(Dice dice, const Dialect& dialect) { return Expressions(dice, dialect).make(); }

}  // namespace glparity::random
