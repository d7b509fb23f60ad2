#include "harness/analysis/finding.hpp"

#include <algorithm>

namespace glparity::analysis {
namespace {

constexpr std::array<std::string_view, 12> names{"race",     "out-of-bounds",   "uninitialized", "barrier-divergence",
                                                 "domain",   "integer",         "conversion",    "mediump-range",
                                                 "unstable", "order-dependent", "subgroup-size", "portability"};

}  // namespace

std::string_view name_of(FindingKind kind) { return names.at(static_cast<std::size_t>(kind)); }

std::optional<FindingKind> find_finding_kind(std::string_view name) {
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<FindingKind>(found - names.begin());
}

}  // namespace glparity::analysis
