#include "harness/plan/corners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "harness/data/encode.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "harness/runtime/resources.hpp"

namespace glparity::plan {

using model::KnownValue;
using model::Value;
using shader::Resource;
using shader::Type;

namespace {

using Corners = std::array<std::vector<KnownValue>, 4>;

/// The first component goes along x, the second along y, and the others along the diagonal.
Corners between(const std::vector<KnownValue>& from, const std::vector<KnownValue>& to) {
  Corners corners{from, from, from, to};
  corners[1][0] = to[0];
  if (from.size() > 1) corners[2][1] = to[1];
  for (std::size_t i = 2; i < from.size(); ++i) {
    const double middle = (from[i].number.to_double() + to[i].number.to_double()) / 2;
    corners[1][i] = corners[2][i] = {numeric::Number::from_double(from[i].number.type, middle)};
  }
  return corners;
}

Corners read_corners(const Resource& input, const Type& type, const Value& value, const data::Scope& scope) {
  const data::Encoder encoder(scope, input.name);
  const auto* const table = std::get_if<Value::Table>(&value.data);
  if (table == nullptr) {
    const std::vector<KnownValue> all = encoder.exactly(value, type);
    return {all, all, all, all};
  }
  const Value* const from = data::find_field(*table, "from");
  const Value* const to = data::find_field(*table, "to");
  if (from != nullptr && to != nullptr && table->size() == 2)
    return between(encoder.exactly(*from, type), encoder.exactly(*to, type));
  const Value* const given = data::find_field(*table, "corners");
  const auto* const list = given != nullptr && table->size() == 1 ? std::get_if<Value::List>(&given->data) : nullptr;
  if (list == nullptr || list->size() != 4) {
    scope.fail(value.line, fmt::format("`{}` takes one value, a table with `from` and `to`, or one with four `corners`",
                                       input.name));
  }
  Corners corners;
  std::ranges::transform(*list, corners.begin(), [&](const Value& corner) { return encoder.exactly(corner, type); });
  return corners;
}

bool mentions(const Resource& input, std::initializer_list<std::string_view> parts) {
  std::string name = input.name;
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

/// As many numbers as the input has, from `pattern` again and again.
Value shaped(const Resource& input, const std::array<double, 4>& pattern) {
  Value::List list;
  for (std::uint64_t i = 0; i < data::scalar_count(runtime::payload_type(input).element()); ++i)
    list.push_back({model::Decimal{pattern.at(i % 4)}});
  return list.size() == 1 ? list.front() : Value{std::move(list)};
}

}  // namespace

Value ramp(const Resource& input, const std::array<double, 4>& from, const std::array<double, 4>& to) {
  return {Value::Table{{"from", shaped(input, from)}, {"to", shaped(input, to)}}};
}

runtime::Memory corner_values(const Resource& input, const Value& value, const data::Scope& scope) {
  const Type& array = runtime::payload_type(input);
  const Corners corners = read_corners(input, array.element(), value, scope);
  std::vector<std::byte> bytes(4 * array.stride);
  std::vector<runtime::Rounding> roundings;
  for (std::size_t corner = 0; corner < 4; ++corner) {
    auto next = corners[corner].begin();
    shader::for_each_scalar(array.element(), corner * array.stride, 0, [&](const Type&, std::uint64_t offset) {
      data::store_value(*next++, offset, bytes, roundings);
    });
  }
  return runtime::Memory(std::move(bytes), std::move(roundings));
}

Value guess_varying(const Resource& input, std::size_t number) {
  const Type& type = runtime::payload_type(input).element();
  if (!numeric::is_float(type.scalar)) return shaped(input, {0, 0, 0, 0});
  if (input.port.value().qualifiers.find("flat") != std::string::npos) return shaped(input, {0.25, 0.5, 0.75, 1});
  if ((type.kind == Type::Kind::vector && type.count == 2) || mentions(input, {"uv", "tex", "coord"}))
    return ramp(input, {0, 0, 0.25, 1}, {1, 1, 0.75, 1});
  // Another input must be neither equal nor parallel to it, or a difference or a cross product would be 0.
  const double shift = static_cast<double>(number % 16) / 64;
  return ramp(input, {0.125 + shift, 0.375 - shift, 0.5, 1}, {0.875, 0.625 + shift, 0.75 - shift, 1});
}

std::optional<Value> usual_attribute(const Resource& input) {
  if (input.name == "gl_Color") return shaped(input, {1, 1, 1, 1});
  if (input.name == "gl_Normal") return shaped(input, {0, 0, 1, 0});
  const Type& type = runtime::payload_type(input).element();
  if (type.kind != Type::Kind::vector || !numeric::is_float(type.scalar) || mentions(input, {"col", "normal"}))
    return std::nullopt;
  if (mentions(input, {"uv", "texc", "tex_c"})) return ramp(input, {0, 0, 0, 1}, {1, 1, 0, 1});
  if (mentions(input, {"pos", "vert"})) return ramp(input, {-1, -1, 0, 1}, {1, 1, 0, 1});
  return mentions(input, {"tex", "coord"}) ? std::optional(ramp(input, {0, 0, 0, 1}, {1, 1, 0, 1})) : std::nullopt;
}

}  // namespace glparity::plan
