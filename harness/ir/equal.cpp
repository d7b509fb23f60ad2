#include "harness/ir/equal.hpp"

#include <algorithm>
#include <tuple>

namespace glparity::ir {
namespace {

bool same_type(const shader::Type& a, const shader::Type& b) {
  const auto shape = [](const shader::Type& type) {
    return std::tie(type.kind, type.scalar, type.count, type.stride, type.size);
  };
  const auto same_member = [](const shader::Member& x, const shader::Member& y) {
    return x.name == y.name && x.offset == y.offset && same_type(x.type, y.type);
  };
  return shape(a) == shape(b) && std::ranges::equal(a.members, b.members, same_member) &&
         (a.kind != shader::Type::Kind::array || same_type(a.element(), b.element()));
}

bool same_space(const Space& a, const Space& b) {
  const auto fields = [](const Space& space) {
    return std::tie(space.kind, space.name, space.resource, space.coherent, space.table, space.coherent_members,
                    space.range);
  };
  return fields(a) == fields(b) && same_type(a.type, b.type);
}

bool same_edge(const Edge& a, const Edge& b) {
  const auto fields = [](const Move& move) { return std::tie(move.to, move.from); };
  return a.target == b.target && a.points == b.points && std::ranges::equal(a.moves, b.moves, {}, fields, fields);
}

bool same_block(const Block& a, const Block& b) {
  const auto fields = [](const Instruction& i) { return std::tie(i.action, i.type, i.result, i.operands, i.site); };
  return a.condition == b.condition && a.site == b.site && a.points == b.points &&
         std::ranges::equal(a.edges, b.edges, same_edge) &&
         std::ranges::equal(a.instructions, b.instructions, {}, fields, fields);
}

}  // namespace

bool equal(const Code& a, const Code& b) {
  const auto fields = [](const ValueInfo& value) { return std::tie(value.type, value.constant, value.unset); };
  const auto place = [](const Point& point) { return std::tie(point.kind, point.file, point.line); };
  return std::ranges::equal(a.points, b.points, {}, place, place) &&
         std::ranges::equal(a.values, b.values, {}, fields, fields) &&
         std::ranges::equal(a.blocks, b.blocks, same_block) && std::ranges::equal(a.spaces, b.spaces, same_space) &&
         a.sites == b.sites && a.subgroup_size == b.subgroup_size && a.subgroup_site == b.subgroup_site;
}

}  // namespace glparity::ir
