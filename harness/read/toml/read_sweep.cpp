#include "harness/read/toml/read_sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "harness/base/errors.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/read/toml/read_checks.hpp"
#include "harness/read/toml/read_function.hpp"

namespace glparity::toml {

using model::Sweep;
using model::SweepRange;
using model::Value;

namespace {

std::optional<double> parse_end(std::string_view view) {
  if (view == "pi" || view == "-pi") return view == "pi" ? std::numbers::pi : -std::numbers::pi;
  const std::string text(view);
  char* stop = nullptr;
  const double value = std::strtod(text.c_str(), &stop);
  return !text.empty() && *stop == '\0' ? std::optional(value) : std::nullopt;
}

std::optional<SweepRange> read_range(const TableReader& table, const Defines& defines) {
  const Value* const value = table.find("range");
  if (value == nullptr) return std::nullopt;
  const std::optional<SweepRange> range =
      data::is_composite(*value) ? std::nullopt : parse_sweep_range(expand(table, "range", defines));
  if (!range) table.fail(value->line, R"(`range` takes both ends as one text, the lower first: "-10:10")");
  return range;
}

/// A whole number, or the name of a parameter that holds one.
std::uint64_t read_count(const TableReader& table, std::string_view key, const Value::Table& params,
                         std::uint64_t usual) {
  const Value* const value = table.find(key);
  if (value == nullptr) return usual;
  const Value* const parameter = data::is_composite(*value) ? nullptr : data::find_field(params, data::spell(*value));
  const Value& given = parameter != nullptr ? *parameter : *value;
  const std::optional<double> count = data::is_composite(given) ? std::nullopt : parse_end(data::spell(given));
  if (!count || !(*count >= 1 && *count < 0x1p32) || *count != std::trunc(*count)) {
    table.fail(value->line,
               fmt::format("`{}` is {}; give a whole number from 1 to 4294967295", key, data::describe(given)));
  }
  return static_cast<std::uint64_t>(*count);
}

}  // namespace

std::optional<SweepRange> parse_sweep_range(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::optional<double> low = parse_end(text.substr(0, colon));
  const std::optional<double> high = parse_end(text.substr(colon + 1));
  return low && high && *low <= *high ? std::optional(SweepRange{*low, *high}) : std::nullopt;
}

model::SweepInput parse_sweep_input(const std::string& argument) {
  const std::size_t equals = argument.find('=');
  const std::size_t colon = std::min(argument.find(':'), argument.size());
  model::SweepInput input{.name = argument.substr(0, equals)};
  if (equals < colon) input.type = argument.substr(equals + 1, colon - equals - 1);
  if (colon < argument.size()) input.range = parse_sweep_range(argument.substr(colon + 1));
  if (!data::is_identifier(input.name) || input.type.empty() || (colon < argument.size() && !input.range)) {
    throw InputError(
        fmt::format("{}: declare an input as NAME=TYPE or NAME=TYPE:LO:HI, such as x=uint, h=mediump or "
                    "y=float:0:10; put the expression itself in quotes",
                    argument));
  }
  return input;
}

Sweep read_sweep(const TableReader& table, glsl::KernelSource options, const Value::Table& params) {
  table.only(sweep_keys());
  const Defines defines = with_params(options.defines, params);
  Sweep sweep{.call = expand(table, "call", defines),
              .range = read_range(table, defines),
              .library = std::move(options),
              .against = expand(table, "against", defines),
              .tolerance = read_tolerance(table),
              .stride = read_count(table, "stride", params, Sweep{}.stride),
              .samples = read_count(table, "samples", params, Sweep{}.samples),
              .file = table.file(),
              .line = table.required("call").line};
  for (const Value& name : table.list("include")) {
    sweep.library.units.push_back(glsl::read_source(table.existing_file(name, "include")));
  }
  const TableReader inputs = table.table("inputs");
  for (const model::Field& field : inputs.fields()) {
    const TableReader input(field.value, fmt::format("the input `{}`", field.name), table.file());
    input.only(sweep_input_keys());
    if (!data::is_identifier(field.name)) {
      input.fail(input.line(), fmt::format("`{}` is not a name that GLSL takes; rename the input", field.name));
    }
    sweep.inputs.push_back({field.name, expand(input, "type", defines), read_range(input, defines)});
  }
  return sweep;
}

}  // namespace glparity::toml
