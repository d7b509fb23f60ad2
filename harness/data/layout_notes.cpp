#include "harness/data/layout_notes.hpp"

#include <fmt/format.h>

namespace glparity::data {

using shader::Type;

namespace {

std::uint64_t packed_size(const Type& type) {
  if (type.kind == Type::Kind::scalar) return type.size;
  std::uint64_t size = 0;
  for (const shader::Member& member : type.members) size += packed_size(member.type);
  return type.kind == Type::Kind::structure ? size : size * type.count;
}

/// A wrong stride moves every later element, so it comes before a gap between members.
void find_padding(const Type& type, const std::string& name, std::uint64_t offset, std::string& stride,
                  std::string& gap) {
  if (type.kind == Type::Kind::structure) {
    std::uint64_t end = 0;
    for (const shader::Member& member : type.members) {
      if (member.offset != end && gap.empty())
        gap = fmt::format("`{}` is at offset {}, not {}", member.name, offset + member.offset, offset + end);
      find_padding(member.type, member.name, offset + member.offset, stride, gap);
      end = member.offset + member.type.size;
    }
  } else if (type.kind == Type::Kind::array || type.kind == Type::Kind::matrix) {
    std::string inner_gap;
    find_padding(type.element(), name, offset, stride, inner_gap);
    // A row-major matrix has its padding between the rows.
    const bool by_rows = type.kind == Type::Kind::matrix && type.element().stride > type.stride;
    const std::uint64_t step = by_rows ? type.element().stride : type.stride;
    const std::uint64_t packed = by_rows ? type.stride * type.count : packed_size(type.element());
    if (!stride.empty() || step == packed) return;
    stride = fmt::format("`{}` is at offset {} and has a stride of {}, not {}{}", name, offset, step, packed,
                         inner_gap.empty() ? "" : ", as " + inner_gap);
  }
}

}  // namespace

std::string first_padding(const Type& type, const std::string& name) {
  std::string stride;
  std::string gap;
  find_padding(type, name, 0, stride, gap);
  return stride.empty() ? gap : stride;
}

}  // namespace glparity::data
