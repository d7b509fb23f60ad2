#include "harness/plan/input_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/base/suggest.hpp"
#include "harness/data/encode.hpp"
#include "harness/data/random.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/numeric/float_format.hpp"

namespace glparity::plan {

using data::Scope;
using model::FunctionInput;
using shader::Type;

namespace {

/// What a member leaves out it takes from its structure. Bounds mean nothing to a bool or to a direction.
FunctionInput input_for(const shader::Member& member, const FunctionInput& whole) {
  const auto given = std::ranges::find(whole.members, member.name, &FunctionInput::name);
  FunctionInput input =
      given != whole.members.end() ? *given : FunctionInput{.everywhere = whole.everywhere, .line = whole.line};
  input.name = whole.name + "." + member.name;
  input.type = member.type.name;
  const bool is_bool = member.type.kind != Type::Kind::structure && member.type.scalar == numeric::Scalar::boolean;
  if (!input.min && !input.values && !input.unit && !is_bool) {
    input.min = whole.min;
    input.max = whole.max;
  }
  return input;
}

void refuse_unknown_members(const FunctionInput& input, const Type& type, const Scope& scope) {
  std::vector<std::string> names(type.members.size());
  std::ranges::transform(type.members, names.begin(), &shader::Member::name);
  for (const FunctionInput& member : input.members) {
    if (std::ranges::count(names, member.name) > 0) continue;
    scope.fail(member.line,
               fmt::format("{} has no member `{}`; {}", type.name, member.name, base::suggest(member.name, names)));
  }
}

}  // namespace

void InputColumn::add(std::vector<InputColumn>& columns, const FunctionInput& input, const Type& type, Place place,
                      const Scope& scope) {
  if (input.unit && (type.kind != Type::Kind::vector || !numeric::is_float(type.scalar))) {
    scope.fail(input.line, fmt::format("`unit` is for a vector of floats, but `{}` is a {}", input.name, type.name));
  }
  const auto is_composite = [&scope](const std::optional<model::Value>& bound) {
    return bound && data::is_composite(scope.evaluate(*bound));
  };
  if (type.kind == Type::Kind::structure && !input.values && !is_composite(input.min) && !is_composite(input.max)) {
    refuse_unknown_members(input, type, scope);
    for (const shader::Member& member : type.members)
      add(columns, input_for(member, input), member.type, {place.input, place.stride, place.offset + member.offset},
          scope);
  } else if (input.members.empty()) {
    columns.push_back({input, type, place, scope});
  } else {
    scope.fail(input.line, type.kind == Type::Kind::structure
                               ? fmt::format("`{}` has both `members` and values for all of them; keep one", input.name)
                               : fmt::format("`members` is for a structure, but `{}` is a {}", input.name, type.name));
  }
}

InputColumn::InputColumn(const FunctionInput& input, const Type& type, Place place, const Scope& scope)
    : name_(input.name),
      line_(input.line),
      everywhere_(input.everywhere),
      place_(place),
      recipe_(fmt::format(";{} {} {} {} ", input.name, input.everywhere, input.unit, place.stride)) {
  shader::for_each_scalar(type, place.offset, 0, [this](const Type& scalar, std::uint64_t offset) {
    const bool is_high = scalar.precision == numeric::Precision::high;
    scalars_.push_back({offset, scalar.scalar, scalar.precision,
                        (is_high ? numeric::format_of(scalar.scalar) : numeric::binary16).min_normal()});
    recipe_ += fmt::format("{} {} {};", offset, scalar.name, static_cast<int>(scalar.precision));
  });
  if (input.values) {
    list_values(input, type, scope);
  } else {
    make_samplers(input, type, scope);
  }
}

void InputColumn::list_values(const FunctionInput& input, const Type& type, const Scope& scope) {
  listed_ = data::Encoder(scope, name_).elements(*input.values, shader::array_type(type, 0, shader::Layout::std430));
  if (listed_.empty()) scope.fail(line_, fmt::format("the input `{}` has no values; list one or more", name_));
  const std::size_t width = scalars_.size();
  for (std::size_t first = 0; input.unit && first < listed_.size(); first += width) {
    data::Direction vector{};
    for (std::size_t i = 0; i < width; ++i) vector.at(i) = listed_[first + i].number.to_double();
    const std::optional<data::Direction> direction = data::normalized(vector);
    if (!direction) scope.fail(line_, fmt::format("a value of `{}` has no direction, so it cannot be `unit`", name_));
    const data::Sampler format({type.scalar, type.precision});
    for (std::size_t i = 0; i < width; ++i) listed_[first + i] = {format.rounded(direction->at(i))};
  }
  for (const model::KnownValue& value : listed_)
    recipe_ += fmt::format("{} {};", value.number.hex(), value.other_neighbour.value_or(NAN));
}

void InputColumn::make_samplers(const FunctionInput& input, const Type& type, const Scope& scope) {
  const data::Encoder encoder(scope, name_);
  const auto bound = [&](const model::Value& written, std::size_t component) {
    const model::Value value = scope.evaluate(written);
    return (data::is_composite(value) ? encoder.exactly(value, type)[component]
                                      : encoder.scalar(value, scalars_[component].type))
        .number;
  };
  for (std::size_t component = 0; component < scalars_.size(); ++component) {
    data::SampleDomain domain{scalars_[component].type, scalars_[component].precision, std::nullopt, input.everywhere};
    if (input.min && input.max) domain.bounds = {bound(*input.min, component), bound(*input.max, component)};
    if (domain.bounds) {
      recipe_ += domain.bounds->first.hex() + domain.bounds->second.hex();
      bounds_.emplace_back(domain.bounds->first.to_double(), domain.bounds->second.to_double());
    }
    if (samplers_.emplace_back(domain).is_empty()) {
      scope.fail(line_, fmt::format("no {} lies between the `min` and `max` of `{}`; widen them", input.type, name_));
    }
  }
  if (!input.unit) return;
  directions_.emplace(bounds_.empty() ? std::vector(scalars_.size(), std::pair(-1.0, 1.0)) : bounds_);
  if (directions_->is_empty()) {
    scope.fail(line_, fmt::format("too few unit vectors lie between the `min` and `max` of `{}`; widen them, or list "
                                  "`values`",
                                  name_));
  }
}

std::uint64_t InputColumn::specials() const {
  if (directions_) return directions_->specials().size();
  return samplers_.empty() ? listed() : samplers_.front().specials().size();
}

bool InputColumn::is_inside(std::size_t component, numeric::Number number) const {
  const double x = number.to_double();
  if (samplers_.empty() || directions_) return true;
  if (!bounds_.empty()) return x >= bounds_[component].first && x <= bounds_[component].second;
  return !numeric::is_float(number.type) || std::fabs(x) <= data::everyday_magnitude;
}

void InputColumn::write(std::uint64_t sample, std::uint64_t seed, const Pick& pick,
                        FunctionInputs::Arrays& arrays) const {
  FunctionInputs::Array& array = arrays.inputs[place_.input];
  const std::size_t width = scalars_.size();
  data::Direction direction{};
  if (directions_) {
    const std::optional<std::uint64_t> special = pick(0);
    direction = special ? directions_->specials()[*special % specials()]
                        : directions_->draw(sample, data::random_bits(seed, sample));
  }
  for (std::size_t component = 0; component < width; ++component) {
    model::KnownValue value;
    numeric::Number& number = value.number;
    if (samplers_.empty()) {
      value = listed_[(pick(0).value_or(data::random_bits(seed, sample)) % listed() * width) + component];
    } else if (directions_) {
      number = samplers_[component].rounded(direction.at(component));
    } else if (const std::optional<std::uint64_t> special = pick(component)) {
      const std::vector<numeric::Number>& specials = samplers_[component].specials();
      number = specials[*special % specials.size()];
    } else {
      number = samplers_[component].draw(sample, data::random_bits(seed, (sample * width) + component));
    }
    data::store_value(value, (sample * place_.stride) + scalars_[component].offset, array.bytes, array.roundings);
    const double x = number.to_double();
    if (x != 0 && std::fabs(x) < scalars_[component].least_normal) arrays.subnormal[sample] = true;
    if (!is_inside(component, number)) arrays.meant[sample] = false;
  }
}

}  // namespace glparity::plan
