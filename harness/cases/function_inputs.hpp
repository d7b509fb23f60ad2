#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "harness/cases/scope.hpp"

namespace glparity {

/// The arguments of a function case: the same number of elements for each input, in std430 arrays.
struct FunctionInputs {
  using Arrays = std::vector<std::vector<std::byte>>;

  FunctionInputs(const FunctionCall& function, const std::vector<Type>& types, std::uint64_t seed, const Scope& scope);

  std::uint64_t count = 1;
  std::shared_ptr<const Arrays> arrays;
};

}  // namespace glparity
