#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "harness/data/scope.hpp"
#include "harness/runtime/memory.hpp"

namespace glparity::plan {

/// The arguments of a function case: the same number of elements for each input, in std430 arrays.
struct FunctionInputs {
  struct Array {
    std::vector<std::byte> bytes;
    std::vector<runtime::Rounding> roundings;
  };
  struct Arrays {
    std::vector<Array> inputs;
    std::vector<bool> meant;  ///< see analysis::Samples, also for the next two
    std::vector<bool> subnormal;
    bool all_bounded = false;
  };

  FunctionInputs(const model::FunctionCall& function, const std::vector<shader::Type>& types, std::uint64_t seed,
                 const data::Scope& scope);

  std::uint64_t count = 1;
  std::shared_ptr<const Arrays> arrays;
};

}  // namespace glparity::plan
