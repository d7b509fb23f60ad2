#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/ir/instruction.hpp"
#include "harness/ir/site.hpp"
#include "harness/shader/type.hpp"

namespace glparity::ir {

struct ValueInfo {
  numeric::Scalar type = numeric::Scalar::u32;
  std::optional<std::uint64_t> constant;
  bool unset = false;  ///< the constant 0 that stands for a variable before its first assignment
};

/// An assignment on the way into a block, which is how SSA's phis are written. Those of one edge happen at once.
struct Move {
  Value to;
  Value from;
};

struct Edge {
  std::uint32_t target = 0;
  std::vector<Move> moves;
};

struct Block {
  std::vector<Instruction> instructions;
  Value condition = no_value;
  std::vector<Edge> edges;  ///< none at the end; one; or two, for a true and a false condition
  std::uint32_t site = 0;   ///< of the branch or the loop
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
  bool coherent = false;
  std::vector<std::byte> table;  ///< as many as `type` has
};

/// A kernel as scalar operations, with every call inlined. verify.hpp lists the rules that it follows.
struct Code {
  std::vector<ValueInfo> values;
  std::vector<Block> blocks;
  std::vector<Space> spaces;
  std::vector<Site> sites;
  std::uint32_t subgroup_size = 0;  ///< 0 if the kernel does not depend on it
  Site subgroup_site;               ///< where it first does
};

}  // namespace glparity::ir
