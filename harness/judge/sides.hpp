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
  bool output = false;  ///< the memory had no contents, so what is still filled may not have been written
  std::span<const std::byte> initial;
  std::span<const std::byte> actual;
  std::span<const std::byte> yardstick;      ///< empty unless it is needed and `cpu` can run the job
  std::span<const model::KnownValue> known;  ///< empty without a reference
  const std::vector<bool>* covered{};        ///< by byte: where the scalars that other checks judge start, if any
  /// If set, it has ranges, which tell a filling that the kernel has stored from one that it has left.
  Evidence* evidence{};
  const analysis::Samples* samples{};  ///< of a function case

  [[nodiscard]] bool judges(const ViewSite& site) const { return covered == nullptr || !(*covered)[site.offset]; }
  /// Visits the scalars that this check judges.
  template <class Visit>
  void for_each(Visit&& visit) const {
    scalars.for_each([&](const ViewSite& site) __attribute__((always_inline)) {
      if (judges(site)) visit(site);
    });
  }

  [[nodiscard]] ranges::ScalarPlace place(const ViewSite& site) const {
    return {check.view.memory, site.offset, site.type};
  }

  /// Whether the scalar in one of the memories still has its initial bits.
  [[nodiscard]] bool is_unchanged(std::span<const std::byte> memory, const ViewSite& site) const {
    const ViewSite word{.offset = site.offset, .type = numeric::integer_type(size_of(site.type), false)};
    return load(memory, word) == load(initial, word);
  }

  /// Whether an output starts with the mark of an unwritten word there. A narrow channel of an image starts at 0,
  /// and the part of the mark that a small type holds is an everyday value.
  [[nodiscard]] bool is_marked(const ViewSite& site) const {
    return output && !is_small(site.type) &&
           load(initial, {.offset = site.offset, .type = numeric::Scalar::u32}).bits == runtime::Memory::unwritten_word;
  }

  /// The scalar in one of the memories; nothing if it was not written.
  [[nodiscard]] std::optional<numeric::Number> written(std::span<const std::byte> memory, const ViewSite& site) const {
    if (output && is_unchanged(memory, site) && !stores_filling(site)) return std::nullopt;
    return load(memory, site);
  }

  /// Whether the filling of an output, if it is there at the end, is a value that the kernel stored.
  [[nodiscard]] bool stores_filling(const ViewSite& site) const;

  /// The sample of a function case that a scalar belongs to.
  [[nodiscard]] std::uint64_t sample_of(const ViewSite& site) const {
    return site.index / (scalars.size() / samples->meant.size());
  }

  /// The reference's value, or else that of `cpu`.
  [[nodiscard]] std::optional<numeric::Number> expected(const ViewSite& site) const {
    if (!known.empty()) return known[site.index].defined ? std::optional(known[site.index].number) : std::nullopt;
    return yardstick.empty() ? std::nullopt : written(yardstick, site);
  }

  /// Whether a conforming driver may leave `value`, as `written` gives it.
  [[nodiscard]] bool is_legal(const std::optional<numeric::Number>& value, const ranges::Allowed& allowed,
                              const ViewSite& site) const;
  /// Whether a NaN or an infinity stands against a finite expected value, in a way that no range excuses.
  [[nodiscard]] bool is_not_finite(numeric::Number value, numeric::Number wanted, const ViewSite& site) const;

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
  /// By 32-bit word of the memory, up to the last that is counted.
  [[nodiscard]] const std::vector<bool>& words() const { return words_; }

 private:
  std::uint64_t count_ = 0;
  std::vector<std::pair<double, ViewSite>> worst_;
  std::vector<bool> words_;
};

}  // namespace glparity::judge
