#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/model/buffer_spec.hpp"
#include "harness/model/plan.hpp"
#include "harness/shader/source.hpp"

namespace glparity::model {

/// Both ends are included.
using SweepRange = std::pair<double, double>;

struct SweepInput {
  std::string name;
  std::string type;  ///< a scalar: "uint", "mediump float"; empty: the one that the call accepts
  std::optional<SweepRange> range;
};

/// An expression to check on every input, or on a large sample where there are more than 2^32.
struct Sweep {
  std::string call;
  std::vector<SweepInput> inputs;   ///< those that need a type or a range of their own
  std::optional<SweepRange> range;  ///< of every other input
  glsl::KernelSource library;       ///< its units are the included files, if any
  std::string against;              ///< the expression whose real value is the reference; empty: `call` itself
  Tolerance tolerance;              ///< unset: the allowed range decides
  std::uint64_t stride = 1;
  std::uint64_t samples = std::uint64_t{1} << 20;
  std::uint64_t seed = 0;
  std::filesystem::path file = "expression";  ///< for messages
  int line = 1;
  Globals globals;
  Value::Table params;  ///< for the arithmetic in `globals`
};

}  // namespace glparity::model
