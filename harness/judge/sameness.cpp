#include "harness/judge/sameness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/mismatch.hpp"
#include "harness/judge/rounding.hpp"
#include "harness/judge/tallies.hpp"
#include "harness/judge/unordered.hpp"

namespace glparity::judge {

using numeric::Number;

namespace {

/// Reordering a sum changes its error by less than this.
constexpr double notable_loss = 16;

/// Whether some schedule has been seen to change a value.
bool varies(Analysis* analysis, std::size_t memory, const ViewSite& site) {
  const findings::Inspection* const inspection = analysis != nullptr ? analysis->inspection() : nullptr;
  return inspection != nullptr && inspection->order.variations.contains(memory) &&
         inspection->order.marks.contains(memory, site.offset);
}

class VersionJudge {
 public:
  VersionJudge(const model::Plan& plan, const model::Check& check, Analysis& now, const Earlier& earlier,
               Symptom symptom)
      : plan_(plan), check_(check), now_(now), earlier_(earlier), symptom_(symptom), scalars_(check.view) {}

  Sameness run() && {
    runtime::Memory& initial = *plan_.job.memories[check_.view.memory];
    const Sides sides{.check = check_,
                      .scalars = scalars_,
                      .output = !initial.has_contents(),
                      .initial = initial.read(),
                      .actual = now_.repeatable_result()->memories[check_.view.memory]->read(),
                      .yardstick = earlier_.bytes};
    bool any_varies = false;
    sides.for_each([&](const ViewSite& site) {
      found_.is_touched = found_.is_touched || !is_untouched(sides, site);
      ++(value_in(sides, sides.actual, site) || value_in(sides, sides.yardstick, site) ? found_.result.judged
                                                                                       : found_.result.unwritten);
      if (is_identical(sides, site)) return;
      ++found_.differing;
      any_varies = any_varies || depends_on_order(site);
    });
    if (found_.differing == 0) return std::move(found_);

    is_open_to_order_ = any_varies && !check_.unordered;
    found_.is_reordered = check_.unordered = (check_.unordered || any_varies) && array_in(check_.view) != nullptr;
    if (check_.tolerance.is_set()) {
      Reordering reordering(sides);
      const Sides paired = reordering.by_expected();
      complain(paired, find_differences(paired).failures, describe(check_.tolerance));
    } else {
      judge_by_rounding(sides);
    }
    return std::move(found_);
  }

 private:
  /// Nothing where it is not written. The 0 in a narrow channel of an image counts as a value.
  static std::optional<Number> value_in(const Sides& sides, std::span<const std::byte> memory, const ViewSite& site) {
    if (sides.is_marked(site) && sides.is_unchanged(memory, site)) return std::nullopt;
    return load(memory, site);
  }
  static bool is_identical(const Sides& sides, const ViewSite& site) {
    return value_in(sides, sides.actual, site) == value_in(sides, sides.yardstick, site);
  }
  static bool is_untouched(const Sides& sides, const ViewSite& site) {
    return sides.is_unchanged(sides.actual, site) && sides.is_unchanged(sides.yardstick, site);
  }
  [[nodiscard]] bool depends_on_order(const ViewSite& site) const {
    return varies(&now_, check_.view.memory, site) || varies(earlier_.analysis, earlier_.memory, site);
  }

