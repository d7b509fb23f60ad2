#include "harness/sweep/part_judge.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "harness/sweep/call_shape.hpp"
#include "harness/sweep/figures.hpp"
#include "harness/sweep/margin.hpp"

namespace glparity::sweeps {

using numeric::Number;
using numeric::Scalar;

namespace {

bool is_curve(const Question& question) {
  const auto is_single = [](const Axis& axis) { return axis.type == Scalar::f32; };
  return question.call.type == Scalar::f32 && question.call.components == 1 &&
         std::ranges::all_of(question.axes, is_single);
}

/// An error in ULP that is surely less than `limit`, though it was measured at the curve's resolution and as a float.
float safely_below(double limit) {
  return static_cast<float>(std::max((limit * (1 - 0x1p-22)) - resolution, resolution));
}

/// There Vulkan promises nothing.
bool is_beyond_pi(std::optional<references::Op> op, double first, double last) {
  using references::Op;
  return (op == Op::sin || op == Op::cos || op == Op::tan) &&
         std::min(std::fabs(first), std::fabs(last)) > std::numbers::pi;
}

/// The first place of the largest error.
std::size_t index_of_error(std::span<const float> errors, float worst) {
  return worst == 0 ? 0 : find_above(errors, std::isnan(worst) ? INFINITY : std::nextafter(worst, 0.0F));
}

}  // namespace

PartJudge::PartJudge(const Question& question, const Grid& grid, std::span<const Subject> subjects)
    : question_(question),
      grid_(grid),
      subjects_(subjects),
      exact_(question.exact),
      curve_(question, grid),
      shortcuts_(subjects.size()) {
  for (const Subject& subject : subjects) examiners_.emplace_back(question, subject, exact_);
}

bool PartJudge::measures(const Question& question) {
  const model::Sweep& sweep = question.sweep;
  const bool is_small = question.axes.size() == 1 && question.axes.front().bits() == 16;
  return is_curve(question) || is_small ||
         (numeric::is_float(question.call.type) && (sweep.tolerance.is_set() || !sweep.against.empty()));
}

const Subject* PartJudge::yardstick(const Question& question) {
  if (!measures(question)) return &question.reference;
  const bool is_only_measured = !question.sweep.against.empty() && !question.sweep.tolerance.is_set();
  return is_curve(question) && is_only_measured ? &question.call : nullptr;
}

std::vector<model::SweepFigures> PartJudge::judge(std::size_t part, std::span<const Words> results,
                                                  std::function<Words()> run_yardstick) {
  part_ = part;
  run_yardstick_ = std::move(run_yardstick);
  yardstick_ = {};
  // The profiles of one driver mostly give the same bits, which are then judged once.
  std::vector<std::size_t> twins;
  twins.reserve(results.size());
  std::vector<std::size_t> distinct;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto twin = std::ranges::find_if(distinct, [&](std::size_t j) {
      return subjects_[i].follows_rules_of(subjects_[j]) && std::ranges::equal(results[i], results[j]);
    });
    twins.push_back(twin == distinct.end() ? i : *twin);
    if (twins.back() == i) distinct.push_back(i);
  }
  for (const Run run : grid_.runs(part)) {
    for (const std::size_t i : distinct) {
      examiners_[i].tally.counts.inputs += run.count;
      if (!is_curve(question_)) compare_words(examiners_[i], shortcuts_of(i), run, results[i]);
    }
    if (!is_curve(question_)) continue;
    curve_.trace(part, run, [&](const Tile& tile) {
      for (const std::size_t i : distinct) {
        const auto* const floats = reinterpret_cast<const float*>(results[i].data());
        judge_tile({examiners_[i], subjects_[i], shortcuts_of(i), tile, {floats + tile.offset, tile.count}});
      }
    });
  }
  std::vector<model::SweepFigures> figures;
  figures.reserve(twins.size());
  for (const std::size_t twin : twins)
    figures.push_back(twin == figures.size() ? examiners_[twin].finish() : figures[twin]);
  return figures;
}

