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
  /// With `samples`, which must outlive it, a finding about operands, and `unstable`, counts the meant samples that
  /// have it.
  explicit FindingLog(const Samples* samples = nullptr) : samples_(samples) {}

  /// `describe` is called for the first one only. Gives the finding's place in the log, unless it is none.
  std::optional<std::size_t> add(FindingKind kind, const exec::CpuDispatch& dispatch, std::uint32_t site,
                                 std::uint64_t invocation, const std::function<std::string()>& describe);
  void add(Finding finding) { findings_.push_back(std::move(finding)); }

  /// "invocation 17", or "the call with x = 1.5".
  [[nodiscard]] std::string name_of(const exec::CpuDispatch& dispatch, std::uint64_t invocation) const;

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  /// By finding about operands: the samples that have it.
  [[nodiscard]] const std::map<std::size_t, std::vector<bool>>& undefined_samples() const { return undefined_samples_; }

 private:
  const Samples* samples_;
  std::vector<Finding> findings_;
  std::map<std::tuple<std::uint64_t, std::uint32_t, FindingKind>, std::size_t> by_site_;
  std::map<std::size_t, std::vector<bool>> undefined_samples_;
};

}  // namespace glparity::analysis
