#include "harness/judge/check_judge.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "harness/judge/advice.hpp"
#include "harness/judge/mismatch.hpp"
#include "harness/judge/tallies.hpp"
#include "harness/judge/unordered.hpp"

namespace glparity::judge {

using model::Cause;
using model::Check;
using model::Status;
using references::Authority;

namespace {

std::string_view source_of_bound(Authority authority) {
  if (authority == Authority::specification) return "the bound is the specification's";
  return authority == Authority::deqp ? "the bound is dEQP's, as the specification gives none"
                                      : "the bound is glparity's policy, as the specification gives none";
}

class CheckJudge {
 public:
  CheckJudge(const Hearing& hearing, const Check& check, const std::vector<bool>* covered)
      : hearing_(hearing),
        evidence_(hearing.evidence),
        check_(check),
        reference_(std::get_if<model::Reference>(&check.expected)),
        scalars_(check.view),
        known_(reference_ != nullptr ? reference_->values(hearing.finished) : std::vector<model::KnownValue>{}),
        sides_{.check = check,
               .scalars = scalars_,
               .output = !hearing.plan.job.memories[check.view.memory]->has_contents(),
               .initial = memory_of(hearing.plan.job),
               .actual = memory_of(hearing.finished),
               .known = known_,
               .covered = covered} {
    if (reference_ != nullptr && known_.size() != scalars_.size()) {
      throw std::logic_error(fmt::format("{} has {} values, but `{}` has {}", reference_->description, known_.size(),
                                         check.view.name, scalars_.size()));
    }
  }

  CheckVerdict run() && {
    if (reference_ == nullptr) fetch_yardstick();
    Reordering reordering(sides_);
    const Sides paired = reordering.by_expected();
    const Differences differences = find_differences(paired);
    verdict_.meaningful = reference_ != nullptr || differences.changed;
    result().judged = differences.compared;
    result().unjudged = differences.undefined;
    result().error_ulp = differences.float_ulp;

    const bool tolerated = check_.tolerance.is_set() && differences.failures.count() == 0;
    // A kernel may store the values that were there already; only the ranges tell that from storing nothing.
    if (tolerated && verdict_.meaningful) {
      if (reference_ == nullptr && sides_.yardstick.empty()) conclude_without_ranges(paired, differences);
    } else if (evidence_.has_ranges()) {
      consult_ranges(paired, differences, reordering.gave_up());
    } else {
      conclude_without_ranges(paired, differences);
    }
    return std::move(verdict_);
  }

 private:
  model::Result& result() { return verdict_.result; }
  [[nodiscard]] std::span<const std::byte> memory_of(const runtime::Job& job) const {
    return job.memories[check_.view.memory]->read();
  }
  [[nodiscard]] std::string other_side() const { return reference_ != nullptr ? reference_->description : "cpu"; }

  void fetch_yardstick() {
    if (const runtime::Job* const yardstick = evidence_.yardstick()) sides_.yardstick = memory_of(*yardstick);
  }

  void consult_ranges(const Sides& paired, const Differences& differences, bool gave_up) {
    const bool by_tolerance = check_.tolerance.is_set();
    const std::vector<bool> all;
    const std::vector<bool>& suspects = by_tolerance && !check_.unordered ? differences.failed : all;
    // Without a yardstick a copy of an unwritten word looks like an escape, and a faulty range like a faulty driver.
    if (differences.failures.count() > 0) fetch_yardstick();
    Reordering reordering(sides_);
    const Sides ranged = reordering.by_ranges(evidence_);
    const Escapes escapes = find_escapes(ranged, evidence_, suspects, hearing_.options.function);
    verdict_.meaningful |= escapes.widths.judged + escapes.widths.unjudged > 0;
    if (by_tolerance && differences.failures.count() == 0) return;

    for (const ranges::Allowed& example : escapes.widths.examples) {
      if (std::optional<analysis::Finding> finding = evidence_.unstable(example))
        result().findings.push_back(*std::move(finding));
    }
    if (!by_tolerance) {
      result().judged = escapes.widths.judged;
      result().unjudged = escapes.widths.unjudged;
    }
    if (escapes.actual.count() > 0) {
      blame_backend(ranged, escapes);
    } else if (escapes.reference.count() > 0) {
      blame_reference(ranged, escapes);
    } else if (by_tolerance) {
      blame_tolerance(paired, differences);
      result().advice = advise_on_tolerance(ranged, escapes, result().findings);
    } else {
      weigh_widths(paired, differences, escapes.widths);
    }
    if (result().status == Status::fail && (gave_up || reordering.gave_up())) {
      result().fail(Cause::unknown, result().message + "; but the search for a partner of each element was cut short");
    }
  }

