#include "harness/data/random.hpp"
#include "harness/numeric/float_format.hpp"

#include <cmath>

namespace glparity::data {

Uniform::Uniform(numeric::Number low, numeric::Number high)
    : low_(low),
      mask_(mask_of(low.type)),
      span_((high.bits - low.bits) & mask_),
      from_(low.to_double()),
      to_(high.to_double()),
      last_(is_float(low.type) ? numeric::next_toward(low.type, to_, from_) : to_) {}

}  // namespace glparity::data
