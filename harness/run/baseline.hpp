#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/result.hpp"

namespace glparity::run {

/// The statuses of deqp-runner, as far as they mean different things in a baseline.
enum class ListedStatus : std::uint8_t { fail, crash, timeout, expected_fail, missing, no_expectation };

std::optional<ListedStatus> find_listed_status(std::string_view name);

/// The results that are known to go wrong on one driver, in deqp-runner's format: lines of `case@backend,Status`.
struct Baseline {
  struct Entry {
    ListedStatus status = ListedStatus::fail;
    std::string reason;  ///< the comment above the entry, or above its group of lines
  };

  std::string file;
  std::string driver;  ///< from a line "# driver: REGEX", which says what device and driver it is for
  std::map<std::string, Entry> entries;

  [[nodiscard]] const Entry* find(const std::string& name) const;
  [[nodiscard]] std::string text() const;
};

/// Throws InputError, which names `file` and the line.
Baseline parse_baseline(std::string_view text, const std::string& file);

/// What a baseline's entry makes of a result, by deqp-runner's table.
std::optional<model::Expectation> expectation_of(model::Status status, ListedStatus listed);

/// The text of a baseline, or of a list of skips or flakes. Throws InputError.
std::string read_list(const std::filesystem::path& file);
/// Its lines, without white space at their ends.
std::vector<std::string> list_lines(std::string_view text);

/// A result's name in a baseline: with `_` for what would start a comment, be trimmed, or end its column.
std::string listed_name(std::string name);

}  // namespace glparity::run
