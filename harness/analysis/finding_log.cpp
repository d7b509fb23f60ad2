#include "harness/analysis/finding_log.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace glparity::analysis {

Finding finding_at(FindingKind kind, const shader::Module& module, const ir::Site& site) {
  return {.kind = kind,
          .warning = only_warns(kind),
          .file = module.source.files[site.file].path.string(),
          .line = site.line,
          .line_text = module.source.line_text({site.file, site.line}),
          .builtin = site.subject.name};
}

std::string invocation_name(const exec::CpuDispatch& dispatch, std::uint64_t invocation) {
  const auto [x, y, z] = dispatch.global_id(invocation);
  const bool is_linear =
      dispatch.groups[1] == 1 && dispatch.groups[2] == 1 && dispatch.group_lanes == dispatch.local_size[0];
  return is_linear ? fmt::format("invocation {}", x) : fmt::format("invocation ({}, {}, {})", x, y, z);
}

std::string element_name(const ir::Space& space, std::uint64_t offset) {
  const std::string path = space.name + shader::path_at(space.type, offset);
  return fmt::format("`{}`", path.substr(path.starts_with('.') ? 1 : 0));
}

void FindingLog::add(FindingKind kind, const exec::CpuDispatch& dispatch, std::uint32_t site, std::uint64_t invocation,
                     const std::function<std::string()>& describe) {
  const auto [known, is_new] = by_site_.try_emplace({dispatch.launch.module->fingerprint, site, kind});
  if (is_new) {
    Finding finding = finding_at(kind, *dispatch.launch.module, dispatch.program->code.sites[site]);
    const auto place = [](const Finding& f) { return std::tie(f.kind, f.file, f.line, f.builtin); };
    known->second = std::ranges::find(findings_, place(finding), place) - findings_.begin();
    if (known->second == findings_.size()) {
      finding.message = describe();
      finding.invocation = dispatch.global_id(invocation);
      findings_.push_back(std::move(finding));
      return;
    }
  }
  ++findings_[known->second].count;
}

}  // namespace glparity::analysis
