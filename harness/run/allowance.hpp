#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/analysis/finding.hpp"

namespace glparity::run {

/// Makes findings warnings: KIND[:BUILTIN][@FILE[:LINE]].
struct Allowance {
  analysis::FindingKind kind = analysis::FindingKind::race;
  std::string builtin;
  std::filesystem::path file;  ///< the last parts of a path
  int line = 0;

  [[nodiscard]] bool covers(const analysis::Finding& finding) const;
};

/// Throws InputError, which names `source`: the option or the case file.
std::vector<Allowance> parse_allowances(std::span<const std::string> texts, std::string_view source);

}  // namespace glparity::run
