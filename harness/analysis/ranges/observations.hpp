#pragma once

#include <cstdint>

#include "harness/analysis/ranges/domain_warnings.hpp"
#include "harness/analysis/ranges/widenings.hpp"

namespace glparity::ranges {

/// What a run on ranges has seen on its way, beside the ranges in memory. Each slice of a dispatch has its own.
struct Observations {
  DomainWarnings warnings;
  Widenings widenings;
  bool may_index_outside = false;  ///< the range of some index is not inside its array
  std::uint8_t epoch = 1;          ///< see Shadow::load

  /// A new one, for a barrier or a batch.
  std::uint8_t next_epoch() { return skip_epochs(1); }
  std::uint8_t skip_epochs(std::uint64_t count) {
    return epoch = static_cast<std::uint8_t>(((epoch - 1 + count) % 255) + 1);
  }

  /// Adds those of later invocations.
  void append(const Observations& later) {
    warnings.append(later.warnings);
    widenings.append(later.widenings);
    may_index_outside = may_index_outside || later.may_index_outside;
    epoch = later.epoch;
  }
};

}  // namespace glparity::ranges
