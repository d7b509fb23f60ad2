#pragma once

#include "harness/cases/table_reader.hpp"
#include "harness/model/case.hpp"

namespace glparity {

/// From the keys `exact`, `ulp`, `abs` and `rel`.
Tolerance read_tolerance(const TableReader& table);

/// From a table's `equals`: a list, or a table of contents.
Contents read_known_values(const TableReader& table);

CheckSpec read_check(const TableReader& table);

}  // namespace glparity
