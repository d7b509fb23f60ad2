#pragma once

#include <string>

#include "harness/model/case.hpp"
#include "harness/model/overrides.hpp"
#include "harness/read/toml/table_reader.hpp"

namespace glparity::toml {

void set_define(glsl::KernelSource& source, const std::string& name, const std::string& text);
/// Adds a table's `defines`. Those of the command line come last, and so win.
void add_defines(glsl::KernelSource& source, const TableReader& table, const model::Overrides& overrides);

/// Adds the `[[dispatch]]` and `[[draw]]` tables of a case to its script, in the order of the file. `options` are those
/// of every kernel.
void read_steps(const TableReader& document, const glsl::KernelSource& options, const model::Overrides& overrides,
                const model::Value::Table& params, model::Script& script);

}  // namespace glparity::toml
