#pragma once

#include <filesystem>
#include <span>

#include "harness/report/reporter.hpp"

namespace glparity::report {

/// Throws InputError if writing to `path` would destroy one of `inputs`, or what is plainly a case, a shader or data.
/// That happens when a shell's `*` stands where the name of the report was forgotten.
void refuse_to_destroy(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs);

/// Replaces the reports of an earlier run by those of one that is incomplete, so that whatever stops this run leaves no
/// stale result. Throws as `refuse_to_destroy` does, after replacing the others.
void claim_reports(const ReportOptions& files, std::span<const std::filesystem::path> inputs);

}  // namespace glparity::report
