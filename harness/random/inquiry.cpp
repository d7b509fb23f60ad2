#include "harness/random/inquiry.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/errors.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/random/kernel_case.hpp"
#include "harness/random/tree_shrinker.hpp"

namespace glparity::random {

namespace {

using Bugs = std::vector<const KnownBug*>;

class Inquiry {
 public:
  Inquiry(Driver& driver, const shader::Target& target) : driver_(driver), target_(target) {}

  /// Those that the driver has, and whose construct is in the kernel.
  [[nodiscard]] Bugs suspects_in(const Specimen& specimen, std::span<const KnownBug> bugs) const {
    Bugs suspects;
    for (const KnownBug& bug : bugs) {
      if (case_text(avoiding(bug, specimen.kernel, target_)) != specimen.text && driver_.has_bug(bug.name))
        suspects.push_back(&bug);
    }
    return suspects;
  }

  [[nodiscard]] TreeKernel without(const Bugs& bugs, TreeKernel kernel) const {
    for (const KnownBug* const bug : bugs) kernel = avoiding(*bug, kernel, target_);
    return kernel;
  }

  /// Of suspects that together explain the failure, those that are needed for that.
  [[nodiscard]] std::vector<std::string_view> causes_among(Bugs suspects, Specimen& specimen) const {
    for (const KnownBug* const bug : Bugs(suspects)) {
      Bugs others = suspects;
      std::erase(others, bug);
      if (!others.empty() && !specimen.try_on(driver_, without(others, specimen.kernel))) suspects = others;
    }
    std::vector<std::string_view> names;
    for (const KnownBug* const bug : suspects) names.push_back(bug->name);
    return names;
  }

  /// A smaller kernel must fail in the same way, and have no new kind of finding.
  [[nodiscard]] Incident shrunk(Specimen& start, Incident incident, std::span<const KnownBug> bugs,
                                double seconds) const {
    const base::Stopwatch watch;
    const std::set<analysis::FindingKind> findings = start.findings();
    const auto fails = [&](const TreeKernel& kernel) {
      if (watch.seconds() >= seconds) return false;
      try {
        Specimen smaller(kernel, target_);
        TreeKernel given = without(suspects_in(smaller, bugs), kernel);
        std::optional<Failure> failure = smaller.try_on(driver_, given);
        if (!failure || failure->kind != incident.failure.kind || !std::ranges::includes(findings, smaller.findings()))
          return false;
        incident = {.failure = *std::move(failure), .kernel = std::move(given)};
        return true;
      } catch (const Unsupported&) {
        return false;
      }
    };
    driver_.set_impatient(incident.failure.kind == Failure::Kind::hang);
    const TreeKernel smallest = shrink_kernel(start.kernel, target_, fails);
    fails(with_inputs_of(smallest, incident.failure.lane));
    driver_.set_impatient(false);
    return incident;
  }

 private:
  Driver& driver_;
  const shader::Target& target_;
};

}  // namespace

std::optional<Incident> inquire(Specimen& specimen, Driver& driver, const shader::Target& target,
                                std::span<const KnownBug> bugs, double seconds) {
  const std::optional<Failure> failure = specimen.try_on(driver);
  if (!failure) return std::nullopt;
  const Inquiry inquiry(driver, target);
  try {
    const Bugs suspects = inquiry.suspects_in(specimen, bugs);
    TreeKernel rewritten = inquiry.without(suspects, specimen.kernel);
    const std::optional<Failure> rest = suspects.empty() ? failure : specimen.try_on(driver, rewritten);
    if (!rest) return Incident{*failure, inquiry.causes_among(suspects, specimen), specimen.kernel};
    return inquiry.shrunk(specimen, {.failure = *rest, .kernel = std::move(rewritten)}, bugs, seconds);
  } catch (const Unsupported&) {
    return Incident{*failure, {}, specimen.kernel};  // what has failed must not end as a skip
  }
}

}  // namespace glparity::random
