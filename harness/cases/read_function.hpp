#pragma once

#include "harness/cases/table_reader.hpp"
#include "harness/model/case.hpp"

namespace glparity {

using Defines = std::vector<std::pair<std::string, std::string>>;

/// Adds the parameters that are numbers or text.
Defines with_params(Defines defines, const Value::Table& params);
/// Pastes defines into text such as "{P} vec{N}", which the preprocessor could not. A vector of one is a scalar.
std::string expand(const TableReader& table, std::string_view key, const Defines& defines);

/// The `[function]` table of a case. `options` has the case's defines and include folders, and no units.
FunctionCall read_function(const TableReader& table, KernelSource options, const Value::Table& params);

}  // namespace glparity
