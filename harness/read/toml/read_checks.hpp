#pragma once

#include "harness/model/case.hpp"
#include "harness/read/toml/table_reader.hpp"

namespace glparity::toml {

/// From the keys `exact`, `ulp`, `abs` and `rel`.
model::Tolerance read_tolerance(const TableReader& table);
/// The key `ideal`.
bool read_ideal(const TableReader& table);

/// From a table's `equals`: a list, or a table of contents.
model::Contents read_known_values(const TableReader& table);

model::CheckSpec read_check(const TableReader& table);

/// A check with `holds`. `options` has the case's defines.
model::PropertySpec read_property(const TableReader& table, glsl::KernelSource options);

}  // namespace glparity::toml
