#pragma once

#include <map>
#include <optional>

#include "harness/front/spirv/program.hpp"
#include "harness/ir/code_builder.hpp"

namespace glparity::spirv {

class Values;

/// What a GPU does around a vertex or fragment shader: fetching, interpolating and storing. For a compute shader it
/// does nothing.
class Stage {
 public:
  explicit Stage(Values& values) : values_(values) {}

  /// Before the entry point: gives the inputs their values.
  void begin();
  /// After it: stores the outputs.
  void end();
  void discard();

  /// Nothing for a builtin variable of another kind.
  std::optional<references::Terms> builtin_input(const Instruction& use, spv::BuiltIn which);
  /// Before an instruction: notes if it cuts a whole number that has been interpolated.
  void check_operand(const Instruction& instruction);

 private:
  /// Where a pixel lies among the corners.
  struct Position {
    references::Term s;
    references::Term t;
    references::Term diagonal;  ///< s + t - 1, which is negative in the first triangle
    references::Term margin;    ///< within which a driver may take the other triangle
  };

  [[nodiscard]] references::Term raster(numeric::Scalar type, std::size_t offset) const;
  [[nodiscard]] references::Term pixel(std::uint32_t axis) const;
  [[nodiscard]] references::Term is_covered() const;
  [[nodiscard]] bool needs_helpers() const;
  [[nodiscard]] Position position(bool is_flat) const;
  references::Term interpolate(const references::Terms& corners, bool is_flat);
  [[nodiscard]] references::Terms fragment_coordinates();
  void read_input(const PortPlace& port);
  void write_output(const PortPlace& port);
  void set_matrices();

  Values& values_;
  ir::CodeBuilder::Label exit_;
  std::map<std::uint32_t, references::Terms> corners_;  ///< by the value that was interpolated from them
};

/// Lowers `dFdx` and its like. False for any other instruction.
bool lower_derivative(Values& values, const Instruction& instruction);

}  // namespace glparity::spirv
