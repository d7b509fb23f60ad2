#include "harness/exec/atomics.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "references/semantics.hpp"

namespace glparity::exec {

using ir::Atomic;
using ir::AtomicUpdate;
using references::Op;

namespace {

template <class T>
T updated(const AtomicUpdate& update, T old, T data, T expected) {
  if (update.atomic != Atomic::combine) return update.atomic == Atomic::exchange || old == expected ? data : old;
  if constexpr (std::is_integral_v<T>) {
    using Bits = std::make_unsigned_t<T>;
    if (update.op == Op::add) return static_cast<T>(Bits(old) + Bits(data));
    if (update.op == Op::subtract) return static_cast<T>(Bits(old) - Bits(data));
    if (update.op == Op::bit_and) return old & data;
    if (update.op == Op::bit_or) return old | data;
    if (update.op == Op::bit_xor) return old ^ data;
  } else {
    if (update.op == Op::add) return references::semantics::quiet(old + data);
    if (update.op == Op::subtract) return references::semantics::quiet(old - data);
  }
  if (update.op == Op::min) return std::min(old, data);
  if (update.op == Op::max) return std::max(old, data);
  throw std::logic_error("no atomic combines with this operation");
}

/// Gives the old value.
template <class T>
T fetch_and_update(std::uint32_t* word, bool concurrent, const AtomicUpdate& update, T data, T expected) {
  if (!concurrent) {
    T old;
    std::memcpy(&old, word, sizeof old);
    const T next = updated(update, old, data, expected);
    std::memcpy(word, &next, sizeof next);
    return old;
  }
  const std::atomic_ref<T> cell(*reinterpret_cast<T*>(word));
  if constexpr (std::is_integral_v<T>) {
    if (update.atomic == Atomic::combine && update.op == Op::add) return cell.fetch_add(data);
  }
  T old = cell.load();
  while (!cell.compare_exchange_weak(old, updated(update, old, data, expected))) {
  }
  return old;
}

}  // namespace

void run_atomics(std::byte* out, const AtomicUpdate& update, const MemoryAccess& access, const Register& data,
                 const Register& expected, Chunks lanes, bool concurrent) {
  references::semantics::with_type(access.type, [&]<class T>(T) {
    // Captured by value, as the compiler must otherwise assume that each update changes them.
    const auto run_lane = [out, update, access, data, expected, concurrent](std::size_t lane) {
      const std::uint32_t address = access.address(lane);
      const T old = address == MemoryAccess::outside ? T{}
                                                     : fetch_and_update(&access.storage.word_at(address), concurrent,
                                                                        update, data.at<T>(lane), expected.at<T>(lane));
      if (out != nullptr) std::memcpy(out + (lane * sizeof old), &old, sizeof old);
    };
    for_each_lane(lanes, run_lane);
  });
}

}  // namespace glparity::exec
