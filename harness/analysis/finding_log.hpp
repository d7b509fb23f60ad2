#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/exec/dispatch.hpp"

namespace glparity::analysis {

/// A finding of this kind at a site, without its message.
Finding finding_at(FindingKind kind, const shader::Module& module, const ir::Site& site);

/// "invocation 17", or "invocation (3, 4, 0)" in a dispatch with more axes.
std::string invocation_name(const exec::CpuDispatch& dispatch, std::uint64_t invocation);

/// "`tile[1]`", for the scalar at a byte offset of a space.
std::string element_name(const ir::Space& space, std::uint64_t offset);

/// Collects findings, and counts the repeats at one place.
class FindingLog {
 public:
  /// `describe` is called for the first one only.
  void add(FindingKind kind, const exec::CpuDispatch& dispatch, std::uint32_t site, std::uint64_t invocation,
           const std::function<std::string()>& describe);
  void add(Finding finding) { findings_.push_back(std::move(finding)); }

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
  std::map<std::tuple<std::uint64_t, std::uint32_t, FindingKind>, std::size_t> by_site_;
};

}  // namespace glparity::analysis
