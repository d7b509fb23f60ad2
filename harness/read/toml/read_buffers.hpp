#pragma once

#include <vector>

#include "harness/model/case.hpp"
#include "harness/read/toml/table_reader.hpp"

namespace glparity::toml {

/// From a table that has exactly one of the forms.
model::Contents read_contents(const TableReader& table);

/// The `[buffer.*]` and `[image.*]` tables of a case.
std::vector<model::BufferSpec> read_buffers(const TableReader& document);

}  // namespace glparity::toml