Words PartJudge::yardstick_words() {
  if (yardstick_.empty() && run_yardstick_) yardstick_ = run_yardstick_();
  return yardstick_;
}

const PartJudge::Shortcuts& PartJudge::shortcuts_of(std::size_t subject) {
  std::optional<Shortcuts>& known = shortcuts_[subject];
  if (known) return *known;
  const Subject& call = subjects_[subject];
  known = Shortcuts{FieldRanges::of(question_, call)};
  if (!is_curve(question_) || question_.axes.size() != 1 || !question_.sweep.against.empty() || !is_proportional(call))
    return *known;
  std::vector<Point> powers;
  powers.reserve(128);
  for (int exponent = 0; exponent < 128; ++exponent) powers.push_back({Number::of(std::ldexp(1.0F, exponent)).bits});
  const std::vector<ranges::Allowed> products = call.allowed(powers);
  known->reach =
      std::ldexp(0.5, static_cast<int>(std::ranges::find_if(products, &ranges::Allowed::anything) - products.begin()));
  // Multiplying by 1 rounds nothing, so that gives the range of the factor.
  const ranges::Allowed& factor = products.front();
  const double exact = examiners_[subject].exact_at(powers.front()).front().value;
  const double low = factor.low.to_double();
  const double high = factor.high.to_double();
  if (!factor.anything && high - low < std::fabs(exact) * 0x1p-10)
    known->share = std::min(exact - low, high - exact) / std::fabs(exact);
  return *known;
}

void PartJudge::compare_words(Examiner& examiner, const Shortcuts& shortcuts, Run run, Words results) {
  const std::size_t width = question_.call.components;
  const Scalar type = question_.call.type;
  for (std::size_t first = run.offset; first < run.offset + run.count; first += tile_size) {
    const std::size_t end = std::min<std::size_t>(first + tile_size, run.offset + run.count);
    const auto words = [&](Words all) { return all.subspan(first * width, (end - first) * width); };
    const auto equals = [&](Words all) { return !all.empty() && std::ranges::equal(words(results), words(all)); };
    const FieldRanges* const fields = shortcuts.fields && run_yardstick_ ? &*shortcuts.fields : nullptr;
    const auto pattern = [&](std::size_t input) { return grid_.pattern(part_, static_cast<std::uint32_t>(input)); };
    // Comparing is faster than the fields are, but running `cpu` is not.
    if (fields != nullptr &&
        (equals(yardstick_) || fields->accepts_all(pattern(first), grid_.stride(), words(results))))
      continue;
    if (equals(yardstick_words())) continue;
    for (std::size_t word = first * width; word < end * width; ++word) {
      if (!yardstick_.empty() && results[word] == yardstick_[word]) continue;
      const auto component = static_cast<std::uint32_t>(word % width);
      if (fields != nullptr && fields->accepts(pattern(word / width), component, results[word])) continue;
      if (fields != nullptr && fields->is_undefined(pattern(word / width), component)) {
        ++examiner.tally.counts.undefined;
        continue;
      }
      const Point point = grid_.point(pattern(word / width));
      const Number actual{type, results[word]};
      if (yardstick_.empty() || question_.sweep.tolerance.is_set()) {
        examiner.examine(examiner.observe(point, component, actual, examiner.exact_at(point)[component]));
      } else {
        examiner.doubt(examiner.observe(point, component, actual, {Number{type, yardstick_[word]}.to_double()}));
      }
    }
  }
}

Point PartJudge::point_at(const Tile& tile, std::uint32_t i) const {
  return grid_.point(grid_.pattern(part_, tile.offset + i));
}

double PartJudge::input_at(const Tile& tile, std::uint32_t i) const {
  return Number{Scalar::f32, point_at(tile, i)[0]}.as<float>();
}

Observation PartJudge::observe(const Sheet& sheet, std::size_t i) const {
  const auto at = static_cast<std::uint32_t>(i);
  Observation seen =
      sheet.examiner.observe(point_at(sheet.tile, at), 0, Number::of(sheet.results[i]), {sheet.tile.exact(at)});
  if (sheet.tile.kind == Tile::Kind::flat && sheet.ulp != 0) seen.ulp = seen.abs / sheet.ulp;
  return seen;
}

