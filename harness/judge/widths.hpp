#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/analysis/finding.hpp"
#include "harness/analysis/ranges/allowed.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {

/// A range is judged if its scale is at least this many times its width.
inline constexpr double scale_per_width = 16;
/// So is that of an integer with this many values.
inline constexpr std::uint64_t max_judged_choices = 3;

/// Whether a range of this width says little about a value of that size.
inline bool is_too_wide(double width, double scale) { return !(width * scale_per_width <= scale); }

/// The widest range that says something about a value of that size.
double widest_judged(double scale);

/// Whether a value inside a range means something. `scale` is the size of the values around it.
bool is_judged(const ranges::Allowed& allowed, double scale);

/// Decides which allowed ranges are narrow enough for a value inside them to mean something.
class WidthCensus {
 public:
  struct Summary {
    std::uint64_t judged = 0;
    std::uint64_t unjudged = 0;
    /// The samples of a function inside the user's bounds, counted as scalars, of which GLSL promises nothing.
    std::uint64_t meant_undefined = 0;
    /// The first member or component in which over half of the computed values are unjudged.
    struct TooWide {
      std::string name;
      std::uint64_t unjudged = 0;
      std::uint64_t computed = 0;
    };
    std::optional<TooWide> too_wide;
    std::vector<double> scales;  ///< by slot: the size of the values of its member
    /// One unjudged range for each of the commonest operations at which a width jumped.
    std::vector<ranges::Allowed> examples;
    /// The same for those samples, where one operation is behind more than a few.
    std::vector<ranges::Allowed> undefined_examples;
  };

  /// With the `samples` of a function, values of which GLSL promises nothing are unjudged but never make a member too
  /// wide.
  explicit WidthCensus(const ViewScalars& scalars, const analysis::Samples* samples = nullptr);

  void add(const ViewSite& site, const ranges::Allowed& allowed);
  void add_judged() { ++total_; }

  /// Finite ranges of one slot of 32-bit scalars that are no samples.
  struct Tally {
    std::uint64_t values = 0;
    std::uint64_t computed = 0;
    double squares = 0;

    void add(bool is_computed, double least) {
      ++values;
      computed += is_computed ? 1 : 0;
      squares += is_computed ? least * least : 0;
    }
  };
  /// They count as judged, but for those that are also added as doubts.
  void add(std::uint32_t slot, const Tally& tally);
  /// `add` must get a whole range of the same origin that is as doubtful, sooner or later.
  void add_doubt(std::uint32_t slot, double width, std::uint32_t origin) {
    doubts_.back().push_back({width, slot, origin});
  }
  /// The census of later scalars.
  void append(WidthCensus later);

  [[nodiscard]] Summary summary() const;

 private:
  /// Too wide for its own magnitude; the RMS of its member, known only at the end, may still save it.
  struct Doubt {
    double width;
    std::uint32_t slot;
    std::uint32_t origin;
  };
  struct Squares {
    double of_words = 0;
    long double of_wider = 0;  ///< the square of a double needs the wider exponent
    std::uint64_t count = 0;
  };

  /// `least` is the end nearest to zero, so that wide ranges do not raise the scale that they are measured by.
  void add_computed(const ViewSite& site, double least) {
    ++computed_[site.slot];
    if (!std::isfinite(least)) return;
    Squares& squares = squares_[scalars_.slots()[site.slot].member];
    ++squares.count;
    if (numeric::size_of(site.type) <= 4) {
      squares.of_words += least * least;
    } else {
      squares.of_wider += static_cast<long double>(least) * least;
    }
  }

  const ViewScalars& scalars_;
  const analysis::Samples* samples_;
  std::uint64_t total_ = 0;
  std::uint64_t outside_domain_ = 0;
  std::uint64_t meant_undefined_ = 0;
  std::vector<std::uint64_t> computed_;                ///< by slot
  std::vector<Squares> squares_;                       ///< by member
  std::vector<std::vector<Doubt>> doubts_{1};          ///< in parts, which need not be copied
  std::map<std::uint32_t, ranges::Allowed> examples_;  ///< by origin
  std::map<std::uint32_t, std::pair<ranges::Allowed, std::uint64_t>>
      undefined_;  ///< by origin: an example, and the count
};

}  // namespace glparity::judge