  void judge_by_rounding(const Sides& sides) {
    rounding_.emplace(now_, check_.view.memory);
    radii_ = rounding_->radii(scalars_);
    earlier_radii_ = earlier_.radii();
    if (auto note = note_lost_accuracy(check_.view, radii_, earlier_radii_, earlier_.name)) {
      found_.result.advice.push_back(*std::move(note));
      for (std::size_t i = 0; earlier_.holds_accuracy && i < radii_.size(); ++i)
        radii_[i] = std::min(radii_[i], earlier_radii_[i]);
    }
    earlier_radii_.resize(radii_.size());
    if (check_.unordered) check_.tolerance = {.abs = share_largest(radii_) + share_largest(earlier_radii_)};
    Reordering reordering(sides);
    const Sides paired = reordering.by_expected();

    std::vector<bool> is_miss(scalars_.size());
    std::vector<bool> is_unjudged(scalars_.size());
    paired.for_each([&](const ViewSite& site) { is_miss[site.index] = excess(paired, site) > 1; });
    if (!check_.unordered) look_again(paired, is_miss, is_unjudged);

    WidthCensus census(scalars_);
    WorstSites misses;
    std::uint64_t left_to_order = 0;
    paired.for_each([&](const ViewSite& site) {
      if (is_untouched(paired, site)) return;
      const Number value = load(paired.actual, site);
      const references::Fields fields = rounding_->spot(site).fields;
      if (is_miss[site.index] && is_open_to_order_ && depends_on_order(site)) {
        ++left_to_order;
      } else if (is_miss[site.index]) {
        misses.add(site, excess(paired, site));
      } else if (std::isnan(value.to_double()) && excess(paired, site) == 0) {
        census.add_judged();
      } else if (is_identical(paired, site)) {
        census.add(site, simulated::range_around(value, 0, fields));
      } else {
        const Deviation error = deviation(value, load(paired.yardstick, site));
        if (std::isfinite(error.ulp) && !is_unjudged[site.index]) found_.largest.include(error);
        census.add(site, simulated::range_around(value, is_unjudged[site.index] ? references::infinity : radius(site),
                                                 fields));
      }
    });
    const WidthCensus::Summary widths = census.summary();
    found_.result.unjudged = widths.unjudged + left_to_order;
    found_.result.judged -= found_.result.unjudged;
    complain(paired, misses, "rounding explains");
    if (misses.count() == 0) doubt(widths, left_to_order);
  }

  /// An element in any order may come from any place, so it gets the largest radius. Returns that of all floats.
  double share_largest(std::vector<double>& radii) const {
    std::vector<double> by_slot(scalars_.slots().size());
    double of_floats = 0;
    scalars_.for_each([&](const ViewSite& site) {
      if (!std::isfinite(radii[site.index])) return;
      by_slot[site.slot] = std::max(by_slot[site.slot], radii[site.index]);
      if (numeric::is_float(site.type)) of_floats = std::max(of_floats, radii[site.index]);
    });
    scalars_.for_each(
        [&](const ViewSite& site) { radii[site.index] = std::max(radii[site.index], by_slot[site.slot]); });
    return of_floats;
  }

  [[nodiscard]] double radius(const ViewSite& site) const { return radii_[site.index] + earlier_radii_[site.index]; }

  /// The distance between the two values, in radii.
  [[nodiscard]] double excess(const Sides& sides, const ViewSite& site) const {
    if (is_identical(sides, site)) return 0;
    const std::optional<Number> value = value_in(sides, sides.actual, site);
    const std::optional<Number> old = value_in(sides, sides.yardstick, site);
    if (std::isinf(radius(site))) return 1;
    if (!value || !old) return references::infinity;
    const double distance = simulated::distance(*old, *value, rounding_->spot(site).fields);
    if (distance == 0) return 0;
    return radius(site) == 0 ? 1 + distance : distance / radius(site);
  }

  /// Takes out of the misses those that one of the versions may have by chance, near a jump.
  void look_again(const Sides& sides, std::vector<bool>& is_miss, std::vector<bool>& is_unjudged) const {
    const auto look = [&](const Rounding& own, std::span<const std::byte> other, const std::vector<double>& slack) {
      if (own.spread() == nullptr) return;
      simulated::Comparison comparison(*own.spread());
      sides.for_each([&](const ViewSite& site) {
        const simulated::Spot spot = own.spot(site);
        comparison.add(site.index, spot, is_miss[site.index] ? load(other, site) : own.spread()->centre(spot),
                       slack[site.index]);
      });
      for (const simulated::Comparison::Escape& escape : comparison.conclude().excused) {
        is_miss[escape.tag] = false;
        is_unjudged[escape.tag] = true;
      }
    };
    const auto any_miss = [&] { return std::ranges::find(is_miss, true) != is_miss.end(); };
    if (any_miss()) look(*rounding_, sides.yardstick, earlier_radii_);
    if (any_miss() && earlier_.analysis != nullptr)
      look(Rounding(*earlier_.analysis, earlier_.memory), sides.actual, radii_);
  }