void PartJudge::examine_each(const Sheet& sheet) {
  for (std::size_t i = 0; i < sheet.tile.count; ++i) sheet.examiner.examine(observe(sheet, i));
}

void PartJudge::judge_tile(Sheet sheet) {
  const Tile& tile = sheet.tile;
  const numeric::FloatFormat& format = sheet.subject.format();
  Tally& tally = sheet.examiner.tally;
  std::optional<Special> special = sheet.examiner.special_input(point_at(tile, 0));
  if (tile.kind == Tile::Kind::undefined || tile.kind == Tile::Kind::overflowing) {
    const bool overflows = tile.kind == Tile::Kind::overflowing;
    tally.add_specials(special.value_or(overflows ? Special::overflow : Special::outside_domain), sheet.results,
                       format);
    if (!yardstick_words().empty()) return hold_to_yardstick(sheet);
    if (overflows) return judge_overflow(sheet);
    tally.counts.undefined += tile.count;
    return;
  }
  if (tile.kind == Tile::Kind::flat) {
    if (tile.largest > format.max()) return examine_each(sheet);
    sheet.ulp = format.ulp(tile.ulp * 0x1.8p23);
    const float worst = errors_from(tile.polynomial, tile.offset, sheet.ulp, sheet.results, errors_.data());
    sheet.spread = {worst, 0, static_cast<float>(tile.largest), static_cast<float>(tile.least)};
    if (!special && tile.least < format.min_normal()) special = Special::underflow;
  } else {
    sheet.spread = errors_from(tile.values, format, sheet.results, errors_.data());
    if (!(sheet.spread.least > format.min_normal() && sheet.spread.largest < format.max())) return examine_each(sheet);
    sheet.ulp = format.ulp(sheet.spread.least * (1 - 0x1p-23));
  }
  if (special) {
    tally.add_specials(*special, sheet.results, format);
  } else {
    measure(sheet);
  }
  if (!yardstick_words().empty()) return hold_to_yardstick(sheet);
  question_.sweep.tolerance.is_set() ? hold_to_tolerance(sheet) : hold_to_range(sheet);
}

void PartJudge::judge_overflow(const Sheet& sheet) {
  const float overflow = sheet.tile.least < 0 ? -INFINITY : INFINITY;
  if (extremes(sheet.results) == std::array{overflow, overflow}) return;
  for (std::size_t i = 0; i < sheet.tile.count; ++i) {
    if (sheet.results[i] != overflow) sheet.examiner.judge(observe(sheet, i));
  }
}

void PartJudge::measure(const Sheet& sheet) {
  Tally& tally = sheet.examiner.tally;
  const float worst = sheet.spread.worst_ulp;
  tally.add_errors(errors(sheet), worst);
  const double binade = sheet.examiner.binade_of(point_at(sheet.tile, 0));
  const bool is_flat = sheet.tile.kind == Tile::Kind::flat;
  // A tile that only ties, as far as its floats can tell, changes nothing.
  const auto exceeds = [](double rounded, double known) { return !(rounded <= known * (1 + 0x1p-23)); };
  if (exceeds(worst, tally.worst_in(binade)) || (is_flat && exceeds(worst * sheet.ulp, tally.worst_abs()))) {
    const Observation seen = observe(sheet, index_of_error(errors(sheet), worst));
    tally.offer(binade, seen);
    tally.offer_abs(seen);
  }
  // Below the normal floats the rounded distance says too little.
  if (is_flat || (!exceeds(sheet.spread.worst_abs, tally.worst_abs()) && tally.worst_abs() > 0x1p-126)) return;
  if (worst == 0) return tally.offer_abs(observe(sheet, 0));
  std::uint32_t furthest = 0;
  double distance = 0;
  for (std::uint32_t i = 0; i < sheet.tile.count && !std::isnan(distance); ++i) {
    const double next = std::fabs(sheet.results[i] - sheet.tile.values[i]);
    if (!(next <= distance)) std::tie(furthest, distance) = std::pair(i, next);
  }
  tally.offer_abs(observe(sheet, furthest));
}

