#include "harness/run/selection.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>

#include "harness/base/errors.hpp"
#include "harness/run/patterns.hpp"

namespace glparity::run {

using read::CaseRef;
using report::Shard;

Shard parse_shard(std::string_view text) {
  const auto parse = [](std::string_view digits) {
    std::uint32_t number = 0;
    return std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end() ? number : 0;
  };
  const std::size_t slash = text.find('/');
  const Shard shard{parse(text.substr(0, slash)), slash == std::string_view::npos ? 0 : parse(text.substr(slash + 1))};
  if (shard.index < 1 || shard.index > shard.count) {
    throw InputError(fmt::format("--shard {}: write K/N, with K from 1 to N", text));
  }
  return shard;
}

bool is_in_shard(std::string_view name, Shard shard) {
  return XXH64(name.data(), name.size(), 0) % shard.count == shard.index - 1;
}

std::vector<CaseRef> select_cases(std::vector<CaseRef> cases, const Selection& selection) {
  Patterns filters;
  for (const std::string& filter : selection.filters) filters.add(filter, "--filter");
  const std::size_t found = cases.size();
  if (found == 0) throw InputError("there is no case to run: a folder yields only its *.toml and *.shader_test files");
  std::erase_if(cases, [&](const CaseRef& ref) {
    const auto lacks = [&](const std::string& label) { return std::ranges::count(ref.labels, label) == 0; };
    return (!filters.empty() && !filters.matches(ref.name)) || std::ranges::any_of(selection.labels, lacks);
  });
  if (cases.empty()) {
    throw InputError(fmt::format("no case of {} matches --filter and --label; --list shows their names", found));
  }
  if (selection.shard)
    std::erase_if(cases, [&](const CaseRef& ref) { return !is_in_shard(ref.name, *selection.shard); });
  return cases;
}

}  // namespace glparity::run
