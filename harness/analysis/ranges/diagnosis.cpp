#include "harness/analysis/ranges/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "harness/ir/rewrites.hpp"
#include "references/op_table.hpp"
#include "references/precision_limits.hpp"
#include "references/range_arithmetic.hpp"

namespace glparity::ranges {

using numeric::Precision;
using references::Op;
using references::OpInfo;
using references::Range;

namespace {

std::string span_text(const Range& x) {
  return x.low == x.high ? fmt::format("{:.7g}", x.low) : fmt::format("[{:.7g}, {:.7g}]", x.low + 0.0, x.high + 0.0);
}

Precision precision_of(const ir::Instruction& instruction) {
  if (const auto* const compute = instruction.get_if<ir::Compute>()) return compute->precision;
  if (const auto* const rewrite = instruction.get_if<ir::Rewrite>()) return rewrite->precision;
  const auto* const narrow = instruction.get_if<ir::Narrow>();
  return narrow != nullptr ? narrow->precision : Precision::high;
}

class Diagnosis {
 public:
  Diagnosis(const ir::Code& code, const ir::Instruction& instruction, std::span<const OperandState> operands,
            const Range& result)
      : code_(code),
        instruction_(instruction),
        site_(code.sites[instruction.site]),
        operands_(operands),
        result_(result),
        arithmetic_(references::arithmetic_of(operands.front().plain.type, precision_of(instruction), code.rules)),
        name_(site_.subject.name.empty() ? "this condition" : fmt::format("`{}`", site_.subject.name)) {}

  [[nodiscard]] Widening widening() const {
    const auto wide = std::ranges::find_if(operands_, [](const OperandState& x) { return x.range.origin != 0; });
    if (const auto* const rewrite = instruction_.get_if<ir::Rewrite>()) return {about_rewrite(rewrite->form)};
    Widening found{.why = about_operands(), .earlier = wide == operands_.end() ? 0 : wide->range.origin};
    if (!found.why.empty()) return found;
    found.why = result_.anything ? why_anything() : why_wide();
    found.is_noise = !result_.anything && wraps_round() && !is_narrow_precision();
    found.is_coarse = !result_.anything && wraps_round() && is_narrow_precision() && x(0).magnitude() >= 2;
    return found;
  }

 private:
  [[nodiscard]] const Range& x(std::size_t i) const { return operands_[i].range; }
  [[nodiscard]] bool is_narrow_precision() const { return arithmetic_.precision != Precision::high; }
  [[nodiscard]] std::string_view precision() const {
    if (arithmetic_.precision == Precision::half) return "float16_t";
    return arithmetic_.precision == Precision::low ? "lowp" : "mediump";
  }
  [[nodiscard]] std::string cure() const {
    return arithmetic_.precision == Precision::half ? "use float" : "use highp";
  }
  [[nodiscard]] bool wraps_round() const {
    return instruction_.computes(Op::fract) || site_.subject.kind == ir::Subject::Kind::sawtooth;
  }
  [[nodiscard]] bool computes(std::initializer_list<Op> ops) const {
    return std::ranges::any_of(ops, [this](Op op) { return instruction_.computes(op); });
  }

  /// Empty unless an operand is special in itself.
  [[nodiscard]] std::string about_operands() const {
    for (const OperandState& operand : operands_) {
      const double value = operand.plain.to_double();
      if (std::isnan(value)) {
        return fmt::format(
            "{} gets a NaN, and drivers need not handle NaN: even `isnan`, `min`, `max` and comparisons may go either "
            "way. "
            "Keep NaN out of the data, or test its bits: (floatBitsToUint(x) & 0x7fffffffu) > 0x7f800000u",
            name_);
      }
      if (operand.range.anything) return fmt::format("{} gets an undefined value", name_);
      if (numeric::is_float(operand.plain.type) && value != 0 && operand.range.origin == 0 &&
          operand.range.magnitude() < arithmetic_.min_normal) {
        return fmt::format(
            "{} gets {}, which is subnormal{}, so a driver may take it for 0; scale the values up, or {}", name_,
            operand.plain.decimal(), is_narrow_precision() ? fmt::format(" at {}", precision()) : "",
            is_narrow_precision() ? cure() : "keep them as integers");
      }
    }
    return "";
  }

