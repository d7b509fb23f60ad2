#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "harness/model/plan.hpp"

namespace glparity::judge {

/// One scalar of a view.
struct ViewSite {
  std::uint64_t index = 0;   ///< in the order of `for_each_scalar`
  std::uint64_t offset = 0;  ///< in the memory
  numeric::Scalar type = numeric::Scalar::f32;
  std::uint32_t slot = 0;  ///< index into ViewScalars::slots
};

/// Like Number::load, but with copies of a fixed size, which become single instructions.
inline numeric::Number load(std::span<const std::byte> bytes, const ViewSite& site) {
  numeric::Number number{site.type, 0};
  if (is_small(site.type)) return numeric::Number::load(site.type, &bytes[site.offset]);
  if (numeric::size_of(site.type) == 8) {
    std::memcpy(&number.bits, &bytes[site.offset], 8);
  } else {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[site.offset], 4);
    number.bits = site.type == numeric::Scalar::boolean && word != 0 ? 1 : word;
  }
  return number;
}

/// Walks the scalars of a view in the order of `for_each_scalar`, without an indirect call for each.
class ViewScalars {
 public:
  /// What the same component of all elements of an array share.
  struct Slot {
    std::string name;        ///< "bodies.velocity.y"
    std::uint32_t member{};  ///< equal for the components of one vector or matrix; less than the number of slots
  };

  explicit ViewScalars(const model::View& view);

  [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  template <class Visit>
  void for_each(Visit&& visit) const {
    std::uint64_t index = 0;
    walk(root_, 0, index, visit);
  }

 private:
  /// A scalar if it has no parts, and else `count` times its parts.
  struct Node {
    std::uint64_t offset = 0;
    std::uint64_t count = 1;
    std::uint64_t stride = 0;
    std::vector<Node> parts;
    numeric::Scalar type = numeric::Scalar::f32;
    std::uint32_t slot = 0;
  };

  Node build(const shader::Type& type, std::uint64_t offset, const std::string& name, std::uint64_t repeats,
             std::uint32_t member);

  template <class Visit>
  static void walk(const Node& node, std::uint64_t base, std::uint64_t& index, Visit& visit) {
    for (std::uint64_t i = 0, at = base + node.offset; i < node.count; ++i, at += node.stride) {
      for (const Node& part : node.parts) {
        if (part.parts.empty()) {
          visit(ViewSite{index++, at + part.offset, part.type, part.slot});
        } else {
          walk(part, at, index, visit);
        }
      }
    }
  }

  Node root_;
  std::vector<Slot> slots_;
  std::uint64_t size_ = 0;
};

/// "bodies[3].velocity.y" for the scalar at `offset` of the view's memory.
std::string path_of(const model::View& view, std::uint64_t offset);

}  // namespace glparity::judge
