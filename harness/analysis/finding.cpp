#include "harness/analysis/finding.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace glparity::analysis {
namespace {

enum class Gravity : std::uint8_t { fault, undefined_operands, warning };

struct KindRow {
  FindingKind kind;
  std::string_view name;
  Gravity gravity;
};

constexpr auto kind_rows = std::to_array<KindRow>({
    {FindingKind::race, "race", Gravity::fault},
    {FindingKind::out_of_bounds, "out-of-bounds", Gravity::fault},
    {FindingKind::uninitialized, "uninitialized", Gravity::fault},
    {FindingKind::barrier_divergence, "barrier-divergence", Gravity::fault},
    {FindingKind::derivative, "derivative", Gravity::fault},
    {FindingKind::domain, "domain", Gravity::undefined_operands},
    {FindingKind::integer, "integer", Gravity::undefined_operands},
    {FindingKind::conversion, "conversion", Gravity::undefined_operands},
    {FindingKind::mediump_range, "mediump-range", Gravity::undefined_operands},
    {FindingKind::nan, "nan", Gravity::undefined_operands},
    {FindingKind::unstable, "unstable", Gravity::warning},
    {FindingKind::order_dependent, "order-dependent", Gravity::warning},
    {FindingKind::subgroup_size, "subgroup-size", Gravity::warning},
    {FindingKind::forward_progress, "forward-progress", Gravity::warning},
    {FindingKind::portability, "portability", Gravity::warning},
    {FindingKind::weak_check, "weak-check", Gravity::warning},
    {FindingKind::suspect_reference, "suspect-reference", Gravity::warning},
    {FindingKind::fragile, "fragile", Gravity::warning},
});

const KindRow& row_of(FindingKind kind) {
  return kind_rows.at(std::ranges::find(kind_rows, kind, &KindRow::kind) - kind_rows.begin());
}

}  // namespace

std::string_view name_of(FindingKind kind) { return row_of(kind).name; }
bool only_warns(FindingKind kind) { return row_of(kind).gravity == Gravity::warning; }

bool is_about_operands(FindingKind kind) { return row_of(kind).gravity == Gravity::undefined_operands; }

std::vector<std::string> finding_kind_names() {
  std::vector<std::string> names(kind_rows.size());
  std::ranges::transform(kind_rows, names.begin(), [](const KindRow& row) { return std::string(row.name); });
  return names;
}

std::string headline(const Finding& finding) {
  const std::string_view kind = name_of(finding.kind);
  std::string text = finding.file;
  if (finding.line > 0) text += fmt::format(":{}", finding.line);
  if (!text.empty()) text += ": ";
  if (finding.warning) text += "warning: ";
  if (!finding.message.starts_with(kind)) text += fmt::format("{}: ", kind);
  text += finding.message;
  if (finding.count > 1) text += fmt::format(" ({} times)", finding.count);
  return text;
}

std::optional<FindingKind> find_finding_kind(std::string_view name) {
  const auto* const found = std::ranges::find(kind_rows, name, &KindRow::name);
  return found == kind_rows.end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace glparity::analysis
