#include "harness/plan/function_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/base/recent_cache.hpp"
#include "harness/data/random.hpp"
#include "harness/data/types.hpp"
#include "harness/plan/input_column.hpp"

namespace glparity::plan {

using data::Scope;
using model::FunctionCall;
using shader::Type;

namespace {

constexpr std::uint64_t default_samples = 65536;
/// So many of the largest type, dmat4, still fit in a buffer.
constexpr std::uint64_t max_samples = runtime::max_memory_bytes / 128;
/// Of one input.
constexpr std::uint64_t max_input_scalars = 1024;

/// If every input lists its values, the rows of those lists are the samples.
std::uint64_t listed_rows(const std::vector<InputColumn>& columns, const Scope& scope) {
  std::uint64_t rows = 1;
  for (const InputColumn& column : columns) rows = std::max(rows, column.listed());
  for (const InputColumn& column : columns) {
    if (column.listed() == 1 || column.listed() == rows) continue;
    scope.fail(column.line(), fmt::format("the input `{}` has {} values and another has {}; give each as many, or one",
                                          column.name(), column.listed(), rows));
  }
  return rows;
}

/// The first samples put each special value in all inputs at once, and the next cross them: as many for each input as
/// fit in a quarter of the samples.
struct Crossing {
  Crossing(const std::vector<InputColumn>& columns, std::uint64_t count) {
    const double room = std::pow(static_cast<double>(count) / 4, 1 / static_cast<double>(columns.size()));
    for (const InputColumn& column : columns) {
      together = std::max(together, std::min(column.specials(), count / 4));
      places.push_back(crossed);
      radices.push_back(std::clamp<std::uint64_t>(static_cast<std::uint64_t>(room), 1, column.specials()));
      crossed *= radices.back();
    }
  }

  [[nodiscard]] std::optional<std::uint64_t> special(std::uint64_t sample, std::size_t input,
                                                     std::size_t component) const {
    if (sample < together) return sample;
    if (sample >= together + crossed) return std::nullopt;
    // Each component meets every combination, at another time than its neighbours do.
    const std::uint64_t combination = (sample - together + (component * 7919)) % crossed;
    return combination / places[input] % radices[input];
  }

  std::uint64_t together = 0;
  std::uint64_t crossed = 1;
  std::vector<std::uint64_t> places;
  std::vector<std::uint64_t> radices;
};

bool are_all_listed(const std::vector<InputColumn>& columns) {
  return std::ranges::all_of(columns, [](const InputColumn& column) { return column.listed() != 0; });
}

FunctionInputs::Arrays fill_arrays(const std::vector<std::uint64_t>& strides, const std::vector<InputColumn>& columns,
                                   std::uint64_t count, std::uint64_t seed) {
  const auto is_bounded = std::mem_fn(&InputColumn::is_bounded);
  FunctionInputs::Arrays arrays{
      .meant = std::vector<bool>(count, columns.empty() || std::ranges::any_of(columns, is_bounded)),
      .subnormal = std::vector<bool>(count),
      .all_bounded =
          std::ranges::all_of(columns, is_bounded) && std::ranges::none_of(columns, &InputColumn::is_everywhere)};
  for (const std::uint64_t stride : strides) arrays.inputs.push_back({std::vector<std::byte>(count * stride)});
  const bool all_listed = are_all_listed(columns);
  const Crossing crossing(columns, count);
  for (std::size_t input = 0; input < columns.size(); ++input) {
    const std::uint64_t own_seed = data::random_bits(data::seed_from_name(columns[input].name()), seed);
    std::uint64_t sample = 0;
    const InputColumn::Pick pick = [&](std::size_t component) {
      return all_listed ? std::optional(sample) : crossing.special(sample, input, component);
    };
    for (; sample < count; ++sample) columns[input].write(sample, own_seed, pick, arrays);
  }
  return arrays;
}

}  // namespace

FunctionInputs::FunctionInputs(const FunctionCall& function, const std::vector<Type>& types, std::uint64_t seed,
                               const Scope& scope) {
  std::vector<InputColumn> columns;
  std::vector<std::uint64_t> strides;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const model::FunctionInput& input = function.inputs[i];
    if (data::scalar_count(types[i]) > max_input_scalars) {
      scope.fail(input.line, fmt::format("the input `{}` has over {} numbers, the limit; make it a buffer", input.name,
                                         max_input_scalars));
    }
    strides.push_back(shader::array_type(types[i], 0, shader::Layout::std430).stride);
    InputColumn::add(columns, input, types[i], {i, strides.back()}, scope);
  }
  if (are_all_listed(columns)) {
    count = listed_rows(columns, scope);
  } else {
    const std::uint64_t most = std::min(max_samples, runtime::max_memory_bytes / std::ranges::max(strides));
    count = function.count ? scope.natural(*function.count, "`count`", most) : default_samples;
  }

  // Each backend plans the same case in turn, and drawing the samples costs more than running them.
  static base::RecentCache<std::string, std::shared_ptr<const Arrays>> recent(1);
  std::string recipe = fmt::format("{} {}", count, seed);
  for (const InputColumn& column : columns) recipe += column.recipe();
  arrays =
      recent.get(recipe, [&] { return std::make_shared<const Arrays>(fill_arrays(strides, columns, count, seed)); });
}

}  // namespace glparity::plan
