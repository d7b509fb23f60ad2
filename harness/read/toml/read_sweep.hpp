#pragma once

#include <optional>
#include <string_view>

#include "harness/front/glsl/kernel_source.hpp"
#include "harness/model/sweep.hpp"
#include "harness/read/toml/table_reader.hpp"

namespace glparity::toml {

/// "-10:10", "0x1p-8:inf", "-pi:pi". Unset for anything else, and if the ends are the wrong way round.
std::optional<model::SweepRange> parse_sweep_range(std::string_view text);

/// "x=uint", "y=mediump", "z=float:0:10". Throws InputError.
model::SweepInput parse_sweep_input(const std::string& argument);

/// The `[sweep]` of a case file. `options` has its defines and folders, which with `params` fill "{NAME}" in texts.
model::Sweep read_sweep(const TableReader& table, glsl::KernelSource options, const model::Value::Table& params);

}  // namespace glparity::toml
