#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/ir/instruction.hpp"
#include "harness/ir/site.hpp"
#include "harness/shader/module.hpp"
#include "harness/shader/type.hpp"
#include "references/authority.hpp"

namespace glparity::ir {

struct ValueInfo {
  numeric::Scalar type = numeric::Scalar::u32;
  std::optional<std::uint64_t> constant;
  bool unset = false;  ///< the constant 0 that stands for a variable before its first assignment

  /// Of a constant.
  [[nodiscard]] numeric::Number number() const { return {type, constant.value()}; }
};

/// An assignment on the way into a block, which is how SSA's phis are written. Those of one edge happen at once.
struct Move {
  Value to;
  Value from;
};

/// A place in the source whose passes are counted, for coverage. All calls of a function share its points. They are no
/// instructions, so they cost a run nothing and hinder no pass.
struct Point {
  enum class Kind : std::uint8_t {
    code,
    effect,     ///< it assigns, calls or waits
    branch,     ///< on a condition; the `rest` after it is passed where that holds
    selection,  ///< a `switch`; each `rest` after it is passed where a further `case` does not match
    rest,
  };

  Kind kind = Kind::code;
  std::uint32_t file = 0;
  int line = 0;
};

struct Edge {
  std::uint32_t target = 0;
  std::vector<Move> moves;
  std::vector<std::uint32_t> points;  ///< those of the empty blocks that it leads past
};

struct Block {
  std::vector<Instruction> instructions;
  Value condition = no_value;
  std::vector<Edge> edges;  ///< none at the end; one; or two, for a true and a false condition
  std::uint32_t site = 0;   ///< of the branch or the loop
  std::vector<std::uint32_t> points;
};

/// Bytes that loads and stores address.
struct Space {
  enum class Kind : std::uint8_t {
    resource,
    shared,  ///< one copy for each work group
    local,   ///< one copy for each invocation: an array with indices that are not constants
    table,   ///< constants
  };

  Kind kind = Kind::resource;
  std::string name;  ///< with `path_at`, it spells an element
  shader::Type type;
  std::size_t resource = 0;
  bool coherent = false;         ///< as a whole
  std::vector<std::byte> table;  ///< as many as `type` has
  std::vector<bool> coherent_members;
  std::optional<shader::ByteRange>
      range;  ///< of its memory, where `type` lies; addresses count from the memory's start

  [[nodiscard]] std::uint64_t start() const { return range ? range->offset : 0; }
  /// The member of a block in which that byte lies; 0 if there are no members.
  [[nodiscard]] std::size_t member_at(std::uint64_t offset) const {
    std::size_t member = 0;
    while (member + 1 < type.members.size() && type.members[member + 1].offset + start() <= offset) ++member;
    return member;
  }
  [[nodiscard]] bool is_coherent_at(std::uint64_t offset) const {
    return coherent || kind == Kind::shared || (!coherent_members.empty() && coherent_members.at(member_at(offset)));
  }
};

/// A kernel as scalar operations, with every call inlined. verify.hpp lists the rules that it follows.
struct Code {
  std::vector<ValueInfo> values;
  std::vector<Block> blocks;
  std::vector<Space> spaces;
  std::vector<Site> sites;
  std::vector<Point> points;  ///< also those that no block has, as a constant rules them out
  references::Rules rules = references::Rules::glsl;
  std::uint32_t subgroup_size = 0;  ///< 0 if the kernel does not depend on it
  Site subgroup_site;               ///< where it first does
};

}  // namespace glparity::ir
