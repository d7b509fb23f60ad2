#pragma once

#include <array>
#include <cstdint>
#include <utility>

namespace glparity::findings {

/// A time for each key, 0 at first. It is a tree that never changes, and shares its parts with the clocks that it was
/// made from: a copy is a pointer, and a join takes as long as the two differ. For one thread only.
class VectorClock {
 public:
  static constexpr std::uint32_t run_length = 8;
  using Run = std::array<std::uint32_t, run_length>;

  VectorClock() = default;
  /// With these times from `first` on, which is a multiple of `run_length`.
  VectorClock(std::uint64_t first, const Run& times);
  static VectorClock of(std::uint64_t key, std::uint32_t time);

  VectorClock(const VectorClock& other);
  VectorClock(VectorClock&& other) noexcept : root_(std::exchange(other.root_, nullptr)) {}
  VectorClock& operator=(VectorClock other) noexcept {
    std::swap(root_, other.root_);
    return *this;
  }
  ~VectorClock();

  [[nodiscard]] std::uint32_t at(std::uint64_t key) const;
  /// The later time of each key.
  [[nodiscard]] VectorClock join(const VectorClock& other) const;
  [[nodiscard]] bool empty() const { return root_ == nullptr; }
  /// Whether one is a copy of the other. Clocks that were made apart may hold the same times and still differ here.
  [[nodiscard]] bool is(const VectorClock& other) const { return root_ == other.root_; }

 private:
  struct Node;

  VectorClock(std::uint64_t key, int level, VectorClock low, VectorClock high);

  Node* root_ = nullptr;
};

/// Holds the keys that differ from `first` only in their lowest `level` bits: as a leaf, or in two halves.
struct VectorClock::Node {
  std::uint32_t users = 1;
  int level = 0;
  std::uint64_t first = 0;
  std::array<VectorClock, 2> halves;
  Run times{};

  [[nodiscard]] bool is_leaf() const { return halves[0].empty(); }
  [[nodiscard]] bool covers(std::uint64_t key) const { return ((key ^ first) >> level) == 0; }
  [[nodiscard]] std::size_t half_of(std::uint64_t key) const { return (key >> (level - 1)) & 1; }
};

inline VectorClock::VectorClock(const VectorClock& other) : root_(other.root_) {
  if (root_ != nullptr) ++root_->users;  // NOLINT(clang-analyzer-cplusplus.NewDelete): it cannot follow the count
}

inline VectorClock::~VectorClock() {
  if (root_ != nullptr && --root_->users == 0) delete root_;  // NOLINT(clang-analyzer-cplusplus.NewDelete)
}

}  // namespace glparity::findings
