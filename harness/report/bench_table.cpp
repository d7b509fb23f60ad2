#include "harness/report/bench_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/text.hpp"

namespace glparity::report {
namespace {

constexpr std::string_view row_format = "  {:<8} {:>9} {:>7} {:>8} {:>10} {:>8} {:>9} {:>9} {:>9}\n";

std::string three_digits(double value) { return fmt::format("{:.{}f}", value, value < 10 ? 2 : (value < 100 ? 1 : 0)); }

std::string duration(double seconds) {
  if (seconds >= 1) return three_digits(seconds) + " s";
  return seconds >= 1e-3 ? three_digits(seconds * 1e3) + " ms" : three_digits(seconds * 1e6) + " us";
}

std::string ratio(double amount, double per) { return per > 0 ? three_digits(amount / per) : "-"; }

}  // namespace

void BenchTable::add(const model::Result& result) {
  if (result.bench) cases_[result.case_name].emplace_back(result.backend, *result.bench);
}

std::string BenchTable::text() const {
  if (cases_.empty()) return "";
  std::string text = "\n" + fmt::format(row_format, "", "dispatch", "spread", "vs cpu", "M invoc/s", "GB/s", "upload",
                                        "download", "compile");
  for (const auto& [name, rows] : cases_) {
    text += name + "\n";
    const auto cpu = std::ranges::find(rows, "cpu", [](const auto& row) { return row.first; });
    for (const auto& [backend, times] : rows) {
      const double seconds = times.dispatch_seconds;
      text += fmt::format(row_format, backend, duration(seconds), fmt::format("{:.0f}%", 100 * times.spread),
                          cpu == rows.end() ? "-" : ratio(cpu->second.dispatch_seconds, seconds) + "x",
                          ratio(static_cast<double>(times.invocations) / 1e6, seconds),
                          ratio(static_cast<double>(times.bytes) / 1e9, seconds), duration(times.upload_seconds),
                          duration(times.download_seconds), duration(times.compile_seconds));
    }
  }
  return printable(text);
}

}  // namespace glparity::report
