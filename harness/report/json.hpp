#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "harness/report/report.hpp"

namespace glparity::report {

/// One result as a JSON object, on one line.
std::string to_json(const model::Result& result);
/// Throws InputError.
model::Result parse_result(std::string_view json);

/// A report is `json_opening`, its results with `json_separator` between them, and `json_closing`.
inline constexpr std::string_view json_opening = "{\"format\":1,\"results\":[\n";
inline constexpr std::string_view json_separator = ",\n";
std::string json_closing(const RunRecord& run);

std::string to_json(const Report& report);
/// Throws InputError, which names `file`.
Report parse_report(std::string_view json, const std::string& file);
Report read_report(const std::filesystem::path& file);

}  // namespace glparity::report
