#include "harness/judge/review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "harness/judge/made_up.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {

using analysis::Finding;
using analysis::FindingKind;
using findings::Inspection;
using model::Plan;

namespace {

/// The words in which the references of a plan ask for a NaN.
class WantedNans {
 public:
  explicit WantedNans(const Plan& plan) : plan_(plan), words_(plan.job.memories.size()) {
    for (const model::Check& check : plan.checks) {
      const auto* const reference = std::get_if<model::Reference>(&check.expected);
      // One that is made from the results would ask for whatever went wrong there.
      if (reference != nullptr && !reference->from_results) add(check, reference->values(plan.job));
    }
  }

  [[nodiscard]] bool include(std::size_t memory, const std::vector<bool>& stored) const {
    const std::vector<bool>& wanted = words_[memory];
    const auto is_of_memory = [memory](const model::Check& check) { return check.view.memory == memory; };
    // Scratch data is on its way to the checked values.
    if (std::ranges::none_of(plan_.checks, is_of_memory)) return any_ && plan_.job.reads(memory);
    for (std::size_t word = 0; word < stored.size(); ++word) {
      if (stored[word] && (word >= wanted.size() || !wanted[word])) return false;
    }
    return true;
  }

 private:
  void add(const model::Check& check, const std::vector<model::KnownValue>& values) {
    const auto is_nan = [](const model::KnownValue& value) {
      return value.defined && std::isnan(value.number.to_double());
    };
    if (std::ranges::none_of(values, is_nan)) return;
    any_ = true;
    std::vector<bool>& words = words_[check.view.memory];
    words.resize(plan_.job.memories[check.view.memory]->size());
    ViewScalars(check.view).for_each([&](const ViewSite& site) {
      if (check.unordered || is_nan(values.at(site.index))) words[site.offset] = true;
    });
  }

  const Plan& plan_;
  std::vector<std::vector<bool>> words_;  ///< by memory
  bool any_ = false;
};

/// By finding: it is a `nan` that references ask for wherever it is stored.
std::vector<bool> find_wanted_nans(const Plan& plan, const Inspection& inspection) {
  std::vector<bool> is_wanted(inspection.findings.size());
  if (inspection.nans.empty()) return is_wanted;
  const WantedNans wanted(plan);
  for (const auto& [key, words] : inspection.nans) is_wanted[key.first] = true;
  for (const auto& [key, words] : inspection.nans) {
    if (!wanted.include(key.second, words)) is_wanted[key.first] = false;
  }
  return is_wanted;
}

bool is_among(const Finding& finding, std::span<const Finding> others) {
  const auto place = [](const Finding& f) { return std::tie(f.kind, f.file, f.line, f.builtin); };
  return std::ranges::find(others, place(finding), place) != others.end();
}

bool follows_from(const Finding& finding, const Finding& cause, const Inspection& inspection) {
  using enum FindingKind;
  if (cause.warning) return false;
  // Invocations that miss a barrier, or that take an arbitrary index, meet in memory at random.
  if (cause.kind == barrier_divergence || is_among(cause, inspection.undefined_indices)) {
    const bool is_of_memory = finding.kind == race || finding.kind == uninitialized;
    return is_of_memory && !is_among(finding, inspection.undefined_indices);
  }
  return cause.kind == race && finding.kind == uninitialized && finding.builtin == cause.builtin;
}

std::string share_of(std::uint64_t part, std::uint64_t whole) {
  if (part == whole) return "all";
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  return percent < 1 ? "under 1%" : fmt::format("{:.0f}%", std::floor(percent));
}

bool endangers_driver(const Finding& finding) {
  return !finding.warning &&
         (finding.kind == FindingKind::barrier_divergence || finding.kind == FindingKind::out_of_bounds);
}

}  // namespace

std::vector<Finding> review_findings(const Plan& plan, const Inspection& inspection, const JudgeOptions& options) {
  const std::vector<bool> is_wanted = find_wanted_nans(plan, inspection);
  std::vector<Finding> all;
  for (std::size_t i = 0; i < inspection.findings.size(); ++i) {
    if (is_wanted[i]) continue;
    Finding& finding = all.emplace_back(inspection.findings[i]);
    if (!options.function || !plan.samples || !is_about_operands(finding.kind)) continue;
    finding.warning = true;
    const auto meant = static_cast<std::uint64_t>(std::ranges::count(plan.samples->meant, true));
    finding.message +=
        fmt::format(". That goes for {} of the samples inside the bounds", share_of(finding.count, meant));
  }
  options.policy.apply(all);

  std::vector<Finding> first_causes;
  std::ranges::copy_if(all, std::back_inserter(first_causes), [&](const Finding& finding) {
    return std::ranges::none_of(all, [&](const Finding& cause) { return follows_from(finding, cause, inspection); });
  });
  name_made_up_inputs(plan, first_causes);
  return first_causes;
}

bool screen(const Plan& plan, Analysis& analysis, const JudgeOptions& options, Facts& facts) {
  // As remarks they are no findings of the run, which would excuse a store outside a buffer.
  facts.remarks.insert(facts.remarks.end(), plan.made_up.growth.begin(), plan.made_up.growth.end());
  options.policy.apply(facts.remarks);
  if (!options.policy.looks) return true;
  const Inspection* const inspection = analysis.inspection();
  if (inspection == nullptr && analysis.hit_limit()) {
    facts.complain(Symptom::limit, analysis.obstacle(), {"if the kernel does end, --no-findings lets drivers run it"});
    return false;
  }
  if (inspection == nullptr) {
    facts.result.advice.push_back("the kernel was not checked for findings: " + analysis.obstacle());
    return true;
  }
  std::vector<Finding>& findings = facts.result.findings = review_findings(plan, *inspection, options);
  // Such a loop hangs a GPU, and then there are no values whose ranges would be asked for.
  std::vector<Finding> stalls = inspection->loop_turns > 0 ? analysis.mediump_stalls() : std::vector<Finding>{};
  options.policy.apply(stalls);
  findings.insert(findings.end(), stalls.begin(), stalls.end());
  if (!std::ranges::all_of(stalls, &Finding::warning)) return false;

  std::vector<Finding> indices = inspection->undefined_indices;
  options.policy.apply(indices);
  std::erase_if(indices, [](const Finding& finding) { return finding.warning; });
  // Samples are bound to meet undefined values, so a function fails only if it does not clamp them.
  if (indices.empty() || (options.function && !analysis.may_index_outside()))
    return std::ranges::none_of(findings, endangers_driver);
  for (Finding& index : indices) {
    std::erase_if(findings, [&](const Finding& finding) { return is_among(finding, {&index, 1}); });
    index.message += ". The result is used as an index";
  }
  name_made_up_inputs(plan, indices);
  findings.insert(findings.begin(), indices.begin(), indices.end());
  return false;
}

std::uint64_t count_undefined_samples(const Inspection& inspection, const FindingPolicy& policy) {
  std::vector<bool> any;
  for (const auto& [finding, samples] : inspection.undefined_samples) {
    if (inspection.findings[finding].warning || policy.allows(inspection.findings[finding])) continue;
    any.resize(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) any[i] = any[i] || samples[i];
  }
  return static_cast<std::uint64_t>(std::ranges::count(any, true));
}

}  // namespace glparity::judge
