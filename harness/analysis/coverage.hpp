#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace glparity::analysis {

struct LineCount {
  int line = 0;
  std::uint64_t runs = 0;  ///< by all invocations together
};

/// An `if`, `?:` or loop, whose first side is that of a true condition; or a `switch`, whose last is the default.
struct BranchCounts {
  int line = 0;
  std::vector<std::uint64_t> taken;  ///< by side
};

/// GLSL as the user wrote it: a whole file, or a part of a case file.
struct SourceText {
  std::string file;
  int first_line = 1;
  std::string text;
};

/// What ran of one file. Each list is in the order of its lines.
struct FileCoverage {
  std::string file;
  std::vector<LineCount> lines;  ///< those that have code
  std::vector<int> in_part;      ///< lines that ran, but for an assignment or a call: `if (rare) y = 0.0;`
  std::vector<BranchCounts> branches;
  std::vector<SourceText> sources;  ///< for a report to show, unless all of it ran

  [[nodiscard]] std::vector<int> unreached() const;
};

using Coverage = std::vector<FileCoverage>;

/// How the counts of one line or side combine.
enum class Counts : std::uint8_t { sum, largest };

/// Files are told apart by their names, and the branches of a line by their order.
void merge(Coverage& all, const Coverage& more, Counts counts);

/// Adds those that start at another place than all known ones.
void add_sources(std::vector<SourceText>& known, std::span<const SourceText> more);

}  // namespace glparity::analysis
