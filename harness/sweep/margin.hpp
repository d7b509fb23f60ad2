#pragma once

#include "references/op.hpp"

namespace glparity::sweeps {

/// What the allowed range is sure to hold at each of some neighbouring inputs. A range for all of them at once would
/// only tell what it may hold.
struct Margin {
  double radius = 0;      ///< each range holds all that is this near to the exact value
  bool anything = false;  ///< or GLSL promises nothing at any of them
};

bool has_margin(references::Op op);
/// For a highp operation that inherits its rule from a formula, at the floats from `first` to `last`, which must share
/// a sign and a binade.
Margin margin_of(references::Op op, double first, double last);

}  // namespace glparity::sweeps