  void complain(const Sides& sides, const WorstSites& misses, std::string_view bound) {
    if (misses.count() == 0) return;
    Complaint& complaint = found_.complain(
        symptom_, fmt::format("`{}`: {} of {} values{} differ from {} by more than {}", check_.view.name,
                              misses.count(), found_.result.judged + found_.result.unjudged,
                              check_.unordered ? ", taken in any order," : "", earlier_.name, bound));
    complaint.mismatched = misses.count();
    for (const ViewSite& site : misses.sites()) {
      model::Mismatch& mismatch = complaint.mismatches.emplace_back(describe_mismatch(plan_, sides, site, nullptr));
      mismatch.actual = value_in(sides, sides.actual, site);
      mismatch.expected = value_in(sides, sides.yardstick, site);
      if (!mismatch.expected) mismatch.error = fmt::format("{} leaves it unwritten", earlier_.name);
      if (rounding_ && mismatch.actual && mismatch.expected && radius(site) > 0)
        mismatch.spread =
            simulated::range_around(*mismatch.expected, radius(site), rounding_->spot(site).fields).text();
    }
  }

  void doubt(const WidthCensus::Summary& widths, std::uint64_t left_to_order) {
    if (left_to_order > 0) {
      found_.complain(Symptom::undecided,
                      fmt::format("`{}`: {} values differ from {}, but they also change with the order of invocations",
                                  check_.view.name, left_to_order, earlier_.name),
                      {"if its elements may come in any order, give it a check with `unordered = true`"});
    } else if (widths.too_wide) {
      const auto& [name, unjudged, computed] = *widths.too_wide;
      found_.complain(
          Symptom::undecided,
          fmt::format("`{}`: {} of {} values differ from {}, and rounding is too wide there to tell if that "
                      "is a change",
                      name, unjudged, computed, earlier_.name),
          {"compare fewer steps, or inputs on which the kernel does not amplify its errors"});
    }
  }

  const model::Plan& plan_;
  model::Check check_;
  Analysis& now_;
  const Earlier& earlier_;
  Symptom symptom_;
  ViewScalars scalars_;
  bool is_open_to_order_ = false;  ///< schedules change the values, and no check says that any order will do
  std::optional<Rounding> rounding_;
  std::vector<double> radii_;
  std::vector<double> earlier_radii_;
  Sameness found_;
};

}  // namespace

Sameness compare_versions(const model::Plan& plan, const model::Check& check, Analysis& now, const Earlier& earlier,
                          Symptom symptom) {
  return VersionJudge(plan, check, now, earlier, symptom).run();
}

std::optional<std::string> note_lost_accuracy(const model::View& view, std::span<const double> now,
                                              std::span<const double> earlier, const std::string& earlier_name) {
  std::vector<double> ratios;
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (earlier[i] > 0 && std::isfinite(earlier[i])) ratios.push_back(now[i] / earlier[i]);
  }
  if (ratios.empty()) return std::nullopt;
  // The upper quartile, so that one member of four counts and a few cancellations do not.
  const auto quartile = ratios.begin() + static_cast<std::ptrdiff_t>(ratios.size() * 3 / 4);
  std::ranges::nth_element(ratios, quartile);
  if (*quartile < notable_loss) return std::nullopt;
  return fmt::format("`{}` has become less accurate: rounding, with mediump in 16 bits, {} {}", view.name,
                     std::isinf(*quartile) ? "makes it overflow, unlike in"
                                           : fmt::format("moves it {:.0f} times as far as in", *quartile),
                     earlier_name);
}

}  // namespace glparity::judge
