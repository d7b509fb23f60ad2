#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/exec/dispatch.hpp"
#include "references/range.hpp"

namespace glparity::ranges {

/// The edges of builtins' domains that the plain value stays inside, and only its range crosses.
class DomainWarnings {
 public:
  /// Keeps the first for each origin.
  void add(std::uint32_t origin, const exec::CpuDispatch& dispatch, const ir::Site& site, std::uint64_t invocation,
           const references::Range& argument);
  /// A value from this origin, which may be anything, has been stored in a buffer.
  void note_output(std::uint32_t origin);

  void append(const DomainWarnings& later);

  /// Those that reached a buffer. With `only_near`, not those whose argument has a range that has itself grown wide.
  [[nodiscard]] std::vector<analysis::Finding> findings(bool only_near) const;

 private:
  struct Warning {
    analysis::Finding finding;
    bool is_near = false;
    bool reached_output = false;
  };

  std::map<std::uint32_t, Warning> by_origin_;
};

}  // namespace glparity::ranges