  [[nodiscard]] std::string why_anything() const {
    if (instruction_.is<ir::Narrow>()) {
      const bool is_constant = code_.values[instruction_.operands[0]].constant.has_value();
      return fmt::format("{} {} in {} need not fit {}; {} there", is_constant ? "the constant" : "the value",
                         span_text(x(0)), name_, precision(), cure());
    }
    if (arithmetic_.rules == references::Rules::vulkan && computes({Op::sin, Op::cos, Op::tan}) &&
        x(0).magnitude() > std::numbers::pi)
      return fmt::format("{} gets {}, and Vulkan has no bound beyond pi; reduce it to [-pi, pi] first", name_,
                         span_text(x(0)));
    if (instruction_.computes(Op::divide)) return about_division();
    if (computes({Op::multiply, Op::fma})) {
      if (std::string why = about_product(); !why.empty()) return why;
    }
    if (arithmetic_.rules == references::Rules::vulkan &&
        std::ranges::any_of(operands_, [](const OperandState& each) { return std::isinf(each.range.magnitude()); }))
      return fmt::format("{} gets an infinity, and a Vulkan driver may assume that there are none", name_);
    if (computes({Op::add, Op::subtract}) && std::isinf(x(0).magnitude()) && std::isinf(x(1).magnitude())) {
      return fmt::format("{} may take one infinity from another, which gives NaN, and drivers need not handle NaN",
                         name_);
    }
    if (instruction_.computes(Op::tanh) && !is_narrow_precision()) {
      return fmt::format("{} gets {}; {}", name_, span_text(x(0)), references::tanh_advice);
    }
    if (instruction_.computes(Op::tan))
      return fmt::format("{} gets {}, where the cosine that it divides by may be 0", name_, span_text(x(0)));
    if (!numeric::is_float(instruction_.type)) {
      return fmt::format("{} gets {}, so its integer result may overflow", name_, span_text(x(0)));
    }
    if (computes({Op::add, Op::subtract, Op::multiply, Op::fma, Op::exp, Op::exp2, Op::sinh, Op::cosh, Op::tanh}) &&
        (is_narrow_precision() || !std::isinf(x(0).magnitude()))) {
      return about_overflow();
    }
    return fmt::format("{} gets {}, for which its formula may overflow or be undefined; {}", name_, span_text(x(0)),
                       is_narrow_precision() ? cure() + ", or clamp the argument" : "clamp the argument");
  }

  [[nodiscard]] std::string about_overflow() const {
    if (is_narrow_precision()) {
      return fmt::format("{} may pass {}, the most that {} need hold, in some order of its steps; {}", name_,
                         arithmetic_.max, precision(), cure());
    }
    return fmt::format(
        "{} overflows in an order that a driver may choose; scale the values down, or make the result `precise`",
        name_);
  }

  [[nodiscard]] std::string about_rewrite(ir::Rewrite::Form form) const {
    const std::string_view change = form == ir::Rewrite::Form::expansion ? "multiply these two sums out"
                                    : form == ir::Rewrite::Form::common_factor
                                        ? "take the common factor out of this sum"
                                        : "take the common divisor out of this sum";
    return fmt::format("a driver may {}, and then {}; make the result `precise`", change,
                       result_.anything ? "it overflows" : "small terms are lost");
  }

  [[nodiscard]] std::string about_expansion(const Range& other) const {
    return fmt::format(
        "a driver may apply {} to each term of the sum, and with {} that gives infinities or NaN; make the result "
        "`precise`",
        name_, span_text(other));
  }

  [[nodiscard]] std::string about_product() const {
    for (std::size_t i = 0; i < 2; ++i) {
      if (std::isinf(x(i).magnitude()) && x(1 - i).contains(0)) {
        return fmt::format("{} may multiply an infinity by 0, which gives NaN, and drivers need not handle NaN", name_);
      }
      if (references::intervals::breaks_when_expanded(x(1 - i), x(i), arithmetic_)) return about_expansion(x(i));
    }
    return "";
  }

