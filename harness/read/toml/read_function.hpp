#pragma once

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/model/case.hpp"
#include "harness/read/toml/table_reader.hpp"

namespace glparity::toml {

using Defines = std::vector<std::pair<std::string, std::string>>;

/// Adds the parameters that are numbers or text.
Defines with_params(Defines defines, const model::Value::Table& params);
/// Pastes defines into text such as "{P} vec{N}", which the preprocessor could not. A vector of one is a scalar.
std::string expand(const TableReader& table, std::string_view key, const Defines& defines);

/// The `[function]` table of a case. `options` has the case's defines and include folders, and no units.
model::FunctionCall read_function(const TableReader& table, glsl::KernelSource options,
                                  const model::Value::Table& params);

}  // namespace glparity::toml
