#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/finding.hpp"

namespace glparity {

/// Makes findings warnings: KIND[:BUILTIN][@FILE[:LINE]].
struct Allowance {
  FindingKind kind = FindingKind::race;
  std::string builtin;
  std::filesystem::path file;  ///< the last parts of a path
  int line = 0;

  [[nodiscard]] bool covers(const Finding& finding) const;
};

/// Throws InputError, which names `source`: the option or the case file.
std::vector<Allowance> parse_allowances(std::span<const std::string> texts, std::string_view source);

}  // namespace glparity
