#pragma once

#include <optional>
#include <string_view>

#include "harness/cases/table_reader.hpp"
#include "harness/model/sweep.hpp"

namespace glparity {

/// "-10:10", "0x1p-8:inf", "-pi:pi". Unset for anything else, and if the ends are the wrong way round.
std::optional<SweepRange> parse_sweep_range(std::string_view text);

/// "x=uint", "y=mediump", "z=float:0:10". Throws InputError.
SweepInput parse_sweep_input(const std::string& argument);

/// The `[sweep]` of a case file. `options` has its defines and folders, which with `params` fill "{NAME}" in texts.
Sweep read_sweep(const TableReader& table, KernelSource options, const Value::Table& params);

}  // namespace glparity
