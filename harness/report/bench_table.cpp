#include "harness/report/bench_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/report/text.hpp"

namespace glparity::report {
namespace {

constexpr std::string_view row_format = "  {:<8} {:>9} {:>7} {:>8} {:>10} {:>8} {:>9} {:>9} {:>9}\n";

constexpr std::string_view comparison_format = "  {:<8} {:>9} {:>7} {:>9} {:>7}  {}\n";

/// One kernel, timed twice in a row, differs by nearly as much.
constexpr double least_notable_change = 0.05;

std::string three_digits(double value) { return fmt::format("{:.{}f}", value, value < 10 ? 2 : (value < 100 ? 1 : 0)); }

std::string duration(double seconds) {
  if (seconds >= 1) return three_digits(seconds) + " s";
  return seconds >= 1e-3 ? three_digits(seconds * 1e3) + " ms" : three_digits(seconds * 1e6) + " us";
}

std::string ratio(double amount, double per) { return per > 0 ? three_digits(amount / per) : "-"; }

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string comparison_row(const std::string& backend, const model::BenchFigures& old, const model::BenchFigures& now) {
  const auto [fast, slow] = std::minmax(old.dispatch_seconds, now.dispatch_seconds);
  // Twice the standard error of the difference.
  const double noise = 2 * std::hypot(old.spread / std::sqrt(static_cast<double>(old.runs)),
                                      now.spread / std::sqrt(static_cast<double>(now.runs)));
  const std::string verdict =
      slow <= fast * (1 + std::max(noise, least_notable_change))
          ? "about as fast"
          : fmt::format("{}x {}", ratio(slow, fast), now.dispatch_seconds < old.dispatch_seconds ? "faster" : "slower");
  return fmt::format(comparison_format, backend, duration(old.dispatch_seconds), percent(old.spread),
                     duration(now.dispatch_seconds), percent(now.spread), verdict);
}

}  // namespace

void BenchTable::add(const model::Result& result) {
  if (!result.bench) return;
  if (result.old_bench) {
    comparisons_[result.case_name] += comparison_row(result.backend, *result.old_bench, *result.bench);
  } else {
    cases_[result.case_name].emplace_back(result.backend, *result.bench);
  }
}

std::string BenchTable::text() const {
  std::string text;
  if (!comparisons_.empty())
    text = "\n" + fmt::format(comparison_format, "", "old", "spread", "new", "spread", "the new one is");
  for (const auto& [name, rows] : comparisons_) text += fmt::format("{}\n{}", name, rows);
  if (cases_.empty()) return printable(text);
  text += "\n" + fmt::format(row_format, "", "dispatch", "spread", "vs cpu", "M invoc/s", "GB/s", "upload", "download",
                             "compile");
  for (const auto& [name, rows] : cases_) {
    text += name + "\n";
    const auto cpu = std::ranges::find(rows, "cpu", [](const auto& row) { return row.first; });
    for (const auto& [backend, times] : rows) {
      const double seconds = times.dispatch_seconds;
      text += fmt::format(row_format, backend, duration(seconds), percent(times.spread),
                          cpu == rows.end() ? "-" : ratio(cpu->second.dispatch_seconds, seconds) + "x",
                          ratio(static_cast<double>(times.invocations) / 1e6, seconds),
                          ratio(static_cast<double>(times.bytes) / 1e9, seconds), duration(times.upload_seconds),
                          duration(times.download_seconds), duration(times.compile_seconds));
    }
  }
  return printable(text);
}

}  // namespace glparity::report
