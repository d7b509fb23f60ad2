#include "harness/analysis/finding.hpp"

#include <algorithm>

namespace glparity::analysis {
namespace {

struct KindRow {
  FindingKind kind;
  std::string_view name;
  bool only_warns = false;
};

constexpr auto kind_rows = std::to_array<KindRow>({
    {FindingKind::race, "race"},
    {FindingKind::out_of_bounds, "out-of-bounds"},
    {FindingKind::uninitialized, "uninitialized"},
    {FindingKind::barrier_divergence, "barrier-divergence"},
    {FindingKind::domain, "domain"},
    {FindingKind::integer, "integer"},
    {FindingKind::conversion, "conversion"},
    {FindingKind::mediump_range, "mediump-range"},
    {FindingKind::unstable, "unstable", true},
    {FindingKind::order_dependent, "order-dependent", true},
    {FindingKind::subgroup_size, "subgroup-size", true},
    {FindingKind::portability, "portability", true},
});

const KindRow& row_of(FindingKind kind) {
  return kind_rows.at(std::ranges::find(kind_rows, kind, &KindRow::kind) - kind_rows.begin());
}

}  // namespace

std::string_view name_of(FindingKind kind) { return row_of(kind).name; }
bool only_warns(FindingKind kind) { return row_of(kind).only_warns; }

std::optional<FindingKind> find_finding_kind(std::string_view name) {
  const auto* const found = std::ranges::find(kind_rows, name, &KindRow::name);
  return found == kind_rows.end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace glparity::analysis
