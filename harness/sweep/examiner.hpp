#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/sweep/question.hpp"
#include "harness/sweep/tally.hpp"
#include "references/accuracy.hpp"

namespace glparity::sweeps {

/// Judges the results of one backend one at a time, on one thread.
///
/// The allowed range always holds both neighbours of the exact value, so such a result needs no further look. Any other
/// goes to the model of allowed ranges.
class Examiner {
 public:
  /// `exact` is this thread's copy of the question's. All three must outlive the examiner.
  Examiner(const Question& question, const Subject& subject, exact::ExactFunction& exact);

  /// The reference at a point, as precise as the type of the result needs.
  std::span<const Exact> exact_at(const Point& point);
  [[nodiscard]] Observation observe(const Point& point, std::uint32_t component, numeric::Number actual,
                                    Exact exact) const;
  [[nodiscard]] std::optional<Special> special_input(const Point& point) const;
  /// The value of BinadeError::from for a point; 0 if its first argument is no float.
  [[nodiscard]] double binade_of(const Point& point) const;

  /// Adds a result to the figures, and judges it. Returns whether the error figures include it.
  bool examine(const Observation& observation);
  /// Only judges.
  void judge(const Observation& observation);
  /// Leaves the verdict to the model.
  void doubt(const Observation& observation);
  /// For a result that equals that of `cpu`, so that only its reference is in question.
  void doubt_reference(const Observation& observation);
  /// For results that miss the tolerance.
  void add_misses(const Observation& worst, std::uint64_t count = 1);

  /// Settles what is open, and starts a new tally.
  model::SweepFigures finish();
  /// Adds what only the whole sweep needs from the model: the ranges at its failures, and the bound in each binade.
  void annotate(model::SweepFigures& figures);

  /// The accuracy rule of the call, if that is one highp operation with a bound of its own.
  [[nodiscard]] const references::Accuracy* rule() const { return rule_; }
  [[nodiscard]] bool is_too_wide(double width, double magnitude) const;

  Tally tally;

 private:
  void hold_to_tolerance(const Observation& observation);
  [[nodiscard]] bool meets(const Observation& observation, double slack) const;
  [[nodiscard]] bool is_neighbour(const Observation& observation) const;
  bool is_flushed(const Observation& observation);
  [[nodiscard]] std::optional<Special> special(const Observation& observation) const;
  [[nodiscard]] double bound_at(const Point& point, double exact) const;
  void consult_model();
  std::vector<ranges::Allowed> ranges_at(std::span<const Point> points);
  void settle(Observation seen, const ranges::Allowed& allowed, std::vector<Observation>& unreached,
              std::vector<Observation>& unbounded);
  void weigh(const Observation& seen, const ranges::Allowed& allowed);
  [[nodiscard]] bool is_reachable(const Observation& seen, const ranges::Allowed& allowed) const;
  [[nodiscard]] bool is_legal_in_other_order(const Observation& seen) const;
  void settle_references(std::span<const Observation> unreached);
  void settle_unbounded(std::span<const Observation> unbounded);
  /// Counts a failure, unless it has missed a tolerance and so is counted already.
  void fail(const Observation& observation);
  Observation confirmed(const Observation& observation);
  [[nodiscard]] double bound_ulp(const Point& point, std::span<const ranges::Allowed> ranges);

  const Question& question_;
  const Subject& subject_;
  exact::ExactFunction& exact_;
  const references::Accuracy* rule_ = nullptr;
  const numeric::FloatFormat& format_;
  judge::Leeway leeway_;
  bool by_tolerance_;
  bool has_reference_;  ///< another than the call itself
  std::optional<bool> takes_nans_alike_;
  std::size_t misses_ = 0;
  double min_normal_;
  double max_;
  std::array<double, max_inputs> least_normal_{};  ///< by input; 0 for an integer
  std::vector<Exact> exacts_;
  std::vector<Observation> doubts_;
  std::optional<Point> flushed_;  ///< the last point with its subnormals at zero, and the reference there
  std::vector<Exact> at_flushed_;
};

}  // namespace glparity::sweeps
