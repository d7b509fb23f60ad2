#pragma once

#include <string>
#include <vector>

#include "harness/cases/table_reader.hpp"
#include "harness/model/case.hpp"

namespace glparity {

/// The keys of a table of contents.
const std::vector<std::string>& contents_keys();
/// From a table that has exactly one of the forms.
Contents read_contents(const TableReader& table);

/// The `[buffer.*]` and `[image.*]` tables of a case.
std::vector<BufferSpec> read_buffers(const TableReader& document);

}  // namespace glparity
