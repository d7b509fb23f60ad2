#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/cases/load.hpp"
#include "harness/report/report.hpp"

namespace glparity {

struct Selection {
  std::vector<std::string> filters;  ///< regular expressions, of which a name must match one
  std::vector<std::string> labels;   ///< a case must have all of them
  std::optional<Shard> shard;
};

/// "K/N". Throws InputError.
Shard parse_shard(std::string_view text);

/// A case's shard depends on its name alone, so it stays there whatever else is added or selected.
bool is_in_shard(std::string_view name, Shard shard);

/// Throws InputError if the filters and labels leave no case. A shard of them may be empty.
std::vector<CaseRef> select_cases(std::vector<CaseRef> cases, const Selection& selection);

}  // namespace glparity
