#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/read/load.hpp"
#include "harness/report/report.hpp"

namespace glparity::run {

struct Selection {
  std::vector<std::string> filters;  ///< regular expressions, of which a name must match one
  std::vector<std::string> labels;   ///< a case must have all of them
  std::optional<report::Shard> shard;
};

/// "K/N". Throws InputError.
report::Shard parse_shard(std::string_view text);

/// A case's shard depends on its name alone, so it stays there whatever else is added or selected.
bool is_in_shard(std::string_view name, report::Shard shard);

/// Throws InputError if the filters and labels leave no case. A shard of them may be empty.
std::vector<read::CaseRef> select_cases(std::vector<read::CaseRef> cases, const Selection& selection);

}  // namespace glparity::run