  void fail(Cause cause, const Sides& sides, const WorstSites& failures, std::string_view what, bool with_ranges) {
    const std::uint64_t total = std::max(result().judged + result().unjudged, failures.count());
    result().mismatched = failures.count();
    result().fail(cause, fmt::format("`{}`: {} of {} values{} {}", check_.view.name, failures.count(), total,
                                     check_.unordered ? ", taken in any order," : "", what));
    const Evidence* const ranges = with_ranges ? &evidence_ : nullptr;
    for (const ViewSite& site : failures.sites()) {
      result().mismatches.push_back(describe_mismatch(hearing_.plan, sides, site, ranges));
    }
    verdict_.witness = witness_of(sides, failures.sites().front(), cause == Cause::driver ? ranges : nullptr);
  }

  void blame_backend(const Sides& sides, const Escapes& escapes) {
    if (escapes.yardstick_escapes) {
      fail(Cause::unknown, sides, escapes.actual,
           "are outside the allowed range; but so is cpu, so the analysis of this kernel is at fault", true);
    } else if (hearing_.options.twin) {
      fail(Cause::reference, sides, escapes.actual, "of the C++ twin are outside what the kernel may return", true);
    } else {
      const ranges::Allowed allowed = evidence_.allowed(sides.place(escapes.actual.sites().front()));
      fail(Cause::driver, sides, escapes.actual,
           fmt::format("from {} are outside the allowed range; {}", hearing_.options.driver,
                       source_of_bound(allowed.authority)),
           true);
    }
  }

  void blame_reference(const Sides& sides, const Escapes& escapes) {
    const std::string within = check_.tolerance.is_set() ? ", even with " + describe(check_.tolerance) : "";
    fail(Cause::reference, sides, escapes.reference,
         fmt::format("of the reference ({}) are outside what this kernel may return{}", other_side(), within), true);
    result().advice.emplace_back(
        result().mismatches.front().actual
            ? "the backend did what the kernel says: either the reference is wrong, or the kernel is not what was meant"
            : "the kernel does not write all that the check covers: see the number of invocations and its bounds test");
  }

  void blame_tolerance(const Sides& sides, const Differences& differences) {
    fail(Cause::tolerance, sides, differences.failures,
         fmt::format("are legal, but miss {} against {}", describe(check_.tolerance), other_side()), !check_.unordered);
  }

  void weigh_widths(const Sides& sides, const Differences& differences, const WidthCensus::Summary& widths) {
    if (hearing_.options.wide_is_answer) return;
    if (const auto& wide = widths.too_wide) {
      result().conclude(Status::inconclusive,
                        fmt::format("`{}`: the allowed ranges of {} of {} computed values are too wide to judge them",
                                    wide->name, wide->unjudged, wide->computed));
      result().advice.push_back(advise_on_width(sides, differences, result().findings));
    } else if (hearing_.options.function) {
      result().findings.clear();  // samples from every exponent always meet some ill-conditioned spot
    }
  }

  void conclude_without_ranges(const Sides& sides, const Differences& differences) {
    const std::string obstacle = evidence_.obstacle();
    if (reference_ == nullptr && sides.yardstick.empty()) {
      result().conclude(Status::inconclusive,
                        fmt::format("`{}` has no reference, and cpu cannot be one: {}", check_.view.name, obstacle));
      result().advice.emplace_back("give its check `equals`");
    } else if (differences.failures.count() == 0) {
      return;
    } else if (check_.tolerance.is_set() || differences.beyond_rounding) {
      fail(Cause::unknown, sides, differences.failures,
           fmt::format("differ from {}, and no allowed range tells why: {}", other_side(), obstacle), false);
    } else {
      result().unjudged += differences.failures.count();
      result().judged -= differences.failures.count();
      result().conclude(Status::inconclusive,
                        fmt::format("`{}`: {} floats differ from {}, and there is no allowed range: {}",
                                    check_.view.name, differences.failures.count(), other_side(), obstacle));
      result().advice.push_back(advise_on_width(sides, differences, {}));
    }
  }

  const Hearing& hearing_;
  Evidence& evidence_;
  const Check& check_;
  const model::Reference* reference_;
  ViewScalars scalars_;
  std::vector<model::KnownValue> known_;
  Sides sides_;
  CheckVerdict verdict_;
};

}  // namespace

CheckVerdict judge_check(const Hearing& hearing, const Check& check, const std::vector<bool>* covered) {
  return CheckJudge(hearing, check, covered).run();
}

}  // namespace glparity::judge
