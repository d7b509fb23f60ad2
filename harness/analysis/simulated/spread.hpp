#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/analysis/ranges/ranges.hpp"
#include "harness/analysis/simulated/simulation.hpp"

namespace glparity::simulated {

/// One scalar of a job's memories, and how its bits are read.
struct Spot {
  ranges::ScalarPlace place;
  references::Fields fields = references::Fields::whole;
};

/// Between two values of a spot: infinite between a number and a NaN or an infinity, and for a packed word that of the
/// field which differs most. `value` may also be a double in place of a float.
double distance(numeric::Number value, numeric::Number own, references::Fields fields);

/// The values within `away` of `own`.
ranges::Allowed range_around(numeric::Number own, double away, references::Fields fields);

/// The part of a spread that is inside an allowed range, with that range's origin. The margin may take it further.
ranges::Allowed clipped(ranges::Allowed spread, const ranges::Allowed& allowed);

/// How far simulated runs land from `cpu`. It is a sample, and no proof.
class Spread {
 public:
  /// A value's spread is this many times its largest distance from `cpu`, and for a float at least so many ULP.
  static constexpr double margin = 4;

  /// Makes the runs that `simulation`, which must outlive it, lacks.
  Spread(Simulation& simulation, Disturbance disturbance);

  [[nodiscard]] numeric::Number centre(const Spot& spot) const { return load(plain_, spot); }
  /// The spread on each side of `cpu`'s value; infinite if some run gives no number.
  [[nodiscard]] double radius(const Spot& spot) const;
  /// The same as a range.
  [[nodiscard]] ranges::Allowed around(const Spot& spot) const;

  /// The least radius of any spread, so that a value as near as this needs no runs.
  static double least_radius(numeric::Number centre, references::Fields fields);

 private:
  friend class Comparison;
  using Memories = std::vector<std::span<const std::byte>>;

  struct Reach {
    double largest = 0;
    double second = 0;
    std::size_t run = 0;  ///< that has the largest
  };

  static Memories memories_of(const runtime::Job& job);
  static numeric::Number load(const Memories& memories, const Spot& spot);
  static double radius_for(double reach, numeric::Number centre, references::Fields fields);
  [[nodiscard]] Reach reach_of(const Spot& spot) const;

  Simulation& simulation_;
  Disturbance disturbance_;
  Memories plain_;
  std::vector<Memories> runs_;
};

/// Holds many values against a spread, and tells those that miss it from those that escape by chance.
///
/// Near a jump, such as a `floor` or the edge of the Mandelbrot set, all runs may fall on one side and a true value on
/// the other. So an escape gets a second look: runs with louder errors show whether it is near a jump, and leaving each
/// run out in turn shows how many escapes are usual.
class Comparison {
 public:
  struct Escape {
    std::uint64_t tag;
    double excess;  ///< its distance from `cpu`, in radii
  };
  struct Outcome {
    std::vector<Escape> misses;
    std::vector<Escape> excused;  ///< the sample cannot judge these
  };

  /// `spread` must outlive it.
  explicit Comparison(const Spread& spread) : spread_(spread), left_out_(spread.runs_.size()) {}

  /// `value` stands for anything within `slack` of it. `tag` is the caller's name for it.
  void add(std::uint64_t tag, const Spot& spot, numeric::Number value, double slack = 0);
  /// For a value whose spread is too wide to judge by. If it would be within `radius` but for one run, then that run
  /// has done what the values under test may do too.
  void add_unjudged(const Spot& spot, double radius);
  /// One of the same spread, with later values.
  void append(const Comparison& later);
  /// May make further runs.
  [[nodiscard]] Outcome conclude() const;

 private:
  struct Suspect {
    Escape escape;
    Spot spot;
    double distance;
    double radius;
    double loudest = 0;  ///< the largest distance of a loud run so far
  };

  void leave_out(const Spot& spot, const Spread::Reach& reach, double most_radius);

  const Spread& spread_;
  std::vector<Suspect> suspects_;
  std::vector<std::uint64_t> left_out_;  ///< by run: its escapes from the spread of the others
  double usual_distance_ = 0;            ///< the largest of those
};

}  // namespace glparity::simulated
