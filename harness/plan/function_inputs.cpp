#include "harness/plan/function_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/base/recent_cache.hpp"
#include "harness/data/encode.hpp"
#include "harness/data/random.hpp"
#include "harness/data/samples.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"

namespace glparity::plan {

using data::Scope;
using model::FunctionCall;
using shader::Type;

namespace {

constexpr std::uint64_t default_samples = 65536;
/// So many of the largest type, dmat4, still fit in a buffer.
constexpr std::uint64_t max_samples = runtime::max_memory_bytes / 128;

/// One input: listed values, or a sampler for each component.
class Column {
 public:
  Column(const model::FunctionInput& input, const Type& type, const Scope& scope)
      : array_(shader::array_type(type, 0, shader::Layout::std430)) {
    shader::for_each_scalar(type, 0, 0, [this](const Type&, std::uint64_t offset) { offsets_.push_back(offset); });
    const data::Encoder encoder(scope, input.name);
    recipe_ = fmt::format(";{} {} {} ", input.name, input.type, input.everywhere);
    if (input.values) {
      listed_ = encoder.elements(*input.values, array_);
      for (const model::KnownValue& value : listed_) recipe_ += value.number.decimal() + value.number.hex();
      if (listed_.empty())
        scope.fail(input.line, fmt::format("the input `{}` has no values; list one or more", input.name));
      return;
    }
    const auto bound = [&](const model::Value& written, std::size_t component) {
      const model::Value value = scope.evaluate(written);
      return (data::is_composite(value) ? encoder.exactly(value, type)[component] : encoder.scalar(value, type.scalar))
          .number;
    };
    for (std::size_t component = 0; component < offsets_.size(); ++component) {
      data::SampleDomain domain{type.scalar, type.precision, std::nullopt, input.everywhere};
      if (input.min && input.max) domain.bounds = {bound(*input.min, component), bound(*input.max, component)};
      if (domain.bounds) recipe_ += domain.bounds->first.hex() + domain.bounds->second.hex();
      if (samplers_.emplace_back(domain).is_empty()) {
        scope.fail(input.line,
                   fmt::format("no {} lies between the `min` and `max` of `{}`; widen them", input.type, input.name));
      }
    }
  }

  [[nodiscard]] std::uint64_t listed() const { return listed_.size() / offsets_.size(); }
  [[nodiscard]] std::uint64_t specials() const {
    return samplers_.empty() ? listed() : samplers_.front().specials().size();
  }
  /// Equal for columns that give equal values.
  [[nodiscard]] const std::string& recipe() const { return recipe_; }
  [[nodiscard]] std::uint64_t stride() const { return array_.stride; }

  /// `pick` gives for each component the position of a special value, or nothing for a random one.
  template <class Pick>
  void write(std::uint64_t sample, std::uint64_t seed, const Pick& pick, std::vector<std::byte>& bytes) const {
    const std::size_t width = offsets_.size();
    for (std::size_t component = 0; component < width; ++component) {
      numeric::Number number;
      if (samplers_.empty()) {
        number = listed_[(pick(0).value_or(data::random_bits(seed, sample)) % listed() * width) + component].number;
      } else if (const std::optional<std::uint64_t> special = pick(component)) {
        const std::vector<numeric::Number>& specials = samplers_[component].specials();
        number = specials[*special % specials.size()];
      } else {
        number = samplers_[component].draw(sample, data::random_bits(seed, (sample * width) + component));
      }
      number.store(&bytes[(sample * array_.stride) + offsets_[component]]);
    }
  }

 private:
  Type array_;
  std::string recipe_;
  std::vector<std::uint64_t> offsets_;
  std::vector<model::KnownValue> listed_;
  std::vector<data::Sampler> samplers_;
};

/// If every input lists its values, the rows of those lists are the samples.
std::uint64_t listed_rows(const FunctionCall& function, const std::vector<Column>& columns, const Scope& scope) {
  std::uint64_t rows = 1;
  for (const Column& column : columns) rows = std::max(rows, column.listed());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].listed() == 1 || columns[i].listed() == rows) continue;
    scope.fail(function.inputs[i].line,
               fmt::format("the input `{}` has {} values and another has {}; give each as many, or one",
                           function.inputs[i].name, columns[i].listed(), rows));
  }
  return rows;
}

/// The first samples put each special value in all inputs at once, and the next cross them: as many for each input as
/// fit in a quarter of the samples.
struct Crossing {
  Crossing(const std::vector<Column>& columns, std::uint64_t count) {
    const double room = std::pow(static_cast<double>(count) / 4, 1 / static_cast<double>(columns.size()));
    for (const Column& column : columns) {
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

bool are_all_listed(const std::vector<Column>& columns) {
  return std::ranges::all_of(columns, [](const Column& column) { return column.listed() != 0; });
}

FunctionInputs::Arrays fill_arrays(const FunctionCall& function, const std::vector<Column>& columns,
                                   std::uint64_t count, std::uint64_t seed) {
  FunctionInputs::Arrays arrays;
  const bool all_listed = are_all_listed(columns);
  const Crossing crossing(columns, count);
  for (std::size_t input = 0; input < columns.size(); ++input) {
    std::vector<std::byte>& bytes = arrays.emplace_back(count * columns[input].stride());
    const std::uint64_t own_seed = data::random_bits(data::seed_from_name(function.inputs[input].name), seed);
    for (std::uint64_t sample = 0; sample < count; ++sample) {
      const auto pick = [&](std::size_t component) {
        return all_listed ? std::optional(sample) : crossing.special(sample, input, component);
      };
      columns[input].write(sample, own_seed, pick, bytes);
    }
  }
  return arrays;
}

}  // namespace

FunctionInputs::FunctionInputs(const FunctionCall& function, const std::vector<Type>& types, std::uint64_t seed,
                               const Scope& scope) {
  std::vector<Column> columns;
  columns.reserve(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) columns.emplace_back(function.inputs[i], types[i], scope);
  if (are_all_listed(columns)) {
    count = listed_rows(function, columns, scope);
  } else {
    count = function.count ? scope.natural(*function.count, "`count`", max_samples) : default_samples;
  }

  // Each backend plans the same case in turn, and drawing the samples costs more than running them.
  static base::RecentCache<std::string, std::shared_ptr<const Arrays>> recent(1);
  std::string recipe = fmt::format("{} {}", count, seed);
  for (const Column& column : columns) recipe += column.recipe();
  arrays =
      recent.get(recipe, [&] { return std::make_shared<const Arrays>(fill_arrays(function, columns, count, seed)); });
}

}  // namespace glparity::plan
