#include "harness/judge/check_judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "harness/analysis/simulated/amplifier.hpp"
#include "harness/judge/advice.hpp"
#include "harness/judge/circumstances.hpp"
#include "harness/judge/fragility.hpp"
#include "harness/judge/mismatch.hpp"
#include "harness/judge/sampling.hpp"
#include "harness/judge/tallies.hpp"
#include "harness/judge/unordered.hpp"

namespace glparity::judge {

using model::Check;

using references::Authority;
using simulated::Disturbance;

namespace {

std::string_view source_of_bound(Authority authority) {
  if (authority == Authority::specification) return "the bound is the specification's";
  if (authority == Authority::vulkan) return "the bound is that of Vulkan's precision rules";
  return authority == Authority::deqp ? "the bound is dEQP's, as the specification gives none"
                                      : "the bound is glparity's policy, as the specification gives none";
}

constexpr std::string_view either_is_wrong =
    "the backend did what the kernel says: either the reference is wrong, or the kernel is not what was meant";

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
               .covered = covered,
               .samples = hearing.options.function && hearing.plan.samples ? &*hearing.plan.samples : nullptr} {
    if (reference_ != nullptr && known_.size() != scalars_.size()) {
      throw std::logic_error(fmt::format("{} has {} values, but `{}` has {}", reference_->description, known_.size(),
                                         check.view.name, scalars_.size()));
    }
  }

  CheckFacts run() && {
    if (reference_ == nullptr || sides_.samples != nullptr) fetch_yardstick();
    if (filling_may_be_a_value() && evidence_.has_ranges()) sides_.evidence = &evidence_;
    Reordering reordering(sides_);
    const Sides paired = reordering.by_expected();
    const Differences differences = find_differences(paired);
    facts_.changed = differences.changed;
    facts_.differs = differences.failures.count() > 0;
    facts_.meaningful = reference_ != nullptr || differences.changed;
    result().judged = differences.compared;
    result().unjudged = differences.undefined;
    result().unwritten = differences.unwritten;
    result().error_ulp = differences.float_ulp;
    if (check_.tolerance.is_set() && differences.zeros_meet && differences.expects_more &&
        !hearing_.options.checks_only) {
      facts_.remarks.push_back(weak_tolerance(check_.view.name, check_.tolerance, check_.file, check_.line));
    }

    const bool tolerated = check_.tolerance.is_set() && differences.failures.count() == 0;
    // A kernel may store the values that were there already; only the ranges tell that from storing nothing.
    if (tolerated && facts_.meaningful) {
      if (reference_ == nullptr && sides_.yardstick.empty()) {
        conclude_without_ranges(paired, differences);
      } else if (hearing_.options.policy.looks && !hearing_.options.checks_only) {
        if (auto fragility = find_fragility(sides_, evidence_)) facts_.remarks.push_back(*std::move(fragility));
      }
    } else if (evidence_.has_ranges()) {
      consult_ranges(paired, differences);
    } else {
      conclude_without_ranges(paired, differences);
    }
    return std::move(facts_);
  }

 private:
  model::Result& result() { return facts_.result; }

  [[nodiscard]] std::span<const std::byte> memory_of(const runtime::Job& job) const {
    return job.memories[check_.view.memory]->read();
  }
  [[nodiscard]] std::string other_side() const { return reference_ != nullptr ? reference_->description : "cpu"; }

  void fetch_yardstick() {
    if (const runtime::Job* const yardstick = evidence_.yardstick()) sides_.yardstick = memory_of(*yardstick);
  }

  /// A tolerance needs no ranges, unless its verdict depends on who left the filling of an output.
  [[nodiscard]] bool filling_may_be_a_value() const {
    if (!sides_.output || scalars_.size() == 0) return false;
    if (!check_.tolerance.is_set()) return true;
    bool found = false;
    sides_.for_each([&](const ViewSite& site) {
      if (found || !sides_.is_unchanged(sides_.actual, site)) return;
      const std::optional<numeric::Number> expected = sides_.expected(site);
      found = !sides_.is_marked(site) || (expected && meets(check_.tolerance, load(sides_.actual, site), *expected));
    });
    return found;
  }

