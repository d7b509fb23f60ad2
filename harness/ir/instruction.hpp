#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <variant>

#include "harness/numeric/scalar.hpp"
#include "references/op.hpp"

namespace glparity::ir {

/// A scalar that is assigned once: an index into Code::values.
using Value = std::uint32_t;
inline constexpr Value no_value = std::numeric_limits<Value>::max();

/// What an invocation knows of itself; all but `local_index` have three axes.
enum class Input : std::uint8_t { global_id, local_id, group_id, group_count, local_size, local_index };

enum class Relation : std::uint8_t { less, less_equal, greater, greater_equal, equal, not_equal };

enum class Atomic : std::uint8_t { combine, exchange, compare_exchange };

/// The kinds of memory that a fence orders, as bits.
inline constexpr std::uint8_t fence_shared = 1;
inline constexpr std::uint8_t fence_buffers = 2;
inline constexpr std::uint8_t fence_images = 4;
inline constexpr std::uint8_t fence_counters = 8;

/// A set of invocations around one: those to which a fence makes its accesses visible.
enum class Scope : std::uint8_t { subgroup, group, device };

/// The byte `index * stride + offset` of a space, where `index` is an operand. A negative index counts backwards.
struct Address {
  std::uint32_t space = 0;
  std::uint32_t stride = 0;
  std::uint64_t offset = 0;
  /// The type in memory, if that is a small one. Only resources have those; a load widens it, and a store cuts it.
  std::optional<numeric::Scalar> small;

  friend auto operator<=>(const Address&, const Address&) = default;
};

/// Where the operands of a load, store or atomic are.
inline constexpr std::size_t index_operand = 0;
inline constexpr std::size_t enabled_operand = 1;  ///< may be absent; where it is false, nothing is accessed
inline constexpr std::size_t data_operand = 2;
inline constexpr std::size_t expected_operand = 3;

// What an instruction can do. Those that need no more than their operands get their comparisons from `monostate`.

/// `op` on the operands.
struct Compute {
  references::Op op = references::Op::add;
  numeric::Precision precision = numeric::Precision::high;
  bool precise = false;

  friend auto operator<=>(const Compute&, const Compute&) = default;
};

/// `outer(inner(a, b), c)`, or `outer(c, inner(a, b))`, with both roundings. Only plain runs have it.
struct Fused {
  references::Op outer = references::Op::add;
  references::Op inner = references::Op::add;
  bool inner_is_second = false;

  friend auto operator<=>(const Fused&, const Fused&) = default;
};

struct Copy : std::monostate {};

struct ReadInput {
  Input input = Input::global_id;
  std::uint32_t axis = 0;

  friend auto operator<=>(const ReadInput&, const ReadInput&) = default;
};

/// In bytes.
struct SpaceSize {
  std::uint32_t space = 0;

  friend auto operator<=>(const SpaceSize&, const SpaceSize&) = default;
};

/// Gives 0 outside the space, and where it is not enabled.
struct Load {
  Address address;

  friend auto operator<=>(const Load&, const Load&) = default;
};

/// Does nothing outside the space.
struct Store {
  Address address;

  friend auto operator<=>(const Store&, const Store&) = default;
};

/// Gives the old value, as a load would. It has no result if nothing reads that.
struct AtomicUpdate {
  Address address;
  Atomic atomic = Atomic::combine;
  references::Op op = references::Op::add;  ///< for Atomic::combine

  friend auto operator<=>(const AtomicUpdate&, const AtomicUpdate&) = default;
};

/// Of the work group.
struct Barrier : std::monostate {};
struct SubgroupBarrier : std::monostate {};

struct Fence {
  std::uint8_t memories = 0;  ///< `fence_shared` and its like
  Scope scope = Scope::device;

  friend auto operator<=>(const Fence&, const Fence&) = default;
};

/// A uint64_t of the subgroup's active invocations for which the operand is true.
struct Ballot : std::monostate {};
/// The first operand in the subgroup's invocation that the second one numbers.
struct Shuffle : std::monostate {};

// Notes for the analyses. The plain value of each is its first operand, except where it says otherwise.

/// Whether index < length. Without the note, that is taken to be true.
struct InBounds {
  /// The resources whose size gives the length, if any: the last array of a buffer, or an axis of an image.
  std::uint32_t first_space = 0;
  std::uint32_t spaces = 0;
  std::uint32_t axis = 0;

