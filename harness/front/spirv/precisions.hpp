#pragma once

#include <optional>
#include <vector>

#include "harness/front/spirv/program.hpp"

namespace glparity::spirv {

/// The precision of each operation, by GLSL ES 3.20, section 4.7.3: the highest among the operands that count, or else
/// that of its consumer, or else highp.
///
/// That section exempts only Boolean variables, so a driver may also take `float(m < 2.0)` to have the precision of
/// `m`. The lower of both readings counts.
///
/// RelaxedPrecision is trusted only on what the user declares. On operations it follows another rule: glslang takes
/// `1 << findMSB(x)` to be highp.
class Precisions {
 public:
  explicit Precisions(const Program& program);

  /// Of an operation by its result, or of a temporary. Always highp in desktop GLSL. In Vulkan the decoration and the
  /// type tell.
  [[nodiscard]] numeric::Precision operator[](Id id) const;

 private:
  using Known = std::optional<numeric::Precision>;

  /// In the order of a function, from operands to results.
  void derive(const Instruction& instruction);
  /// In the reverse order, from consumers to the operands that have no precision.
  void consume(const Instruction& instruction, const Function& function);

  [[nodiscard]] std::vector<Id> counted_operands(const Instruction& instruction) const;
  [[nodiscard]] Known declared_result(const Instruction& instruction) const;
  /// The temporary that a pointer leads to, if no declaration on the way gives a precision; or else 0.
  [[nodiscard]] Id undeclared(Id pointer) const;
  void flow(Id operand, numeric::Precision consumer);

  const Program& program_;
  std::vector<Known> of_operands_;
  std::vector<Known> of_result_;
  std::vector<Known> of_consumer_;
  /// That of the comparisons which a value is made of, and of the outputs of its builtins. Drivers differ on these.
  std::vector<Known> in_doubt_;
};

}  // namespace glparity::spirv