  [[nodiscard]] std::string about_division() const {
    if (arithmetic_.precision == Precision::low)
      return fmt::format("{} divides at lowp, for which there is no bound; use mediump", name_);
    if (x(0).additions > 0 && x(1).is_point() && x(1).low == 0 && !x(1).computed && !x(0).contains(0))
      return about_expansion(x(1));
    if (x(1).least() < arithmetic_.min_normal) {
      return fmt::format(
          "the divisor in {} is {}, so the division may give an infinity of either sign, or NaN, which drivers need "
          "not "
          "handle; keep it away from 0, as with max(d, 1e-6)",
          name_, span_text(x(1)));
    }
    if (x(1).magnitude() > (is_narrow_precision() ? arithmetic_.max / 4 : 1 / arithmetic_.min_normal)) {
      return fmt::format("the divisor in {} is {}, so large that its reciprocal may be lost; scale both sides down",
                         name_, span_text(x(1)));
    }
    return about_overflow();
  }

  [[nodiscard]] std::string why_wide() const {
    const std::string held = is_narrow_precision()
                                 ? fmt::format(". At {} a float may have only {} bits of precision; {}", precision(),
                                               arithmetic_.format.fraction_bits + 1, cure())
                                 : "";
    if (site_.subject.kind == ir::Subject::Kind::texture)
      return fmt::format(
          "a sampler need not be exact, and the texels or levels of {} differ much here; a smoother texture would "
          "judge more{}",
          name_, held);
    const auto* const compute = instruction_.get_if<ir::Compute>();
    if (ir::moves_constant(code_, instruction_)) {
      return fmt::format(
          "a driver may move a constant to the other side of {}, and round it there; compare with one constant, or "
          "make the operand `precise`{}",
          name_, held);
    }
    if (compute == nullptr)
      return fmt::format("a driver may compute {} in several ways, which give {}{}", name_, span_text(result_), held);
    const OpInfo& info = references::info_of(compute->op);
    if (compute->op == Op::round && x(0).is_point()) {
      return fmt::format("{} gets the tie {}, which a driver may round either way; use `roundEven`", name_,
                         span_text(x(0)));
    }
    if (info.is(OpInfo::comparison)) {
      return fmt::format("{} compares {} with {}, so it may go either way", name_, span_text(x(0)), span_text(x(1)));
    }
    if (wraps_round() || info.is(OpInfo::stepwise) || !numeric::is_float(instruction_.type)) {
      return fmt::format("{} works on {}, so rounding decides on which side of a jump it lands{}", name_,
                         span_text(x(0)), held);
    }
    if (computes({Op::sin, Op::cos, Op::tan}) && x(0).magnitude() > 2 * std::numbers::pi) {
      return fmt::format(
          "{} gets {}, and GLSL has no bound there: a driver's error may grow with the argument. Reduce it to [-pi, "
          "pi] first{}",
          name_, span_text(x(0)), held);
    }
    if (computes({Op::add, Op::subtract, Op::fma}) && result_.size > 8 * result_.magnitude()) {
      return fmt::format(
          "cancellation: terms of size {:.3g} in {} leave {}, which is mostly their rounding; rearrange the formula so "
          "that "
          "nearly equal values are not subtracted{}",
          result_.size, name_, span_text(result_), held);
    }
    if (result_.magnitude() < 64 * arithmetic_.min_normal) {
      return fmt::format("{} underflows, and a driver may take a subnormal for 0; scale the values up{}", name_, held);
    }
    if (info.is(OpInfo::elementary) && x(0).high - x(0).low <= x(0).magnitude() * arithmetic_.unit * 64) {
      return fmt::format("{} of {} need only be in {}, as its bound is large beside this result{}", name_,
                         span_text(x(0)), span_text(result_), held);
    }
    return fmt::format("rounding errors add up, and after {} they allow {}{}", name_, span_text(result_), held);
  }

  const ir::Code& code_;
  const ir::Instruction& instruction_;
  const ir::Site& site_;
  std::span<const OperandState> operands_;
  const Range& result_;
  const references::Arithmetic& arithmetic_;
  std::string name_;
};

}  // namespace

Widening diagnose(const ir::Code& code, const ir::Instruction& instruction, std::span<const OperandState> operands,
                  const Range& result) {
  return Diagnosis(code, instruction, operands, result).widening();
}

}  // namespace glparity::ranges