  friend auto operator<=>(const InBounds&, const InBounds&) = default;
};
/// Undefined unless the second operand holds; up to two more are for the message. The site has the hazard.
struct Require : std::monostate {};
/// The reading of a variable that may be unset.
struct Use : std::monostate {};

/// Held at a precision. At `half` it is more than a note: its plain value is rounded, and no run drops it.
struct Narrow {
  numeric::Precision precision = numeric::Precision::medium;

  friend auto operator<=>(const Narrow&, const Narrow&) = default;
};

/// A driver may compute the second operand instead.
struct Either : std::monostate {};
/// Any value near this one would give the same result, so its range is this one value.
struct Pinned : std::monostate {};

/// On this side of a branch, the first operand has this relation to the second.
struct Assume {
  Relation relation = Relation::equal;

  friend auto operator<=>(const Assume&, const Assume&) = default;
};

/// It has no result, and narrows the range of its first operand: a sum whose two terms depend on the second operand
/// with the slopes in the other two.
struct Cancel : std::monostate {};

/// It has no result, and widens the range of its first operand, which a compiler may compute in another form.
struct Rewrite {
  enum class Form : std::uint8_t {
    common_factor,   ///< the second operand, a sum, times the third
    common_divisor,  ///< the second operand, a sum, divided by the third
    expansion,       ///< the terms of the second operand times those of the third
  };
  Form form = Form::common_factor;
  numeric::Precision precision = numeric::Precision::high;
  friend auto operator<=>(const Rewrite&, const Rewrite&) = default;
};

/// It has no result. The invocation's own copy of a space has no value from here on: its variable is declared anew.
struct Forget {
  std::uint32_t space = 0;
  friend auto operator<=>(const Forget&, const Forget&) = default;
};

using Action =
    std::variant<Compute, Fused, Copy, ReadInput, SpaceSize, Load, Store, AtomicUpdate, Barrier, SubgroupBarrier, Fence,
                 Ballot, Shuffle, InBounds, Require, Use, Narrow, Either, Pinned, Assume, Cancel, Rewrite, Forget>;

using Operands = std::array<Value, 4>;

constexpr Operands operands(Value a = no_value, Value b = no_value, Value c = no_value, Value d = no_value) {
  return {a, b, c, d};
}

struct Instruction {
  Action action;
  numeric::Scalar type = numeric::Scalar::u32;  ///< of the result, or of what is stored
  Value result = no_value;
  Operands operands = ir::operands();
  std::uint32_t site = 0;

  /// Whether the action is one of these.
  template <class... Actions>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Actions>(action) || ...);
  }
  /// Null if the action is another.
  template <class Wanted>
  [[nodiscard]] const Wanted* get_if() const {
    return std::get_if<Wanted>(&action);
  }
  [[nodiscard]] bool computes(references::Op op) const { return is<Compute>() && get_if<Compute>()->op == op; }

  [[nodiscard]] bool has_operand(std::size_t i) const { return operands[i] != no_value; }
  [[nodiscard]] bool writes_memory() const { return is<Store, AtomicUpdate>(); }
  [[nodiscard]] bool has_effect() const { return writes_memory() || is<Barrier, SubgroupBarrier, Fence, Forget>(); }
  [[nodiscard]] bool rounds_to_half() const {
    return is<Narrow>() && get_if<Narrow>()->precision == numeric::Precision::half;
  }
  /// Of a load, store or atomic: the type in memory.
  [[nodiscard]] numeric::Scalar stored_type() const { return address()->small.value_or(type); }
  /// It changes the range of its first operand.
  [[nodiscard]] bool amends() const { return is<Cancel, Rewrite>(); }

  /// Null unless it is a load, store or atomic.
  [[nodiscard]] const Address* address() const {
    if (const auto* load = get_if<Load>()) return &load->address;
    if (const auto* store = get_if<Store>()) return &store->address;
    const auto* update = get_if<AtomicUpdate>();
    return update != nullptr ? &update->address : nullptr;
  }
};

}  // namespace glparity::ir
