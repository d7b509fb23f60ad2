#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/analysis/finding.hpp"

namespace glparity::judge {

/// Which findings the user makes warnings, and which warnings failures. A rule is KIND[:BUILTIN][@FILE[:LINE]]. Of the
/// rules that cover a finding the most specific counts, and of those the last.
class FindingPolicy {
 public:
  // Each throws InputError, which names `source`: the option or the case file.
  FindingPolicy& allow(std::span<const std::string> rules, std::string_view source) { return add(rules, source, true); }
  FindingPolicy& deny(std::span<const std::string> rules, std::string_view source) { return add(rules, source, false); }
  FindingPolicy& append(const FindingPolicy& later);

  /// Whether a rule says that it is a warning, even if it is one anyway.
  [[nodiscard]] bool allows(const analysis::Finding& finding) const;
  void apply(std::span<analysis::Finding> findings) const;

  bool looks = true;        ///< if not, the kernel is not searched for findings
  bool only_warns = false;  ///< what no rule covers is a warning

 private:
  struct Rule {
    analysis::FindingKind kind = analysis::FindingKind::race;
    std::string builtin;
    std::filesystem::path file;  ///< the last parts of a path
    int line = 0;
    bool allows = true;

    [[nodiscard]] bool covers(const analysis::Finding& finding) const;
    [[nodiscard]] int specificity() const {
      return (line != 0 ? 4 : 0) + (builtin.empty() ? 0 : 2) + (file.empty() ? 0 : 1);
    }
  };

  static Rule parse(const std::string& text, std::string_view source);
  FindingPolicy& add(std::span<const std::string> rules, std::string_view source, bool allows);
  [[nodiscard]] const Rule* rule_for(const analysis::Finding& finding) const;

  std::vector<Rule> rules_;
};

}  // namespace glparity::judge
