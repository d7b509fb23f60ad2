#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/analysis/coverage.hpp"
#include "harness/analysis/finding.hpp"
#include "harness/model/figures.hpp"
#include "harness/model/picture.hpp"
#include "harness/numeric/scalar.hpp"

namespace glparity::model {

enum class Status : std::uint8_t { pass, fail, inconclusive, skip, crash, timeout };
/// Whose fault a `fail` is.
enum class Cause : std::uint8_t { kernel, driver, tolerance, reference, limit, unknown };
/// How a result relates to a baseline, to the list of flakes, or to its own rerun.
enum class Expectation : std::uint8_t { expected, flake, unexpected_pass };

/// What `diff` makes of two versions of a kernel.
enum class Difference : std::uint8_t { identical, rounding, different };

/// As users spell them: "unexpected-pass".
std::string_view name_of(Status status);
std::string_view name_of(Cause cause);
std::string_view name_of(Expectation expectation);
std::string_view name_of(Difference difference);
std::optional<Status> find_status(std::string_view name);
std::optional<Cause> find_cause(std::string_view name);
std::optional<Expectation> find_expectation(std::string_view name);
std::optional<Difference> find_difference(std::string_view name);

/// One scalar that failed its check.
struct Mismatch {
  std::string path;                         ///< "bodies[3].velocity.y"
  std::optional<numeric::Number> actual;    ///< unset if the backend did not write it
  std::optional<numeric::Number> expected;  ///< the reference's value, or else that of `cpu`
  std::string allowed;                      ///< the allowed range, if it was needed
  std::string spread;                       ///< that of the simulated drivers, if it decided
  std::string error;                        ///< "3 ULP, 3.6e-07 absolute"
  std::string arguments;                    ///< of a function case: "x = 1.5 (0x3fc00000)"; or the pixel
};

/// One scalar of the value of an expression.
struct Component {
  std::string path;  ///< ".x"; empty for a scalar
  numeric::Number value;
  numeric::Number low;  ///< of the allowed range; where anything is allowed, the ends of the type
  numeric::Number high;
  std::string allowed;  ///< the range in words
  std::string spread;   ///< that of the simulated drivers, in words; empty if it says nothing new
};

/// An input that `glparity explore` found.
struct Find {
  std::optional<analysis::FindingKind> kind;  ///< unset if it only reaches code that had not run
  std::string file;                           ///< of the kernel
  int line = 0;
  std::string inputs;  ///< what differs from the case's own: "length = 1, x = -1"
  std::string saved;   ///< the case file, if one was written
};

/// What became of one case on one backend.
struct Result {
  std::string case_name;
  std::string file;  ///< that defines the case
  std::string backend;
  std::string device;
  std::string driver;
  bool hardware = false;

  Status status = Status::pass;
  std::optional<Cause> cause;  ///< set if and only if the status is `fail`
  std::optional<Expectation> expectation;
  std::string reason;      ///< why the baseline expects it
  bool bad_input = false;  ///< the case does not fit its kernels, and `message` says how: exit 2
  std::string message;     ///< of a skip: the reason

  std::uint64_t judged = 0;
  std::uint64_t sampled = 0;  ///< of the judged: those that rest on the spread of simulated drivers
  std::uint64_t unjudged = 0;
  std::uint64_t unwritten = 0;  ///< the scalars of outputs that no kernel wrote
  std::uint64_t mismatched = 0;
  std::optional<double> error_ulp;  ///< the largest finite distance of a float from its reference, or from `cpu`
  double seconds = 0;

  std::vector<analysis::Finding> findings;
  std::vector<Mismatch> mismatches;  ///< the worst few
  std::vector<std::string> advice;
  std::string log;          ///< of a compiler, or what the driver printed
  std::string explanation;  ///< the answer to `--explain`
  std::string repeat;       ///< a shell command that repeats this result

  analysis::Coverage coverage;  ///< on the CPU; empty if it is not known
  std::vector<Find> finds;
  std::vector<Picture> pictures;   ///< only for the HTML report
  std::uint64_t inputs_tried = 0;  ///< by `glparity explore`

  std::vector<Component> components;  ///< of `glparity eval`
  std::optional<SweepFigures> sweep;
  std::optional<BenchFigures> bench;
  std::optional<Difference> difference;   ///< of `glparity diff`; unset if it cannot tell
  std::optional<BenchFigures> old_bench;  ///< there `bench` is the new kernel's

  /// "case@backend", as baselines name it.
  [[nodiscard]] std::string name() const { return case_name + "@" + backend; }
  /// It neither passed nor was skipped.
  [[nodiscard]] bool went_wrong() const { return status != Status::pass && status != Status::skip; }
  /// It makes a run exit with 1.
  [[nodiscard]] bool fails_run() const;

  void fail(Cause whose, std::string why);
  /// For every status but `fail`.
  void conclude(Status other, std::string why);
};

}  // namespace glparity::model