  void consult_ranges(const Sides& paired, const Differences& differences) {
    const bool by_tolerance = check_.tolerance.is_set();
    const std::vector<bool> all;
    const std::vector<bool>& suspects = by_tolerance && !check_.unordered ? differences.failed : all;
    // Without a yardstick a faulty range looks like a faulty driver.
    if (differences.failures.count() > 0) fetch_yardstick();
    sides_.evidence = &evidence_;
    Reordering reordering(sides_);
    const Sides ranged = reordering.by_ranges(evidence_);
    const Escapes escapes = find_escapes(ranged, evidence_, suspects);
    const WidthCensus::Summary& widths = escapes.widths;
    facts_.meaningful |= widths.judged + widths.unjudged > 0;
    if (by_tolerance && differences.failures.count() == 0) return;
    if (!by_tolerance) {
      result().judged = widths.judged;
      result().unjudged = widths.unjudged;
    }

    if (escapes.actual.count() > 0) {
      complain_of_escapes(ranged, escapes);
    } else if (escapes.not_finite.count() > 0 && differences.incomparable) {
      complain_of_not_finite(ranged, escapes.not_finite);
    } else if (escapes.reference.count() > 0) {
      complain_of_reference(ranged, escapes.reference);
    } else if (by_tolerance) {
      explain_miss(paired, ranged, differences, escapes);
    } else {
      consult_spreads(paired, ranged, differences, widths);
    }
  }

  /// For values that are inside their ranges, and miss the tolerance.
  void explain_miss(const Sides& paired, const Sides& ranged, const Differences& differences, const Escapes& escapes) {
    Sampling sampling(ranged, escapes.widths, evidence_);
    if (sampling.beyond_rounding().count() > 0) return complain_of_inexact(ranged, sampling);
    const std::optional<Sampling::WideValues> wide = sampling.judge_wide_values(differences.failed);
    if (wide && wide->actual.count() > 0) return complain_of_strays(ranged, wide->actual, sampling);
    complain(Symptom::missed, paired, differences.failures,
             fmt::format("are legal, but miss {} against {}", describe(check_.tolerance), other_side()),
             !check_.unordered)
        .advice = advise_on_tolerance(hearing_.plan.job, ranged, evidence_, escapes,
                                      remark_on((wide ? wide->widths : escapes.widths).examples));
  }

  /// For values and references that are inside their ranges.
  void consult_spreads(const Sides& paired, const Sides& ranged, const Differences& differences,
                       const WidthCensus::Summary& widths) {
    Sampling sampling(ranged, widths, evidence_);
    const std::optional<Sampling::WideValues> wide =
        hearing_.options.wide_is_answer ? std::nullopt : sampling.judge_wide_values();
    if (wide) {
      result().judged = wide->widths.judged;
      result().sampled = wide->sampled;
      result().unjudged = wide->widths.unjudged;
    }
    const bool is_ideal = reference_ != nullptr && reference_->ideal;
    if (is_ideal && sampling.beyond_rounding().count() > 0) return complain_of_inexact(ranged, sampling);
    // Where most spreads are too wide, the others are narrow by chance, and a few of those are bound to be missed.
    const bool is_chance = wide && wide->widths.too_wide && 4 * wide->actual.count() <= wide->sampled;
    if (wide && wide->actual.count() > 0 && !is_chance) return complain_of_strays(ranged, wide->actual, sampling);
    if (wide && wide->reference.count() > 0) {
      complain_by_spread(
          Symptom::inexact, ranged, wide->reference, sampling, Disturbance::legal,
          fmt::format("of the reference ({}) are outside the spread of the simulated drivers", other_side()))
          .advice = {std::string(either_is_wrong)};
      return;
    }
    if (hearing_.options.policy.looks && sampling.beyond_rounding().count() > 0) suspect_reference(ranged, sampling);
    // A spread is narrow there only if these inputs happen to fit 16 bits.
    for (const ranges::Allowed& example :
         wide && !wide->widths.too_wide ? widths.examples : std::vector<ranges::Allowed>{}) {
      const std::optional<ranges::Instability> instability = evidence_.instability(example);
      if (instability && instability->is_coarse) facts_.remarks.push_back(instability->warning);
    }
    weigh_widths(paired, differences, wide ? wide->widths : widths, wide.has_value());
  }

  Complaint& complain_by_spread(Symptom symptom, const Sides& sides, const WorstSites& failures,
                                const Sampling& sampling, Disturbance disturbance, std::string_view what) {
    Complaint& complaint = complain(symptom, sides, failures, what, false);
    const std::vector<ViewSite> sites = failures.sites();
    for (std::size_t i = 0; i < sites.size(); ++i)
      complaint.mismatches[i].spread = sampling.spread_at(sites[i], disturbance).text();
    const ranges::Allowed worst = sampling.spread_at(sites.front(), disturbance);
    if (symptom == Symptom::stray) complaint.witness = {sides.place(sites.front()), worst.low, worst.high};
    return complaint;
  }

