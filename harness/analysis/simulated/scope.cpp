#include "harness/analysis/simulated/scope.hpp"

namespace glparity::simulated {

void Scope::set_sites(std::vector<ir::Site> sites) {
  sites_ = std::move(sites);
  if (!driver_.lines) return;
  for (const ir::Site& site : sites_) covers_.push_back(driver_.lines->contains(line_of(site)));
}

bool Scope::uses(Freedom freedom, const ir::Instruction& instruction) {
  if (!may_use(freedom, instruction)) return false;
  used_.emplace(freedom, instruction.site);
  return true;
}

std::vector<Use> Scope::all_uses() const {
  std::vector<Use> uses;
  uses.reserve(used_.size());
  for (const auto& [freedom, index] : used_) uses.push_back({freedom, line_of(sites_[index]), sites_[index]});
  return uses;
}

Line Scope::line_of(const ir::Site& site) const { return {module_.source.files[site.file].path.string(), site.line}; }

}  // namespace glparity::simulated