void PartJudge::judge_above(const Sheet& sheet, double limit) {
  const float safe = safely_below(limit);
  if (sheet.spread.worst_ulp <= safe) return;
  for (std::size_t i = find_above(errors(sheet), safe); i < sheet.tile.count; ++i) {
    if (!(errors_[i] <= safe)) sheet.examiner.judge(observe(sheet, i));
  }
}

void PartJudge::hold_to_tolerance(const Sheet& sheet) {
  const model::Tolerance& tolerance = question_.sweep.tolerance;
  const bool is_flat = sheet.tile.kind == Tile::Kind::flat;
  const double abs = std::max(tolerance.abs.value_or(0), tolerance.rel.value_or(0) * sheet.spread.least);
  if (!is_flat && abs > 0x1p-126 && sheet.spread.worst_abs < abs * (1 - 0x1p-10)) return;
  const double largest_ulp = is_flat ? sheet.ulp : 2 * sheet.subject.format().ulp(sheet.spread.largest);
  const double limit = std::max(tolerance.ulp.value_or(tolerance.exact ? 0.5 : 0), abs / largest_ulp);
  if (sheet.spread.worst_ulp <= safely_below(limit)) return;

  // A poor approximation fails on billions of inputs. They are counted in bulk unless one is borderline.
  const bool is_plain = is_flat && !tolerance.rel && sheet.tile.least >= sheet.subject.format().min_normal() &&
                        sheet.examiner.special_input(point_at(sheet.tile, 0)) != Special::subnormal_input;
  const std::uint32_t sure = count_above(errors(sheet), static_cast<float>((limit * (1 + 0x1p-22)) + resolution));
  if (!is_plain || sure <= listed_failures || sure != count_above(errors(sheet), safely_below(limit))) {
    return judge_above(sheet, limit);
  }
  sheet.examiner.add_misses(observe(sheet, index_of_error(errors(sheet), sheet.spread.worst_ulp)), sure);
}

/// The range holds both neighbours of the exact value, and all within an operation's own bound and its codomain.
void PartJudge::hold_to_range(const Sheet& sheet) {
  const Spread& spread = sheet.spread;
  const bool is_flat = sheet.tile.kind == Tile::Kind::flat;
  // Just above a power of two, a result less than one ULP below is no neighbour. A mediump one may be any float.
  const bool is_clear = is_flat && numeric::binary32.ulp(std::max(sheet.tile.least - sheet.ulp, 0.0)) == sheet.ulp;
  const double neighbourly = sheet.subject.precision != numeric::Precision::high ? 0 : is_clear ? 1 : 0.5;
  const references::Accuracy* const rule = sheet.examiner.rule();
  if (spread.worst_ulp <= safely_below(neighbourly)) return;
  if (question_.axes.size() > 1) return judge_above(sheet, neighbourly);
  if (sheet.subject.module->vulkan &&
      is_beyond_pi(question_.operation, input_at(sheet.tile, 0), input_at(sheet.tile, sheet.tile.count - 1))) {
    sheet.examiner.tally.counts.undefined += count_above(errors(sheet), 1);
    return;
  }
  if (rule == nullptr) return hold_to_formula(sheet, neighbourly);
  if (!std::isfinite(spread.worst_ulp)) return judge_above(sheet, neighbourly);
  const references::Arithmetic& arithmetic =
      references::arithmetic_of(Scalar::f32, numeric::Precision::high,
                                sheet.subject.module->vulkan ? references::Rules::vulkan : references::Rules::glsl);
  const auto [low, high] = std::minmax({input_at(sheet.tile, 0), input_at(sheet.tile, sheet.tile.count - 1)});
  const references::Range all = references::range_of(
      {rule->op, Scalar::f32, Scalar::f32, arithmetic, false, false, {references::fresh(low, high)}});
  const auto [least, largest] = extremes(sheet.results);
  if (all.anything || !all.contains(least) || !all.contains(largest)) return judge_above(sheet, neighbourly);

  // Within a binade of x every bound is least at an end. It is absolute, or a number of ULP.
  const auto bound = [&, low = low, high = high](double exact) {
    return std::min(rule->bound->at(arithmetic, low, exact), rule->bound->at(arithmetic, high, exact));
  };
  const double abs = bound(sheet.ulp * 0x1.8p23);
  const double top = spread.largest * (1 + 0x1p-23);
  const double limit = is_flat ? abs / sheet.ulp : std::min(abs / sheet.ulp, bound(top) / numeric::binary32.ulp(top));
  const bool all_near = !is_flat && abs > 0x1p-126 && spread.worst_abs < abs * (1 - 0x1p-10);
  if (sheet.examiner.is_too_wide(std::min(2 * abs, all.high - all.low), spread.largest)) {
    sheet.examiner.tally.counts.too_wide +=
        count_above(errors(sheet), 1) -
        (all_near ? 0 : count_above(errors(sheet), std::max(safely_below(limit), 1.0F)));
  }
  if (!all_near) judge_above(sheet, std::max(limit, neighbourly));
}

