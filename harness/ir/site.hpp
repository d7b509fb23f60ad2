#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "references/algebra.hpp"
#include "references/authority.hpp"

namespace glparity::references {
struct Builtin;
}

namespace glparity::ir {

/// The builtin, operator or variable that an instruction is part of. The analyses only print its name; what they need
/// to know of it is its kind.
struct Subject {
  enum class Kind : std::uint8_t {
    ordinary,
    sawtooth,         ///< see Builtin::is_sawtooth
    function_result,  ///< if it is unset, the function ended without `return`
    stage_output,     ///< or the shader has given it no value
    texture,          ///< the operations are those of its sampler
  };

  Subject() = default;
  /// Implicit, so that assigning a name never leaves the kind of the subject before.
  Subject(std::string_view text) : name(text) {}
  Subject(std::string text) : name(std::move(text)) {}
  Subject(const char* text) : name(text) {}

  static Subject of(const references::Builtin& builtin);
  /// `function` is a bare name, without parentheses.
  static Subject result_of(std::string_view function);

  std::string name;
  Kind kind = Kind::ordinary;

  friend auto operator<=>(const Subject&, const Subject&) = default;
};

/// Where an instruction comes from.
struct Site {
  std::uint32_t file = 0;
  int line = 0;
  Subject subject;
  references::Hazard hazard;  ///< of a `Require`
  references::Authority authority = references::Authority::specification;

  friend auto operator<=>(const Site&, const Site&) = default;
};

}  // namespace glparity::ir
