#pragma once

#include <optional>
#include "harness/analysis/ranges/allowed.hpp"
#include "harness/judge/compare.hpp"

namespace glparity::judge {

/// Whether some value inside a range satisfies `reference`, with that tolerance.
bool is_reachable(const model::KnownValue& reference, const ranges::Allowed& allowed, const model::Tolerance& tolerance,
                  const Leeway& leeway = {});

/// Whether one sample of a function fails for a NaN or an infinity. That of `cpu` is `plain`, and its NaN always does.
/// Those of the backend do if the sample is inside the user's bounds, and has no argument that may be taken for 0.
bool fails_as_not_finite(numeric::Number actual, std::optional<numeric::Number> plain, double expected, bool is_strict);

}  // namespace glparity::judge
