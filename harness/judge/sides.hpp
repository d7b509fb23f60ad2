#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "harness/judge/evidence.hpp"
#include "harness/judge/view_scalars.hpp"
#include "harness/model/plan.hpp"

namespace glparity::judge {

/// What one check compares. The spans are whole memories; the owners of all fields must outlive it.
struct Sides {
  const model::Check& check;
  const ViewScalars& scalars;
  bool output = false;  ///< the memory had no contents, so what is still filled was not written
  std::span<const std::byte> initial;
  std::span<const std::byte> actual;
  std::span<const std::byte> yardstick;      ///< empty unless it is needed and `cpu` can run the job
  std::span<const model::KnownValue> known;  ///< empty without a reference
  const std::vector<bool>* covered{};        ///< the 32-bit words that other checks judge, if any

  /// Visits the scalars that this check judges.
  template <class Visit>
  void for_each(Visit&& visit) const {
    scalars.for_each([&](const ViewSite& site) {
      if (covered == nullptr || !(*covered)[site.offset / 4]) visit(site);
    });
  }

  [[nodiscard]] ranges::ScalarPlace place(const ViewSite& site) const {
    return {check.view.memory, site.offset, site.type};
  }

  /// The scalar in one of the memories; nothing if it was not written.
  [[nodiscard]] std::optional<numeric::Number> written(std::span<const std::byte> memory, const ViewSite& site) const {
    const ViewSite word{.offset = site.offset,
                        .type = numeric::size_of(site.type) == 8 ? numeric::Scalar::u64 : numeric::Scalar::u32};
    if (output && load(memory, word) == load(initial, word)) return std::nullopt;
    return load(memory, site);
  }

  /// The reference's value, or else that of `cpu`.
  [[nodiscard]] std::optional<numeric::Number> expected(const ViewSite& site) const {
    if (!known.empty()) return known[site.index].defined ? std::optional(known[site.index].number) : std::nullopt;
    return yardstick.empty() ? std::nullopt : written(yardstick, site);
  }

  /// Whether a conforming driver may leave `value`, as `written` gives it.
  [[nodiscard]] bool is_legal(const std::optional<numeric::Number>& value, const ranges::Allowed& allowed,
                              const ViewSite& site) const;
  /// Whether some value that a conforming driver may leave satisfies `reference`, with the check's tolerance.
  [[nodiscard]] bool is_reachable(const model::KnownValue& reference, const ranges::Allowed& allowed) const;
};

/// Counts scalars, and keeps the few with the highest score; among equals, the first.
class WorstSites {
 public:
  static constexpr std::size_t capacity = 5;

  void add(const ViewSite& site, double score);
  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// The worst first.
  [[nodiscard]] std::vector<ViewSite> sites() const;

 private:
  std::uint64_t count_ = 0;
  std::vector<std::pair<double, ViewSite>> worst_;
};

}  // namespace glparity::judge
