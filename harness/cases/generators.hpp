#pragma once

#include <cstdint>
#include <optional>

#include "harness/cases/scalar_source.hpp"

namespace glparity {

/// Where contents go.
struct Destination {
  const View& view;
  const Scope& scope;
  int line;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> count;
};

struct Generated {
  ScalarSource::Generator generator;
  std::optional<std::uint64_t> scalars;  ///< how many there are, unless they go on without end
};

// One for each form of contents.
Generated generator_for(const Contents::Values& form, const Destination& to);
Generated generator_for(const Contents::Bits& form, const Destination& to);
Generated generator_for(const Contents::Fill& form, const Destination& to);
Generated generator_for(const Contents::Range& form, const Destination& to);
Generated generator_for(const Contents::Random& form, const Destination& to);
Generated generator_for(const Contents::File& form, const Destination& to);

}  // namespace glparity
