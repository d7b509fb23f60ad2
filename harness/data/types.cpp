#include "harness/data/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "harness/base/suggest.hpp"
#include "harness/data/values.hpp"

namespace glparity::data {

using model::View;
using numeric::Number;
using numeric::Precision;
using numeric::Scalar;
using shader::Member;
using shader::Type;

namespace {

std::vector<Type> builtin_types(Precision precision) {
  using enum Scalar;
  std::vector<Type> types;
  for (const Scalar scalar : numeric::all_scalars) {
    for (std::uint64_t rows = 1; rows <= 4; ++rows) types.push_back(shader::vector_type(scalar, rows, precision));
  }
  for (const Scalar scalar : {f32, f64, f16}) {
    for (std::uint64_t i = 0; i < 9; ++i) {
      types.push_back(shader::matrix_type(scalar, 2 + (i / 3), 2 + (i % 3), shader::Layout::std430, false, precision));
    }
  }
  return types;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::vector<std::string> member_names(const Type& type) {
  if (type.kind == Type::Kind::array) return member_names(type.element());
  std::vector<std::string> names;
  if (type.kind == Type::Kind::structure) {
    for (const Member& member : type.members) names.push_back(member.name);
  } else if (type.kind == Type::Kind::vector) {
    for (std::uint64_t i = 0; i < type.count; ++i) names.emplace_back(1, "xyzw"[i]);
  }
  return names;
}

/// Narrows `type` to one of its `member_names`, and returns the offset that this adds.
std::uint64_t narrow(Type& type, std::size_t index) {
  if (type.kind == Type::Kind::array) {
    const std::uint64_t offset = narrow(type.members.front().type, index);
    type.scalar = type.element().scalar;
    type.precision = type.element().precision;
    type.name = type.element().name + (type.count == 0 ? "[]" : fmt::format("[{}]", type.count));
    return offset;
  }
  const bool is_vector = type.kind == Type::Kind::vector;
  Member member = type.members[is_vector ? 0 : index];
  if (is_vector) member.offset = index * type.stride;
  type = std::move(member.type);
  return member.offset;
}

void select_member(View& view, std::string_view name, const Scope& scope, int line) {
  const std::vector<std::string> names = member_names(view.type);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    scope.fail(line, fmt::format("`{}` is a {} and has no member `{}`; {}", view.name, view.type.name, name,
                                 base::suggest(name, names)));
  }
  view.offset += narrow(view.type, static_cast<std::size_t>(found - names.begin()));
  view.name += fmt::format(".{}", name);
}

void select_element(View& view, std::string_view digits, const Scope& scope, int line) {
  std::uint64_t index = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  const bool indexable = view.type.kind != Type::Kind::scalar && view.type.kind != Type::Kind::structure;
  if (error != std::errc{} || stop != digits.data() + digits.size() || !indexable || index >= view.type.count) {
    scope.fail(line, fmt::format("`{}` is a {} and has no element [{}]", view.name, view.type.name, digits));
  }
  view.offset += index * view.type.stride;
  view.type = Type(view.type.element());
  view.name += fmt::format("[{}]", index);
}

}  // namespace

std::optional<Type> parse_type(std::string_view text) {
  Precision precision = Precision::high;
  std::string name(trimmed(text));
  for (const auto& [qualifier, level] : {std::pair<std::string_view, Precision>{"lowp ", Precision::low},
                                         {"mediump ", Precision::medium},
                                         {"highp ", Precision::high}}) {
    if (!name.starts_with(qualifier)) continue;
    precision = level;
    name = std::string(trimmed(name.substr(qualifier.size())));
  }
  for (const std::string_view square : {"mat2x2", "mat3x3", "mat4x4"}) {
    if (name.ends_with(square)) name.resize(name.size() - 2);
  }
  const std::vector<Type> types = builtin_types(precision);
  const auto found = std::ranges::find(types, name, &Type::name);
  return found == types.end() ? std::nullopt : std::optional(*found);
}

Type parse_type(std::string_view text, const Scope& scope, int line) {
  if (auto type = parse_type(text)) return *type;
  std::vector<std::string> names;
  for (const Type& type : builtin_types(Precision::high)) names.push_back(type.name);
  scope.fail(line,
             fmt::format("`{}` is not a scalar, vector or matrix type of GLSL; {}", text, base::suggest(text, names)));
}

std::uint64_t scalar_count(const Type& type) {
  if (type.kind == Type::Kind::scalar) return 1;
  std::uint64_t count = 0;
  for (const Member& member : type.members) count += scalar_count(member.type);
  return type.kind == Type::Kind::structure ? count : count * type.count;
}

std::uint64_t bytes_for(const Type& type, std::uint64_t length) {
  if (!type.is_unsized()) return type.size;
  if (type.kind == Type::Kind::array) return length * type.stride;
  return type.members.back().offset + bytes_for(type.members.back().type, length);
}

Type with_length(Type type, std::uint64_t length) {
  if (!type.is_unsized()) return type;
  type.size = bytes_for(type, length);
  if (type.kind == Type::Kind::array) {
    type.count = length;
    if (const std::size_t at = type.name.find("[]"); at != std::string::npos) {
      type.name.insert(at + 1, std::to_string(length));
    }
  } else {
    type.members.back().type = with_length(std::move(type.members.back().type), length);
  }
  return type;
}

Elements::Elements(const Type& type) : element(&type), fixed_length(1) {
  const Type* array = &type;
  if (type.is_unsized()) {
    while (array->kind != Type::Kind::array) array = &array->members.back().type;
    fixed_length.reset();
    head = scalar_count(type);
  } else if (type.kind == Type::Kind::array) {
    fixed_length = type.count;
  }
  if (array->kind == Type::Kind::array) element = &array->element();
  width = scalar_count(*element);
}

View select(View view, std::string_view path, const Scope& scope, int line) {
  if (!path.empty()) view.image.reset();
  while (!path.empty()) {
    const std::size_t close = path.find(']');
    if (path.starts_with('[') && close != std::string_view::npos) {
      select_element(view, path.substr(1, close - 1), scope, line);
      path.remove_prefix(close + 1);
    } else {
      if (path.starts_with('.')) path.remove_prefix(1);
      const std::string_view name = path.substr(0, path.find_first_of(".[", 1));
      select_member(view, name, scope, line);
      path.remove_prefix(name.size());
    }
  }
  return view;
}

std::vector<Number> read_scalars(const View& view, std::span<const std::byte> bytes) {
  std::vector<Number> numbers;
  numbers.reserve(scalar_count(view.type));
  shader::for_each_scalar(view.type, view.offset, 0, [&](const Type& scalar, std::uint64_t offset) {
    numbers.push_back(Number::load(scalar.scalar, &bytes[offset]));
  });
  return numbers;
}

}  // namespace glparity::data
