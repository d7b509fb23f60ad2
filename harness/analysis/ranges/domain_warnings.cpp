#include "harness/analysis/ranges/domain_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/analysis/finding_log.hpp"

namespace glparity::ranges {

using analysis::Finding;

void DomainWarnings::add(std::uint32_t origin, const exec::CpuDispatch& dispatch, const ir::Site& site,
                         std::uint64_t invocation, const references::Range& argument) {
  if (by_origin_.contains(origin)) return;
  Finding finding = analysis::finding_at(analysis::FindingKind::domain, *dispatch.launch.module, site);
  finding.warning = true;
  finding.invocation = dispatch.global_id(invocation);
  finding.message = fmt::format(
      "`{}` is undefined {}, and with rounding {} may have anything in [{:.9g}, {:.9g}]; clamp the argument",
      site.subject.name, site.hazard.condition, analysis::invocation_name(dispatch, invocation), argument.low,
      argument.high);
  // Domains end at 0 and at 1, so a range that is wide beside 1 says little, whatever the size of its terms.
  const bool is_near = argument.high - argument.low <= std::min(argument.size, 1.0) / 256;
  by_origin_.emplace(origin, Warning{std::move(finding), is_near});
}

void DomainWarnings::note_output(std::uint32_t origin) {
  const auto found = by_origin_.find(origin);
  if (found != by_origin_.end()) found->second.reached_output = true;
}

void DomainWarnings::append(const DomainWarnings& later) {
  for (const auto& [origin, warning] : later.by_origin_)
    by_origin_.try_emplace(origin, warning).first->second.reached_output |= warning.reached_output;
}

std::vector<Finding> DomainWarnings::findings(bool only_near) const {
  std::vector<Finding> reached;
  for (const auto& [origin, warning] : by_origin_) {
    if (warning.reached_output && (warning.is_near || !only_near)) reached.push_back(warning.finding);
  }
  return reached;
}

}  // namespace glparity::ranges
