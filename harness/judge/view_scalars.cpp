#include "harness/judge/view_scalars.hpp"

#include <fmt/format.h>

#include <utility>

namespace glparity::judge {

using shader::Type;

ViewScalars::ViewScalars(const model::View& view) {
  root_.parts.push_back(build(view.type, view.offset, view.name, 1, 0));
}

ViewScalars::Node ViewScalars::build(const Type& type, std::uint64_t offset, const std::string& name,
                                     std::uint64_t repeats, std::uint32_t member) {
  Node node{.offset = offset, .type = type.scalar};
  const auto next_slot = [this] { return static_cast<std::uint32_t>(slots_.size()); };
  switch (type.kind) {
    case Type::Kind::scalar:
      node.slot = next_slot();
      slots_.push_back({name, member});
      size_ += repeats;
      break;
    case Type::Kind::vector:
    case Type::Kind::matrix:
      for (std::uint64_t i = 0; i < type.count; ++i) {
        const std::string part =
            type.kind == Type::Kind::vector ? fmt::format(".{}", "xyzw"[i]) : fmt::format("[{}]", i);
        node.parts.push_back(build(type.element(), i * type.stride, name + part, repeats, member));
      }
      break;
    case Type::Kind::array:
      node.count = type.count;
      node.stride = type.stride;
      node.parts.push_back(build(type.element(), 0, name, repeats * type.count, member));
      break;
    case Type::Kind::structure:
      for (const shader::Member& part : type.members) {
        node.parts.push_back(build(part.type, part.offset, name + "." + part.name, repeats, next_slot()));
      }
      break;
  }
  // The walk then needs no call for each vector.
  std::vector<Node> flat;
  for (Node& part : node.parts) {
    if (part.parts.empty() || part.count != 1) {
      flat.push_back(std::move(part));
      continue;
    }
    for (Node& inner : part.parts) flat.emplace_back(std::move(inner)).offset += part.offset;
  }
  node.parts = std::move(flat);
  return node;
}

std::string path_of(const model::View& view, std::uint64_t offset) {
  const std::string path = shader::path_at(view.type, offset - view.offset);
  // A block is often bound by the name of its only member, which would then stand twice.
  const bool named_twice = view.type.kind == Type::Kind::structure && view.type.members.size() == 1 &&
                           view.type.members.front().name == view.name;
  return named_twice ? path.substr(1) : view.name + path;
}

}  // namespace glparity::judge
