#include "harness/report/lcov.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace glparity::report {

using analysis::FileCoverage;

namespace {

/// Cases reach one kernel by many paths, and genhtml may run in another folder.
std::string real_path(const std::string& file) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  std::string path = error ? file : real.string();
  // The format has no escapes, and a line break would let a name write records of its own.
  std::ranges::replace_if(path, [](unsigned char c) { return c < ' '; }, '?');
  return path;
}

std::string branch_records(const FileCoverage& file) {
  std::string text;
  std::map<int, int> on_line;
  std::size_t found = 0;
  std::size_t hit = 0;
  for (const analysis::BranchCounts& branch : file.branches) {
    const auto taken = std::ranges::count_if(branch.taken, [](std::uint64_t count) { return count > 0; });
    const int block = on_line[branch.line]++;
    for (std::size_t side = 0; side < branch.taken.size(); ++side) {
      text += fmt::format("BRDA:{},{},{},{}\n", branch.line, block, side,
                          taken == 0 ? "-" : std::to_string(branch.taken[side]));
    }
    found += branch.taken.size();
    hit += taken;
  }
  return text + fmt::format("BRF:{}\nBRH:{}\n", found, hit);
}

}  // namespace

void Lcov::add(const model::Result& result) {
  merge(open_cases_[result.case_name], result.coverage, analysis::Counts::largest);
}

void Lcov::end_case(const std::string& name) {
  auto done = open_cases_.extract(name);
  if (!done) return;
  for (FileCoverage& file : done.mapped()) {
    file.file = real_path(file.file);
    merge(files_[file.file], {file}, analysis::Counts::sum);
  }
}

std::string Lcov::finish() {
  while (!open_cases_.empty()) end_case(std::string(open_cases_.begin()->first));
  std::string text;
  for (const auto& [path, coverage] : files_) {
    const FileCoverage& file = coverage.front();
    text += fmt::format("TN:\nSF:{}\n{}", path, branch_records(file));
    for (const analysis::LineCount& line : file.lines) text += fmt::format("DA:{},{}\n", line.line, line.runs);
    text +=
        fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), file.lines.size() - file.unreached().size());
  }
  return text;
}

}  // namespace glparity::report