/// For a call without a bound of its own. It accepts only where all ranges count alike, as judged or as undefined.
void PartJudge::hold_to_formula(const Sheet& sheet, double neighbourly) {
  const Spread& spread = sheet.spread;
  const std::optional<references::Op> op = question_.operation;
  const double first = input_at(sheet.tile, 0);
  const double last = input_at(sheet.tile, sheet.tile.count - 1);
  double radius = 0;
  if (sheet.subject.precision != numeric::Precision::high || question_.axes.front().is_half() ||
      !question_.sweep.against.empty())
    return judge_above(sheet, neighbourly);
  if (op && has_margin(*op) && std::isfinite(first)) {
    const Margin margin = margin_of(*op, first, last);
    if (margin.anything) {
      sheet.examiner.tally.counts.undefined += count_above(errors(sheet), 1);
      return;
    }
    const references::Range all =
        references::range_of({*op,
                              Scalar::f32,
                              Scalar::f32,
                              references::highp_float,
                              false,
                              false,
                              {references::fresh(std::min(first, last), std::max(first, last))}});
    if (!all.anything && !sheet.examiner.is_too_wide(all.high - all.low, spread.least)) radius = margin.radius;
  } else if (std::min<double>(std::fabs(first), spread.least) >= 2 * numeric::binary32.min_normal() &&
             spread.largest < 0x1p127 && std::fabs(last) <= sheet.shortcuts.reach) {
    radius = sheet.shortcuts.share * spread.least * (1 - 0x1p-10);
  }
  const bool is_flat = sheet.tile.kind == Tile::Kind::flat;
  if (!is_flat && radius > 0x1p-126 && spread.worst_abs < radius * (1 - 0x1p-10)) return;
  const double largest_ulp = is_flat ? sheet.ulp : numeric::binary32.ulp(spread.largest * (1 + 0x1p-23));
  // An error that is no finite float must stay above the limit.
  judge_above(sheet, std::clamp(radius / largest_ulp, neighbourly, 0x1p127));
}

/// What `cpu` computes is inside the range. So is the reference, if it rounds to that.
void PartJudge::hold_to_yardstick(const Sheet& sheet) {
  const bool has_reference = sheet.tile.kind != Tile::Kind::undefined;
  for (std::uint32_t i = 0; i < sheet.tile.count; ++i) {
    if (std::bit_cast<std::uint32_t>(sheet.results[i]) != yardstick_[sheet.tile.offset + i]) {
      sheet.examiner.doubt(observe(sheet, i));
    } else if (has_reference) {
      sheet.examiner.doubt_reference(observe(sheet, i));
    } else {
      ++sheet.examiner.tally.counts.undefined;
    }
  }
}

}  // namespace glparity::sweeps
