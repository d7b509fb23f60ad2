#include "harness/report/coverage_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/report/text.hpp"

namespace glparity::report {
namespace {

constexpr std::size_t max_stretches = 12;

/// Lines without code do not end a stretch.
std::vector<std::string> stretches_of(const analysis::FileCoverage& file) {
  std::vector<std::string> stretches;
  const auto is_in_part = [&file](const analysis::LineCount& line) {
    return std::ranges::count(file.in_part, line.line) > 0;
  };
  for (auto line = file.lines.begin(); line != file.lines.end(); ++line) {
    const bool in_part = is_in_part(*line);
    if (line->runs > 0 && !in_part) continue;
    const int first = line->line;
    while (line + 1 != file.lines.end() && (in_part ? is_in_part(line[1]) : line[1].runs == 0)) ++line;
    stretches.push_back(fmt::format("{}{}{}", in_part ? "part of " : "", first,
                                    first == line->line ? "" : fmt::format("-{}", line->line)));
  }
  if (stretches.size() > max_stretches) {
    const std::size_t more = stretches.size() - max_stretches + 1;
    stretches.resize(max_stretches);
    stretches.back() = fmt::format("and {} more places", more);
  }
  return stretches;
}

}  // namespace

std::string unreached_lines(const model::Result& result) {
  std::string text;
  for (const analysis::FileCoverage& file : result.coverage) {
    const std::vector<std::string> stretches = stretches_of(file);
    if (stretches.empty()) continue;
    text += fmt::format("  never ran: {}:{}{}\n", file.file, stretches.front().starts_with("part") ? " " : "",
                        fmt::join(stretches, ", "));
  }
  return printable(text);
}

}  // namespace glparity::report
