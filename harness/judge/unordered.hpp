#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "harness/judge/pairing.hpp"
#include "harness/judge/sides.hpp"

namespace glparity::judge {

/// The array that a view is, or that is its only member; null if it has none.
const shader::Type* array_in(const model::View& view);

/// Turns a comparison of multisets into an ordinary one, by moving each element to the place of its partner.
/// The sides that it returns point into it. Those of an ordered check come back as they are.
class Reordering {
 public:
  explicit Reordering(const Sides& sides);

  /// The backend's elements in the order of the reference, or of `cpu`.
  Sides by_expected();
  /// The backend's and the reference's elements in the order of the allowed ranges.
  Sides by_ranges(Evidence& evidence);

 private:
  using Key = std::function<std::uint64_t(const ViewSite& site)>;
  using Fits = std::function<bool(const ViewSite& item, const ViewSite& target)>;
  using Reach = std::function<KeySpan(const ViewSite& target)>;

  [[nodiscard]] ViewSite site(std::size_t element, std::size_t part) const;
  /// Without `reach`, only equal keys fit.
  [[nodiscard]] Pairing pair(const Key& item_key, const Key& target_key, const Reach& reach, const Fits& fits) const;
  [[nodiscard]] Pairing pair_references(const std::function<ranges::Allowed(const ViewSite&)>& allowed) const;
  [[nodiscard]] std::vector<std::byte> moved_actual(const std::vector<std::size_t>& item_of) const;

  Sides sides_;
  std::vector<ViewSite> parts_;  ///< the scalars of the first element; empty if there is nothing to reorder
  std::size_t count_ = 0;
  std::size_t stride_ = 0;

  std::vector<std::byte> actual_by_expected_;
  std::vector<std::byte> actual_by_ranges_;
  std::vector<model::KnownValue> known_by_ranges_;
};

}  // namespace glparity::judge
