#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/judge/policy.hpp"
#include "harness/runtime/executor.hpp"

namespace glparity::judge {

struct JudgeOptions {
  FindingPolicy policy;
  bool checks_only = false;     ///< what no check covers is not judged
  bool function = false;        ///< the inputs are samples, for some of which GLSL is bound to promise nothing
  bool wide_is_answer = false;  ///< no range makes the result inconclusive, however wide

  // Of the backend.
  std::string driver;  ///< whom to name when a value is outside its range
  bool twin = false;   ///< the values come from a C++ twin
  std::optional<std::uint64_t> loop_budget;
  bool subgroup_size_varies = false;

  void set_backend(const runtime::BackendInfo& info) {
    driver = info.driver.empty() ? info.device : info.device + " (" + info.driver + ")";
    loop_budget = info.loop_budget;
    subgroup_size_varies = info.target.limits.subgroup_size_varies;
  }
};

}  // namespace glparity::judge
