#include "harness/analysis/finding_log.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

namespace glparity::analysis {

Finding finding_at(FindingKind kind, const shader::Module& module, const ir::Site& site) {
  return {.kind = kind,
          .warning = only_warns(kind),
          .file = module.source.files[site.file].path.string(),
          .line = std::max(site.line, 0),
          .line_text = module.source.line_text({site.file, site.line}),
          .builtin = site.subject.name,
          .depends_on_operand_order = site.hazard.kind == references::Hazard::Kind::operand_order};
}

std::string invocation_name(const exec::CpuDispatch& dispatch, std::uint64_t invocation) {
  const auto [x, y, z] = dispatch.global_id(invocation);
  if (dispatch.launch.drawing)
    return fmt::format("pixel ({})", fmt::join(dispatch.launch.drawing->pixel_of({x, y, z}), ", "));
  if (dispatch.launch.module->source.stage == shader::Stage::vertex) return fmt::format("vertex {}", x);
  const bool is_linear =
      dispatch.groups[1] == 1 && dispatch.groups[2] == 1 && dispatch.group_lanes == dispatch.local_size[0];
  return is_linear ? fmt::format("invocation {}", x) : fmt::format("invocation ({}, {}, {})", x, y, z);
}

std::string element_name(const ir::Space& space, std::uint64_t offset) {
  const std::string path = space.name + shader::path_at(space.type, offset - space.start());
  return fmt::format("`{}`", path.substr(path.starts_with('.') ? 1 : 0));
}

std::optional<std::size_t> FindingLog::add(FindingKind kind, const exec::CpuDispatch& dispatch, std::uint32_t site,
                                           std::uint64_t invocation, const std::function<std::string()>& describe) {
  exec::Axes id = {};
  if (const std::optional<runtime::Drawing>& drawing = dispatch.launch.drawing) {
    const auto [x, y] = drawing->pixel_of(dispatch.global_id(invocation));
    // A helper outside the rectangle is bound to go past the edges of textures.
    if (!drawing->pixels.contains(x, y)) return std::nullopt;
    id = {x, y, 0};
  }
  const bool counts_samples = samples_ != nullptr && (is_about_operands(kind) || kind == FindingKind::unstable);
  if (counts_samples && (invocation >= samples_->meant.size() || !samples_->meant[invocation])) return std::nullopt;
  const auto [known, is_new] = by_site_.try_emplace({dispatch.launch.module->fingerprint, site, kind});
  std::size_t& index = known->second;
  if (is_new) {
    Finding finding = finding_at(kind, *dispatch.launch.module, dispatch.program->code.sites[site]);
    const auto place = [](const Finding& f) { return std::tie(f.kind, f.file, f.line, f.builtin); };
    index = std::ranges::find(findings_, place(finding), place) - findings_.begin();
    if (index == findings_.size()) {
      finding.message = describe();
      finding.invocation = dispatch.launch.drawing ? id : dispatch.global_id(invocation);
      finding.count = 0;
      findings_.push_back(std::move(finding));
    }
  }
  if (counts_samples) {
    std::vector<bool>& seen = undefined_samples_.try_emplace(index, samples_->meant.size()).first->second;
    if (seen[invocation]) return index;
    seen[invocation] = true;
  }
  ++findings_[index].count;
  return index;
}

std::string FindingLog::name_of(const exec::CpuDispatch& dispatch, std::uint64_t invocation) const {
  if (samples_ == nullptr || invocation >= samples_->meant.size()) return invocation_name(dispatch, invocation);
  const std::string arguments = samples_->describe(invocation);
  return arguments.empty() ? "the call" : "the call with " + arguments;
}

}  // namespace glparity::analysis
