#include "harness/run/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/base/errors.hpp"
#include "harness/base/files.hpp"

namespace glparity::run {

using model::Expectation;
using model::Status;

namespace {

constexpr std::size_t max_list_bytes = std::size_t{64} << 20;
constexpr std::string_view driver_prefix = "# driver:";

using enum ListedStatus;
constexpr auto listed_statuses = std::to_array<std::pair<std::string_view, ListedStatus>>({
    {"Fail", fail},
    {"Crash", crash},
    {"Timeout", timeout},
    {"ExpectedFail", expected_fail},
    {"Missing", missing},
    {"Pass", no_expectation},
    {"Skip", no_expectation},
    {"Warn", no_expectation},
    {"Flake", no_expectation},
    {"KnownFlake", no_expectation},
    {"UnexpectedPass", no_expectation},
    {"UnexpectedImprovement(Pass)", no_expectation},
    {"UnexpectedImprovement(Fail)", no_expectation},
    {"UnexpectedImprovement(Warn)", no_expectation},
    {"UnexpectedImprovement(Skip)", no_expectation},
});

std::string trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(space) + 1));
}

void add_entry(Baseline& baseline, std::string_view line, int number, const std::string& reason) {
  const std::size_t comma = line.find(',');
  const std::string name = trimmed(line.substr(0, comma));
  if (comma == std::string_view::npos || name.empty()) {
    throw InputError(baseline.file, number, "write this line as `case@backend,Status`, or start it with #");
  }
  const std::string word = trimmed(line.substr(comma + 1, line.find(',', comma + 1) - comma - 1));
  const std::optional<ListedStatus> status = find_listed_status(word);
  if (!status)
    throw InputError(baseline.file, number, fmt::format("`{}` is not a status; use Fail, Crash or Timeout", word));
  if (!baseline.entries.try_emplace(name, Baseline::Entry{*status, reason}).second) {
    throw InputError(baseline.file, number, fmt::format("`{}` is listed twice; remove one", name));
  }
}

}  // namespace

std::optional<ListedStatus> find_listed_status(std::string_view name) {
  const auto* const found = std::ranges::find(listed_statuses, name, [](const auto& entry) { return entry.first; });
  return found == listed_statuses.end() ? std::nullopt : std::optional(found->second);
}

std::string read_list(const std::filesystem::path& file) { return base::read_text(file, max_list_bytes); }

std::vector<std::string> list_lines(std::string_view text) {
  const std::string clean = base::clean_text(text);
  std::vector<std::string> lines;
  for (std::size_t start = 0, end = 0; start < clean.size(); start = end + 1) {
    end = std::min(clean.find('\n', start), clean.size());
    lines.push_back(trimmed(std::string_view(clean).substr(start, end - start)));
  }
  return lines;
}

Baseline parse_baseline(std::string_view text, const std::string& file) {
  constexpr std::size_t max_reason_bytes = 1000;  // each entry has a copy
  Baseline baseline{.file = file};
  std::string reason;
  bool in_comment = false;
  int number = 0;
  for (const std::string& line : list_lines(text)) {
    ++number;
    const bool is_comment = line.starts_with('#') && !line.starts_with(driver_prefix);
    if (line.empty() || (is_comment && !in_comment)) reason.clear();
    in_comment = is_comment;
    if (is_comment) {
      if (reason.size() < max_reason_bytes)
        reason = trimmed(fmt::format("{} {}", reason, trimmed(line.substr(1, max_reason_bytes))));
    } else if (line.starts_with(driver_prefix)) {
      baseline.driver = trimmed(line.substr(driver_prefix.size()));
    } else if (!line.empty()) {
      add_entry(baseline, line, number, reason);
    }
  }
  return baseline;
}

std::string listed_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c == ',' || c < ' '; }, '_');
  if (name.starts_with('#') || name.starts_with(' ')) name.front() = '_';
  return name;
}

const Baseline::Entry* Baseline::find(const std::string& name) const {
  const auto found = entries.find(listed_name(name));
  return found == entries.end() ? nullptr : &found->second;
}

std::string Baseline::text() const {
  std::map<std::string, std::string> by_reason;
  for (const auto& [name, entry] : entries) {
    const auto* const status =
        std::ranges::find(listed_statuses, entry.status, [](const auto& row) { return row.second; });
    by_reason[entry.reason] += fmt::format("{},{}\n", name, status->first);
  }
  std::string out = driver.empty() ? "" : fmt::format("{} {}\n", driver_prefix, driver);
  for (const auto& [reason, lines] : by_reason) out += (reason.empty() ? "" : fmt::format("\n# {}\n", reason)) + lines;
  return out;
}

std::optional<Expectation> expectation_of(Status status, ListedStatus listed) {
  bool expected = false;
  switch (status) {
    case Status::pass:
    case Status::skip:
      if (listed == expected_fail || listed == no_expectation) return std::nullopt;
      return Expectation::unexpected_pass;
    case Status::fail:
    case Status::inconclusive:
      expected = listed == fail || listed == expected_fail;
      break;
    case Status::crash:
      expected = listed == crash || listed == expected_fail;
      break;
    case Status::timeout:
      expected = listed == timeout;
      break;
  }
  return expected ? std::optional(Expectation::expected) : std::nullopt;
}

}  // namespace glparity::run
