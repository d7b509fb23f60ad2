#pragma once

#include <cstdint>
#include <optional>

#include "harness/data/scalar_source.hpp"

namespace glparity::data {

/// Where contents go.
struct Destination {
  const model::View& view;
  const Scope& scope;
  int line;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> count;
};

struct Generated {
  ScalarSource::Generator generator;
  std::optional<std::uint64_t> scalars;  ///< how many there are, unless they go on without end
  std::function<model::Filling::Bounds(std::uint64_t index)> bounds;  ///< of random ones
  ScalarSource::Words words;                                          ///< may be unset
};

// One for each form of contents.
Generated generator_for(const model::Contents::Values& form, const Destination& to);
Generated generator_for(const model::Contents::Bits& form, const Destination& to);
Generated generator_for(const model::Contents::Fill& form, const Destination& to);
Generated generator_for(const model::Contents::Range& form, const Destination& to);
Generated generator_for(const model::Contents::Random& form, const Destination& to);
Generated generator_for(const model::Contents::File& form, const Destination& to);

}  // namespace glparity::data