  void complain_of_inexact(const Sides& sides, Sampling& sampling) {
    const bool by_tolerance = check_.tolerance.is_set();
    Complaint& complaint =
        complain_by_spread(Symptom::inexact, sides, sampling.beyond_rounding(), sampling, Disturbance::rounding,
                           fmt::format("of the reference ({}) are further from cpu than {}", other_side(),
                                       by_tolerance ? describe(check_.tolerance) + " and its rounding together"
                                                    : "its rounding explains"));
    complaint.advice = {
        "cpu rounds every operation correctly, so no driver's error is behind this: either the reference is wrong, or "
        "the kernel is not what was meant"};
    if (!by_tolerance)
      complaint.advice.emplace_back(
          "if the kernel only approximates the reference, give the tolerance that the values' use needs");
  }

  void complain_of_strays(const Sides& sides, const WorstSites& failures, const Sampling& sampling) {
    const std::string source = hearing_.options.twin ? "of the C++ twin" : "from " + hearing_.options.driver;
    complain_by_spread(
        Symptom::stray, sides, failures, sampling, Disturbance::legal,
        fmt::format(
            "{} are outside the spread of the simulated drivers, though inside ranges that are too wide to judge by",
            source))
        .advice = {
        "a spread is a sample and no proof: compare with another driver, or check fewer steps, whose ranges are narrow "
        "enough to blame one"};
  }

  void suspect_reference(const Sides& sides, Sampling& sampling) {
    const WorstSites& far = sampling.beyond_rounding();
    const ViewSite worst = far.sites().front();
    facts_.remarks.push_back(
        {.kind = analysis::FindingKind::suspect_reference,
         .warning = true,
         .file = check_.file,
         .line = check_.line,
         .message = fmt::format(
             "{} of {} values of the reference ({}) are legal, but further from cpu than rounding explains: `{}` is "
             "{}, and cpu gives {}. "
             "Unless they were recorded on a driver, the kernel or the reference is not what was meant",
             far.count(), result().judged + result().unjudged, other_side(), path_of(check_.view, worst.offset),
             sides.known[worst.index].number.decimal(), sampling.spread_at(worst, Disturbance::rounding).text())});
  }

  /// Warns of the operations at which these ranges became wide.
  std::vector<ranges::Instability> remark_on(std::span<const ranges::Allowed> examples) {
    std::vector<ranges::Instability> found;
    for (const ranges::Allowed& example : examples) {
      if (std::optional<ranges::Instability> instability = evidence_.instability(example)) {
        facts_.remarks.push_back(found.emplace_back(*std::move(instability)).warning);
      }
    }
    return found;
  }

  Complaint& complain(Symptom symptom, const Sides& sides, const WorstSites& failures, std::string_view what,
                      bool with_ranges) {
    const std::uint64_t total = std::max(result().judged + result().unjudged, failures.count());
    Complaint& complaint =
        facts_.complain(symptom, fmt::format("`{}`: {} of {} values{} {}", check_.view.name, failures.count(), total,
                                             check_.unordered ? ", taken in any order," : "", what));
    complaint.mismatched = failures.count();
    complaint.failed = {check_.view.memory, failures.words()};
    const Evidence* const ranges = with_ranges ? &evidence_ : nullptr;
    for (const ViewSite& site : failures.sites())
      complaint.mismatches.push_back(describe_mismatch(hearing_.plan, sides, site, ranges));
    complaint.witness = witness_of(sides, failures.sites().front(), symptom == Symptom::escape ? ranges : nullptr);
    return complaint;
  }

  void complain_of_escapes(const Sides& sides, const Escapes& escapes) {
    const ranges::Allowed allowed = evidence_.allowed(sides.place(escapes.actual.sites().front()));
    const std::string what = hearing_.options.twin
                                 ? "of the C++ twin are outside what the kernel may return"
                                 : fmt::format("from {} are outside the allowed range; {}", hearing_.options.driver,
                                               source_of_bound(allowed.authority));
    Complaint& complaint = complain(Symptom::escape, sides, escapes.actual, what, true);
    if (escapes.yardstick_escapes) complaint.circumstances.push_back(cpu_escapes_too());
  }

  void complain_of_not_finite(const Sides& sides, const WorstSites& failures) {
    const ViewSite worst = failures.sites().front();
    const bool only_on_cpu = std::isfinite(load(sides.actual, worst).to_double());
    complain(Symptom::not_finite, sides, failures,
             fmt::format("are NaN{} where {} has a number", only_on_cpu ? " on cpu" : " or infinite",
                         reference_ != nullptr ? fmt::format("the reference ({})", other_side()) : other_side()),
             true);
    remark_on(std::array{evidence_.allowed(sides.place(worst))});
  }

  void complain_of_reference(const Sides& sides, const WorstSites& failures) {
    const std::string within = check_.tolerance.is_set() ? ", even with " + describe(check_.tolerance) : "";
    Complaint& complaint = complain(
        Symptom::unreachable, sides, failures,
        fmt::format("of the reference ({}) are outside what this kernel may return{}", other_side(), within), true);
    complaint.advice.emplace_back(
        complaint.mismatches.front().actual
            ? either_is_wrong
            : "the kernel does not write all that the check covers: see the number of invocations and its bounds test");
  }

