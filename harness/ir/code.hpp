#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "harness/shader/source.hpp"
#include "harness/shader/type.hpp"
#include "references/algebra.hpp"
#include "references/authority.hpp"

namespace glparity::ir {

/// A scalar that is assigned once: an index into Code::values.
using Value = std::uint32_t;
inline constexpr Value no_value = std::numeric_limits<Value>::max();

struct ValueInfo {
  numeric::Scalar type = numeric::Scalar::u32;
  std::optional<std::uint64_t> constant;
  bool unset = false;  ///< the constant 0 that stands for a variable before its first assignment
};

/// What an invocation knows of itself; all but the last have three axes.
enum class Input : std::uint8_t { global_id, local_id, group_id, group_count, local_size, local_index };

/// What an `assume` knows of its first operand, against the second.
enum class Relation : std::uint8_t { less, less_equal, greater, greater_equal, equal, not_equal };

enum class Atomic : std::uint8_t { combine, exchange, compare_exchange };

/// The kinds of memory that a fence orders, as bits.
inline constexpr std::uint8_t fence_shared = 1;
inline constexpr std::uint8_t fence_buffers = 2;
inline constexpr std::uint8_t fence_images = 4;

/// Where the operands of a load, store or atomic are.
inline constexpr std::size_t index_operand = 0;
inline constexpr std::size_t enabled_operand = 1;  ///< may be absent; where it is false a load gives 0
inline constexpr std::size_t data_operand = 2;
inline constexpr std::size_t expected_operand = 3;

struct Instruction {
  enum class Kind : std::uint8_t {
    compute,      ///< `op` on the operands
    copy,         ///< of the first operand
    input,        ///< `variant` is the Input, `offset` the axis
    space_words,  ///< the size of `space`
    load,         ///< the word `index * scale + offset` of `space`; past its end, 0
    store,        ///< past its end, nothing
    atomic,       ///< `variant` is the Atomic, and `op` combines; gives the old value
    barrier,      ///< of the work group
    subgroup_barrier,
    fence,    ///< `variant` holds the fence bits
    ballot,   ///< a uint64_t of the subgroup's active invocations for which the operand is true
    shuffle,  ///< the first operand in the subgroup's invocation that the second one numbers

    // Notes for the analyses. The plain value of each is its first operand, except that `in_bounds` is true.
    in_bounds,  ///< index < length
    require,    ///< undefined unless the second operand holds; the others are for the message
    use,        ///< the reading of a variable that may be unset
    narrow,     ///< held at `precision`
    either,     ///< a driver may compute the second operand instead
    pinned,     ///< any value near this one would give the same result, so its range is this one value
    assume,     ///< on this side of a branch, the Relation `variant` to the second operand holds
    /// It has no result, and narrows the range of its first operand: a sum whose two terms depend on the second operand
    /// with the slopes in the other two.
    cancel,
  };

  Kind kind = Kind::compute;
  references::Op op = references::Op::add;
  numeric::Scalar type = numeric::Scalar::u32;  ///< of the result, or of what is stored
  numeric::Precision precision = numeric::Precision::high;
  bool precise = false;
  std::uint8_t variant = 0;
  Value result = no_value;
  std::array<Value, 4> operands{no_value, no_value, no_value, no_value};
  std::uint32_t space = 0;
  std::uint32_t scale = 0;
  std::uint32_t offset = 0;
  std::uint32_t site = 0;

  [[nodiscard]] bool has_effect() const { return kind >= Kind::store && kind <= Kind::fence; }
  [[nodiscard]] bool accesses_memory() const { return kind >= Kind::load && kind <= Kind::atomic; }
};

/// An assignment on the way into a block. Those of one edge happen at once.
struct Move {
  Value to;
  Value from;
};

struct Edge {
  std::uint32_t target = 0;
  std::vector<Move> moves;
};

/// Blocks are in the order of the source, and only the last block of a loop leads backwards. A value that is made in a
/// loop leaves it only through a move.
struct Block {
  std::vector<Instruction> instructions;
  Value condition = no_value;
  std::vector<Edge> edges;  ///< none at the end; one; or two, for a true and a false condition
  std::uint32_t site = 0;   ///< of the branch or the loop
};

/// Words that loads and stores address.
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
  std::vector<std::uint32_t> table;
};

/// Where an instruction comes from.
struct Site {
  std::uint32_t file = 0;
  int line = 0;
  std::string subject;        ///< the builtin, operator or variable
  references::Hazard hazard;  ///< of a `require`
  references::Authority authority = references::Authority::specification;

  friend auto operator<=>(const Site&, const Site&) = default;
};

/// A kernel as scalar operations, with every call inlined.
struct Code {
  std::vector<ValueInfo> values;
  std::vector<Block> blocks;
  std::vector<Space> spaces;
  std::vector<Site> sites;
  std::uint32_t subgroup_size = 0;  ///< 0 if the kernel does not depend on it
  Site subgroup_site;               ///< where it first does
};

}  // namespace glparity::ir
