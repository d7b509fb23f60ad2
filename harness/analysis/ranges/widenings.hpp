#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace glparity::ranges {

/// Why a range became wide at some origin, or lost all its bounds there.
struct Widening {
  std::string why;            ///< with the cure, where there is one
  std::uint32_t earlier = 0;  ///< the origin of an operand that was wide already
  bool is_noise = false;      ///< rounding errors become another result altogether
  bool stalls = false;        ///< a loop may never end
  bool is_coarse = false;     ///< a fraction is taken of a number for which mediump has few bits to spare
};

/// Keeps the first of each kind for each origin.
class Widenings {
 public:
  /// Null if there is none.
  [[nodiscard]] const Widening* find(std::uint32_t origin, bool anything) const {
    if (origin >= by_origin_.size()) return nullptr;
    const std::optional<Widening>& kept = by_origin_[origin][anything ? 1 : 0];
    return kept ? &*kept : nullptr;
  }

  /// Above every origin that has one.
  [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(by_origin_.size()); }

  template <class Describe>
  void add(std::uint32_t origin, bool anything, Describe describe) {
    if (find(origin, anything) != nullptr) return;
    if (origin >= by_origin_.size()) by_origin_.resize(origin + 1);
    by_origin_[origin][anything ? 1 : 0] = describe();
  }

  /// GLSL has left the operation open for operands that were not in doubt, in some invocation.
  void mark_open(std::uint32_t origin) {
    if (origin >= open_.size()) open_.resize(origin + 1);
    open_[origin] = true;
  }
  [[nodiscard]] bool is_open(std::uint32_t origin) const { return origin < open_.size() && open_[origin]; }
  [[nodiscard]] bool any_open() const { return !open_.empty(); }

  void append(const Widenings& later) {
    for (std::uint32_t origin = 0; origin < later.end(); ++origin) {
      for (const bool anything : {false, true}) {
        if (const Widening* const found = later.find(origin, anything))
          add(origin, anything, [found] { return *found; });
      }
    }
    for (std::uint32_t origin = 0; origin < later.open_.size(); ++origin) {
      if (later.open_[origin]) mark_open(origin);
    }
  }

 private:
  std::vector<bool> open_;  ///< by origin
  std::vector<std::array<std::optional<Widening>, 2>> by_origin_;
};

}  // namespace glparity::ranges
