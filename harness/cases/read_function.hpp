#pragma once

#include "harness/cases/table_reader.hpp"
#include "harness/model/case.hpp"

namespace glparity {

/// The `[function]` table of a case. `options` has the case's defines and include folders, and no units.
FunctionCall read_function(const TableReader& table, KernelSource options, const Value::Table& params);

}  // namespace glparity
