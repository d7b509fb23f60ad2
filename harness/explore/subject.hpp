#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/overrides.hpp"
#include "harness/read/load.hpp"

namespace glparity::explore {

/// What is explored. A bare kernel is the case that `glparity new` writes for it, with more left open.
struct Subject {
  /// A parameter that gives the size of the dispatch.
  struct Length {
    std::string name;
    std::int64_t first = 1;
    std::int64_t group = 1;  ///< the local size
    std::int64_t step = 1;   ///< `group`, if the kernel has no way to know where its data ends
    std::int64_t most = 1;
  };

  /// Throws InputError, CompileError, and Unsupported for a case without buffers of its own.
  Subject(const read::CaseRef& ref, model::Overrides overrides);

  model::Value::Table document;  ///< with the command line's parameters and defines in place
  model::Case test;              ///< as read from that

  // The rest is for a bare kernel, whose inputs have no bounds but those of their types.
  bool is_bare = false;
  std::vector<Length> lengths;
  std::vector<std::string> uniforms;                         ///< those to vary
  std::vector<std::pair<std::string, std::string>> members;  ///< likewise: by buffer, those that are not random
};

}  // namespace glparity::explore