  void weigh_widths(const Sides& sides, const Differences& differences, const WidthCensus::Summary& widths,
                    bool is_sampled) {
    if (sides.samples != nullptr) {
      const auto meant = static_cast<std::uint64_t>(std::ranges::count(sides.samples->meant, true));
      const std::uint64_t results = meant * (scalars_.size() / sides.samples->meant.size());
      facts_.undefined_share =
          static_cast<double>(widths.meant_undefined) / static_cast<double>(std::max<std::uint64_t>(results, 1));
      remark_on(widths.undefined_examples);
      // Samples from every exponent always meet some ill-conditioned spot.
      if (!widths.too_wide) return;
    }
    if (hearing_.options.wide_is_answer) {
      sides.for_each([&](const ViewSite& site) { remark_on(std::array{evidence_.allowed(sides.place(site))}); });
      return;
    }
    // Where the ranges grow wide says little about a value that the spread has judged or has come near to.
    const auto is_open = [](const ranges::Allowed& example) { return example.is_open; };
    if (is_sampled && !widths.too_wide && std::ranges::none_of(widths.examples, is_open)) return;
    std::vector<ranges::Instability> unstable = remark_on(widths.examples);
    if (!widths.too_wide) return;
    if (is_sampled && std::ranges::none_of(widths.examples, is_open)) name_amplifier(unstable);
    const auto& [name, unjudged, computed] = *widths.too_wide;
    facts_.complain(
        Symptom::undecided,
        fmt::format("`{}`: the allowed ranges of {} of {} computed values are too wide to judge them{}", name, unjudged,
                    computed, is_sampled ? ", and so is the spread of the simulated drivers" : ""),
        {advise_on_width(sides, evidence_, differences, unstable)});
  }

  /// Keeps of the `unstable` warnings those at the line that amplifies the error, or else adds one there.
  void name_amplifier(std::vector<ranges::Instability>& unstable) {
    const std::optional<analysis::Finding> amplifier =
        simulated::find_amplifier(*evidence_.simulation(), check_.view.memory);
    if (!amplifier) return;
    const auto is_elsewhere = [&](const analysis::Finding& other) {
      return other.kind == amplifier->kind &&
             std::tie(other.file, other.line) != std::tie(amplifier->file, amplifier->line);
    };
    std::erase_if(facts_.remarks, is_elsewhere);
    std::erase_if(unstable, [&](const ranges::Instability& other) { return is_elsewhere(other.warning); });
    facts_.remarks.push_back(*amplifier);
  }

  void conclude_without_ranges(const Sides& sides, const Differences& differences) {
    const std::string obstacle = evidence_.obstacle();
    if (reference_ == nullptr && sides.yardstick.empty()) {
      facts_.complain(Symptom::undecided,
                      fmt::format("`{}` has no reference, and cpu cannot be one: {}", check_.view.name, obstacle),
                      {"give its check `equals`"});
    } else if (differences.failures.count() == 0) {
      return;
    } else if (check_.tolerance.is_set() || differences.beyond_rounding ||
               (reference_ != nullptr && differences.incomparable)) {
      complain(Symptom::unexplained, sides, differences.failures,
               fmt::format("differ from {}, and no allowed range tells why: {}", other_side(), obstacle), false);
    } else {
      result().unjudged += differences.failures.count();
      result().judged -= differences.failures.count();
      facts_.complain(Symptom::undecided,
                      fmt::format("`{}`: {} floats differ from {}, and there is no allowed range: {}", check_.view.name,
                                  differences.failures.count(), other_side(), obstacle),
                      {advise_on_width(sides, evidence_, differences, {})});
    }
  }

  const Hearing& hearing_;
  Evidence& evidence_;
  const Check& check_;
  const model::Reference* reference_;
  ViewScalars scalars_;
  std::vector<model::KnownValue> known_;
  Sides sides_;
  CheckFacts facts_;
};

}  // namespace

CheckFacts judge_check(const Hearing& hearing, const Check& check, const std::vector<bool>* covered) {
  return CheckJudge(hearing, check, covered).run();
}

analysis::Finding weak_tolerance(const std::string& name, const model::Tolerance& tolerance, std::string file,
                                 int line) {
  const bool is_percent = tolerance.rel && *tolerance.rel >= 1;
  return {.kind = analysis::FindingKind::weak_check,
          .warning = true,
          .file = std::move(file),
          .line = line,
          .message = fmt::format(
              "`{}` would meet {} even if it were all zeros; {}", name, describe(tolerance),
              is_percent ? "`rel` is a share, so 1% is 0.01" : "make the tolerance small beside the values")};
}

}  // namespace glparity::judge
