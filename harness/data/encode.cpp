#include "harness/data/encode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/base/suggest.hpp"
#include "harness/data/types.hpp"
#include "harness/data/values.hpp"
#include "references/host_algorithms.hpp"

namespace glparity::data {

using model::KnownValue;
using model::Value;
using numeric::Number;
using numeric::Scalar;
using shader::Member;
using shader::Type;

namespace {

bool holds(Scalar type, Integer value) {
  if (type == Scalar::boolean) return value == 0 || value == 1;
  const Integer span = Integer{1} << (8 * size_of(type));
  const Integer lowest = numeric::is_signed_integer(type) ? -span / 2 : 0;
  return value >= lowest && value < lowest + span;
}

long double real_of(const Value& value) {
  if (const auto* const decimal = std::get_if<model::Decimal>(&value.data)) return decimal->value;
  if (const auto* const number = std::get_if<Number>(&value.data)) return references::real_value(*number);
  return static_cast<long double>(std::get<std::int64_t>(value.data));
}

}  // namespace

KnownValue Encoder::scalar(const Value& value, Scalar type) const {
  if (std::holds_alternative<std::string>(value.data)) return scalar(scope_.evaluate(value), type);
  const auto refuse = [&](std::string_view why) {
    scope_.fail(value.line, fmt::format("`{}` needs a value of type {} here, but {} {}", place_,
                                        numeric::glsl_name(type), describe(value), why));
  };
  const bool is_flag = std::holds_alternative<bool>(value.data);
  if (is_composite(value) || (is_flag && type != Scalar::boolean)) refuse("is not a number");
  if (const auto* const number = std::get_if<Number>(&value.data)) {
    if (number->type == type) return {*number};
    // GL sets a bool from any number.
    if (type == Scalar::boolean) return {Number::of(number->to_double() != 0)};
  }
  if (!numeric::is_float(type)) {
    const auto whole = whole_number(value);
    if (!whole) refuse("is not a whole number of 64 bits");
    if (!holds(type, *whole)) refuse("is outside its range; `bits` takes raw words");
    const auto bits = static_cast<std::uint64_t>(*whole);
    return {Number::load(type, &bits)};
  }
  const long double real = real_of(value);
  const Number number =
      type == Scalar::f32 ? Number::of(static_cast<float>(real)) : Number::from_double(type, static_cast<double>(real));
  if (std::isinf(number.to_double()) && !std::isinf(real)) refuse("is too large; write `inf` for an infinity");
  KnownValue known{number};
  if (type == Scalar::f32 && std::isfinite(real) && real != number.to_double()) {
    const float other = std::nextafter(number.as<float>(), real < number.to_double() ? -INFINITY : INFINITY);
    if (std::isfinite(other)) known.other_neighbour = other;
  }
  const auto* const decimal = std::get_if<model::Decimal>(&value.data);
  if (decimal != nullptr && decimal->slack != 0)
    known.slack = decimal->slack + std::fabs(decimal->value - number.to_double());
  return known;
}

void store_value(const KnownValue& value, std::uint64_t offset, std::vector<std::byte>& bytes,
                 std::vector<runtime::Rounding>& roundings) {
  value.number.store(&bytes[offset]);
  if (value.other_neighbour) roundings.push_back({static_cast<std::uint32_t>(offset), *value.other_neighbour});
}

std::vector<KnownValue> Encoder::elements(const Value& value, const Type& type) const {
  std::vector<KnownValue> out;
  append(value, type, true, 0, out);
  return out;
}

std::vector<KnownValue> Encoder::exactly(const Value& value, const Type& type) const {
  std::vector<KnownValue> out;
  append(value, type, false, 0, out);
  return out;
}

void Encoder::append(const Value& value, const Type& type, bool any_length, std::size_t depth,
                     std::vector<KnownValue>& out) const {
  if (std::holds_alternative<std::string>(value.data)) {
    return append(scope_.evaluate(value), type, any_length, depth, out);
  }
  if (!is_composite(value)) return append_flat({Value::List{value}, value.line}, type, any_length, out);
  const auto* const list = std::get_if<Value::List>(&value.data);
  if (list == nullptr) return append_members(value, type, depth, out);

  const auto is_nested = [this](const Value& item) {
    return is_composite(item) ||
           (std::holds_alternative<std::string>(item.data) && is_composite(scope_.evaluate(item)));
  };
  if (std::ranges::none_of(*list, is_nested) || type.kind == Type::Kind::scalar) {
    return append_flat(value, type, any_length, out);
  }
  // Any value but an array is its own single element, and may stand in a list of one.
  const bool is_array = type.kind == Type::Kind::array;
  if (!is_array && depth == 0 && list->size() == 1) return append(list->front(), type, any_length, 1, out);

  const bool is_structure = type.kind == Type::Kind::structure;
  const std::uint64_t wanted = is_structure ? type.members.size() : type.count;
  if (list->size() != wanted && !(is_array && (any_length || type.is_unsized()))) {
    scope_.fail(value.line, fmt::format("`{}` needs a {} here, which has {} parts, but the list has {}", place_,
                                        type.name, wanted, list->size()));
  }
  for (std::size_t i = 0; i < list->size(); ++i) {
    append((*list)[i], type.members[is_structure ? i : 0].type, false, depth + 1, out);
  }
}

void Encoder::append_flat(const Value& list, const Type& type, bool any_length, std::vector<KnownValue>& out) const {
  const auto& items = std::get<Value::List>(list.data);
  const Elements shape(type);
  const bool open = type.is_unsized() || (any_length && type.kind == Type::Kind::array);
  if (open && (items.size() < shape.head || (items.size() - shape.head) % shape.width != 0)) {
    scope_.fail(list.line, fmt::format("`{}` needs {}{} numbers for each {}, but has {} in all; leave out any padding",
                                       place_, shape.head == 0 ? "" : fmt::format("{} numbers and then ", shape.head),
                                       shape.width, shape.element->name, items.size()));
  }
  if (!open && items.size() != scalar_count(type)) {
    scope_.fail(list.line, fmt::format("`{}` needs a {} here, which takes {} number{}, but has {}", place_, type.name,
                                       scalar_count(type), scalar_count(type) == 1 ? "" : "s", items.size()));
  }
  std::size_t next = 0;
  const auto encode = [&](const Type& part, std::uint64_t) { out.push_back(scalar(items[next++], part.scalar)); };
  if (shape.head != 0) shader::for_each_scalar(type, 0, 0, encode);
  while (next < items.size()) shader::for_each_scalar(*shape.element, 0, 0, encode);
}

void Encoder::append_members(const Value& table, const Type& type, std::size_t depth,
                             std::vector<KnownValue>& out) const {
  if (type.kind != Type::Kind::structure) {
    scope_.fail(table.line, fmt::format("`{}` needs a {} here, not a table; write a list", place_, type.name));
  }
  const auto& fields = std::get<Value::Table>(table.data);
  for (const model::Field& field : fields) {
    if (std::ranges::find(type.members, field.name, &Member::name) != type.members.end()) continue;
    std::vector<std::string> names(type.members.size());
    std::ranges::transform(type.members, names.begin(), &Member::name);
    scope_.fail(field.value.line,
                fmt::format("{} has no member `{}`; {}", type.name, field.name, base::suggest(field.name, names)));
  }
  for (const Member& member : type.members) {
    const Value* const value = find_field(fields, member.name);
    if (value == nullptr) {
      scope_.fail(table.line,
                  fmt::format("`{}` needs a value for the member `{}` of {} too", place_, member.name, type.name));
    }
    append(*value, member.type, false, depth + 1, out);
  }
}

}  // namespace glparity::data
