#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace glparity::model {

/// Something true of a run that bears on whose fault a failure is.
struct Circumstance {
  enum class Kind : std::uint8_t {
    loop_budget,       ///< the driver silently ends loops as long as these
    cpu_escapes,       ///< `cpu` is outside the same range, so the range is in doubt
    twin,              ///< the values come from host code, and from no driver
    invocation_order,  ///< the value depends on the order of invocations, and the ranges follow only one
    subgroup_size,     ///< the output depends on it, and the driver may choose it for each kernel
    operand_order,     ///< the kernel has operands whose order is open
    other_order,       ///< and the backend took another than `cpu`
    folded,            ///< the analysis folded constants in double
    hidden_finding,    ///< `--no-findings` hides a finding
    overrun,           ///< the kernel goes out of bounds on `cpu`
    cpu_misses,        ///< on some inputs of a sweep, `cpu` misses the reference by more than its rounding
    unexamined,        ///< it could not be checked for findings, or has others
  };
  Kind kind = Kind::loop_budget;
  std::string text;  ///< completes the message of a failure that it decides; may be empty
};

std::string_view name_of(Circumstance::Kind kind);
std::optional<Circumstance::Kind> find_circumstance(std::string_view name);

}  // namespace glparity::model
