#include "harness/shader/type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

namespace glparity::shader {

using numeric::Precision;
using numeric::Scalar;

namespace {

std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit * unit; }

std::uint64_t alignment_of(const Type& type, Layout layout) {
  const std::uint64_t least = layout == Layout::std140 ? 16 : 1;
  if (layout == Layout::scalar && type.kind != Type::Kind::array && type.kind != Type::Kind::structure)
    return numeric::size_of(type.scalar);
  switch (type.kind) {
    case Type::Kind::scalar:
      return type.size;
    case Type::Kind::vector:
      return numeric::size_of(type.scalar) * std::bit_ceil(type.count);
    case Type::Kind::matrix:
      return std::max(type.stride, type.element().stride);
    case Type::Kind::array:
    case Type::Kind::structure:
      break;
  }
  std::uint64_t alignment = least;
  for (const Member& member : type.members) alignment = std::max(alignment, alignment_of(member.type, layout));
  return alignment;
}

Type repeated(Type::Kind kind, Type element, std::uint64_t count, std::uint64_t stride, std::string name) {
  Type type{kind, element.scalar, element.precision, count, stride, count * stride, {}, std::move(name)};
  type.members.push_back({"", 0, std::move(element)});
  return type;
}

std::string_view prefix_of(Scalar scalar) {
  constexpr std::array<std::string_view, numeric::all_scalars.size()> prefixes{"b", "i",   "u",  "i64", "u64", "",
                                                                               "d", "f16", "i8", "u8",  "i16", "u16"};
  return prefixes.at(static_cast<std::size_t>(scalar));
}

std::optional<std::string> find_path(const Type& type, std::uint64_t offset) {
  if (type.kind == Type::Kind::scalar) return offset < type.size ? std::optional<std::string>("") : std::nullopt;
  if (type.kind == Type::Kind::structure) {
    for (const Member& member : type.members) {
      if (offset < member.offset) continue;
      if (const auto rest = find_path(member.type, offset - member.offset)) return "." + member.name + *rest;
    }
    return std::nullopt;
  }
  // The columns of a row-major matrix interleave, so each one has to be tried.
  const std::uint64_t last = offset / type.stride;
  for (std::uint64_t i = type.kind == Type::Kind::matrix ? 0 : last; i <= last; ++i) {
    if (type.count != 0 && i >= type.count) break;
    if (const auto rest = find_path(type.element(), offset - (i * type.stride))) {
      return type.kind == Type::Kind::vector ? fmt::format(".{}", "xyzw"[i]) : fmt::format("[{}]{}", i, *rest);
    }
  }
  return std::nullopt;
}

}  // namespace

const Type& Type::element() const { return members.front().type; }

// Not in the header, where the recursion through `Member` crashes Clang 22.
bool Type::operator==(const Type& other) const = default;

bool Type::is_unsized() const {
  if (kind == Kind::structure) return !members.empty() && members.back().type.is_unsized();
  return kind == Kind::array && count == 0;
}

Type scalar_type(Scalar scalar, Precision precision) {
  return {Type::Kind::scalar,
          scalar,
          precision,
          1,
          0,
          numeric::size_of(scalar),
          {},
          std::string(numeric::glsl_name(scalar))};
}

Type vector_type(Scalar scalar, std::uint64_t components, Precision precision) {
  if (components == 1) return scalar_type(scalar, precision);
  return repeated(Type::Kind::vector, scalar_type(scalar, precision), components, numeric::size_of(scalar),
                  fmt::format("{}vec{}", prefix_of(scalar), components));
}

Type matrix_type(Scalar scalar, std::uint64_t columns, std::uint64_t rows, Layout layout, bool row_major,
                 Precision precision) {
  const Type lines = array_type(vector_type(scalar, row_major ? columns : rows), row_major ? rows : columns, layout);
  Type column = vector_type(scalar, rows, precision);
  if (row_major) column.stride = lines.stride;
  Type matrix =
      repeated(Type::Kind::matrix, std::move(column), columns, row_major ? numeric::size_of(scalar) : lines.stride,
               columns == rows ? fmt::format("{}mat{}", prefix_of(scalar), rows)
                               : fmt::format("{}mat{}x{}", prefix_of(scalar), columns, rows));
  matrix.size = lines.size;
  return matrix;
}

Type array_type(Type element, std::uint64_t count, Layout layout) {
  const std::uint64_t alignment =
      std::max<std::uint64_t>(alignment_of(element, layout), layout == Layout::std140 ? 16 : 1);
  const std::uint64_t stride = round_up(element.size, alignment);
  std::string name = element.name;
  name.insert(std::min(name.find('['), name.size()), count == 0 ? "[]" : fmt::format("[{}]", count));
  Type array = repeated(Type::Kind::array, std::move(element), count, stride, std::move(name));
  if (layout == Layout::scalar && count > 0) array.size -= stride - array.element().size;
  return array;
}

Type structure_type(std::string name, std::vector<Member> members, Layout layout) {
  Type type{.kind = Type::Kind::structure, .members = std::move(members), .name = std::move(name)};
  for (Member& member : type.members) {
    member.offset = round_up(std::max(type.size, member.offset), alignment_of(member.type, layout));
    type.size = member.offset + member.type.size;
  }
  if (!type.is_unsized() && layout != Layout::scalar) type.size = round_up(type.size, alignment_of(type, layout));
  return type;
}

std::uint32_t smallest_scalar(const Type& type) {
  std::uint32_t smallest = type.kind == Type::Kind::scalar ? numeric::size_of(type.scalar) : 8;
  for (const Member& member : type.members) smallest = std::min(smallest, smallest_scalar(member.type));
  return smallest;
}

std::uint64_t unsized_length(const Type& type, std::uint64_t bytes) {
  if (!type.is_unsized()) return 0;
  if (type.kind == Type::Kind::array) return bytes / type.stride;
  const Member& last = type.members.back();
  return bytes < last.offset ? 0 : unsized_length(last.type, bytes - last.offset);
}

void for_each_scalar(const Type& type, std::uint64_t offset, std::uint64_t length,
                     const std::function<void(const Type& scalar, std::uint64_t offset)>& visit) {
  if (type.kind == Type::Kind::scalar) {
    visit(type, offset);
  } else if (type.kind == Type::Kind::structure) {
    for (const Member& member : type.members) for_each_scalar(member.type, offset + member.offset, length, visit);
  } else {
    const std::uint64_t count = type.count == 0 ? length : type.count;
    for (std::uint64_t i = 0; i < count; ++i)
      for_each_scalar(type.element(), offset + (i * type.stride), length, visit);
  }
}

std::string path_at(const Type& type, std::uint64_t offset) { return find_path(type, offset).value_or(""); }

}  // namespace glparity::shader
