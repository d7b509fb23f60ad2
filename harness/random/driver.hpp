#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "harness/runtime/executor.hpp"

namespace glparity::random {

/// What went wrong with one kernel.
struct Failure {
  enum class Kind : std::uint8_t {
    escape,  ///< a value is outside its allowed range
    stray,   ///< it is inside, but that range is too wide to judge it, and it is outside the spread
    crash,
    hang,
    refusal,  ///< by the driver's compiler, or any other error
  };

  Kind kind = Kind::escape;
  std::string text;
  std::uint32_t lane = 0;  ///< of a wrong result
};

/// What random kernels are tried on.
class Driver {
 public:
  virtual ~Driver() = default;

  [[nodiscard]] virtual const runtime::BackendInfo& info() const = 0;

  /// Runs the case `text`, and leaves what that writes in `job`, which has the same buffers. Throws Unsupported.
  virtual std::optional<Failure> run(const std::string& text, const runtime::Job& job) = 0;

  /// While set, it takes a kernel to hang as soon as it is far slower than any before. Shrinking meets many that do.
  virtual void set_impatient(bool /*is_impatient*/) {}

  /// Whether it fails the case of that name in suites/driver-bugs.
  virtual bool has_bug(std::string_view name) = 0;
};

}  // namespace glparity::random
