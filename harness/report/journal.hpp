#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "harness/report/output_file.hpp"
#include "harness/report/report.hpp"

namespace glparity::report {

/// The JSON report of a run in progress. After every result the file is a valid report that is marked as incomplete, so
/// a killed run loses nothing that it had finished, and memory does not grow with the results.
class Journal {
 public:
  /// Replaces the file by a report without results. Throws InputError, as do the other members.
  Journal(std::filesystem::path path, RunRecord run);

  /// `position` is the result's place in the finished report, whenever it arrives.
  void add(std::uint64_t position, const model::Result& result);
  /// Replaces the file by the finished report.
  void finish(const RunRecord& run);

 private:
  struct Entry {
    std::uint64_t position;
    std::uint64_t offset;
    std::uint64_t size;
  };

  std::filesystem::path path_;
  File file_;
  std::string closing_;
  std::uint64_t end_ = 0;  ///< of the last result
  std::vector<Entry> entries_;
};

}  // namespace glparity::report
