#pragma once

#include <functional>

#include "glparity/plugin.h"

namespace glparity::runtime {

/// Native code that claims to do what a kernel does.
struct Twin {
  std::function<void(const glparity_launch&)> run;
};

}  // namespace glparity::runtime
