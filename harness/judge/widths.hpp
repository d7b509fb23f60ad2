#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/analysis/ranges/allowed.hpp"
#include "harness/judge/view_scalars.hpp"

namespace glparity::judge {

/// Decides which allowed ranges are narrow enough for a value inside them to mean something.
class WidthCensus {
 public:
  struct Summary {
    std::uint64_t judged = 0;
    std::uint64_t unjudged = 0;
    /// The first member or component in which over half of the computed values are unjudged.
    struct TooWide {
      std::string name;
      std::uint64_t unjudged = 0;
      std::uint64_t computed = 0;
    };
    std::optional<TooWide> too_wide;
    /// One unjudged range for each of the commonest operations at which a width jumped.
    std::vector<ranges::Allowed> examples;
  };

  /// With `function`, values of which GLSL promises nothing are unjudged but never make a member too wide.
  WidthCensus(const ViewScalars& scalars, bool function);

  void add(const ViewSite& site, const ranges::Allowed& allowed);
  void add_judged() { ++total_; }
  [[nodiscard]] Summary summary() const;

 private:
  /// Too wide for its own magnitude; the RMS of its member, known only at the end, may still save it.
  struct Doubt {
    double width;
    std::uint32_t slot;
    std::uint32_t origin;
  };
  struct Squares {
    long double sum = 0;  ///< the square of a double needs the wider exponent
    std::uint64_t count = 0;
  };

  const ViewScalars& scalars_;
  bool function_;
  std::uint64_t total_ = 0;
  std::uint64_t outside_domain_ = 0;
  std::vector<std::uint64_t> computed_;  ///< by slot
  std::vector<Squares> squares_;         ///< by member
  std::vector<Doubt> doubts_;
  std::map<std::uint32_t, ranges::Allowed> examples_;  ///< by origin
};

}  // namespace glparity::judge
