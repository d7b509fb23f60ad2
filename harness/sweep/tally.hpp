#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "harness/model/figures.hpp"
#include "harness/sweep/axes.hpp"
#include "harness/sweep/error.hpp"

namespace glparity::sweeps {

/// One scalar result beside the exact one.
struct Observation {
  Point point{};
  std::uint32_t component = 0;
  numeric::Number actual;
  Exact exact;
  double ulp = 0;  ///< never NaN: a NaN is infinitely far from any number
  double abs = 0;
  bool escapes = false;  ///< it is known to be outside its allowed range
};

/// Why a result is left out of the error figures. The first that applies counts.
enum class Special : std::uint8_t {
  nan_input,
  infinite_input,
  subnormal_input,
  zero_input,
  outside_domain,
  overflow,
  underflow,
};

/// The counts and the worst observations of one part of a sweep on one backend.
class Tally {
 public:
  Tally();

  /// `binade` is a value of BinadeError::from.
  [[nodiscard]] double worst_in(double binade) const;
  [[nodiscard]] double worst_abs() const { return worst_abs_ ? worst_abs_->abs : -1; }

  // Each keeps the observation if it is among the worst.
  void offer(double binade, const Observation& observation);
  void offer_abs(const Observation& observation);
  void add_beyond_bound(const Observation& observation);
  void add_failures(const Observation& worst, std::uint64_t count = 1);
  /// For a failure that is counted already.
  void list_failure(const Observation& observation);
  [[nodiscard]] std::span<const Observation> failures() const { return failures_; }

  void add_error(double ulp);
  /// `worst` is the largest of the errors.
  void add_errors(std::span<const float> errors, float worst);
  void add_special(Special kind, double result, const numeric::FloatFormat& format);
  void add_specials(Special kind, std::span<const float> results, const numeric::FloatFormat& format);

  /// `confirm` gives what MPFR makes of an observation.
  [[nodiscard]] model::SweepFigures figures(const std::function<model::SweepCase(const Observation&)>& confirm) const;

  model::SweepFigures counts;  ///< without any worst case

 private:
  std::map<double, Observation> binades_;
  std::optional<Observation> worst_abs_;
  std::optional<Observation> beyond_bound_;
  std::vector<Observation> failures_;
};

}  // namespace glparity::sweeps
