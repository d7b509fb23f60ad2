#include "harness/run/patterns.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/base/errors.hpp"
#include "harness/run/baseline.hpp"

namespace glparity::run {

void Patterns::add(const std::string& pattern, std::string_view file, int line) {
  auto compiled = std::make_shared<const RE2>(pattern, RE2::Quiet);
  if (!compiled->ok()) {
    throw InputError(file, line, fmt::format("`{}` is not a regular expression: {}", pattern, compiled->error()));
  }
  patterns_.push_back(std::move(compiled));
}

void Patterns::add_file(const std::filesystem::path& file, std::vector<std::filesystem::path> includers) {
  const std::vector<std::string> lines = list_lines(read_list(file));
  const std::filesystem::path identity = std::filesystem::canonical(file);
  if (std::ranges::count(includers, identity) > 0) throw InputError(file.string(), 0, "this list includes itself");
  if (std::ranges::count(files_, identity) > 0) return;
  files_.push_back(identity);
  includers.push_back(identity);

  int number = 0;
  for (const std::string& line : lines) {
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    if (const std::size_t comma = line.rfind(',');
        comma != std::string::npos && find_listed_status(line.substr(comma + 1))) {
      throw InputError(file.string(), number,
                       "this is a line of a baseline; here each line is a regular expression, so remove the status");
    }
    if (line.ends_with(".txt")) {
      add_file(file.parent_path() / line, includers);
    } else {
      add(line, file.string(), number);
    }
  }
}

bool Patterns::matches(const std::string& text) const {
  return std::ranges::any_of(patterns_, [&](const auto& pattern) { return RE2::PartialMatch(text, *pattern); });
}

}  // namespace glparity::run
