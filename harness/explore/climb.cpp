#include "harness/explore/climb.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace glparity::explore {
namespace {

/// Slots of one field that are set to one value.
struct Knob {
  std::size_t field = 0;
  std::vector<std::size_t> slots;
};

/// Those that the invocation loads, alone and together; and all of their kind, for what other invocations hand to it.
std::vector<Knob> knobs_for(const Input& input, const Observation& seen, Dice& dice) {
  std::vector<Knob> groups;
  std::vector<Knob> singles;
  std::vector<Knob> columns;
  for (std::size_t index = 0; index < input.values.size(); ++index) {
    const Field& field = input.field(index);
    const auto offsets = seen.loads.find(field.view.memory);
    if (offsets == seen.loads.end()) continue;
    Knob all{index};
    std::map<std::size_t, Knob> by_component;
    for (std::size_t slot = 0; slot < field.slots.size(); ++slot) {
      if (field.slots[slot].low == field.slots[slot].high || !offsets->second.contains(field.slots[slot].offset))
        continue;
      singles.push_back({index, {slot}});
      all.slots.push_back(slot);
      by_component.try_emplace(field.component(slot), Knob{index}).first->second.slots.push_back(slot);
    }
    if (by_component.size() > 1) groups.push_back(std::move(all));
    for (auto& [component, knob] : by_component) {
      if (field.elements() > knob.slots.size()) columns.push_back({index, field.column(component)});
      if (knob.slots.size() > 1) groups.push_back(std::move(knob));
    }
  }
  for (std::vector<Knob>* const knobs : {&groups, &singles, &columns}) dice.shuffle(*knobs);
  // Whichever goes first may use up the runs.
  if (dice.one_in(3)) groups.swap(singles);
  if (dice.one_in(3)) groups.swap(columns);
  groups.insert(groups.end(), singles.begin(), singles.end());
  groups.insert(groups.end(), columns.begin(), columns.end());
  return groups;
}

class Climber {
 public:
  Climber(Input& input, const Aim& aim, Distance distance, std::size_t runs, const Observe& observe)
      : input_(input), aim_(aim), best_(distance), runs_(runs), observe_(observe) {}

  [[nodiscard]] bool is_done() const { return runs_ == 0; }

  /// Gives whether it got nearer.
  bool turn(const Knob& knob) {
    knob_ = &knob;
    tried_.clear();
    const Distance before = best_;
    const double start = input_.values[knob.field][knob.slots.front()];
    const auto has_start = [&](std::size_t slot) { return input_.values[knob.field][slot] == start; };
    if (std::ranges::all_of(knob.slots, has_start)) tried_[start] = best_;
    here_ = {start, at(start)};
    if (const std::optional<Point> other = find_slope()) {
      follow_secants(*other);
      close_in();
    }
    return best_ < before;
  }

 private:
  struct Point {
    double value = 0;
    Distance distance;
  };

  [[nodiscard]] const Slot& slot() const { return input_.field(knob_->field).slots[knob_->slots.front()]; }
  [[nodiscard]] double fit(double value) const { return input_.field(knob_->field).fit(knob_->slots.front(), value); }

  /// Keeps the input if it is the nearest so far.
  Distance at(double value) {
    const auto [known, is_new] = tried_.try_emplace(value);
    if (!is_new || is_done()) return known->second;
    --runs_;
    std::vector<double> before = input_.values[knob_->field];
    for (const std::size_t each : knob_->slots) input_.set(knob_->field, each, value);
    const std::optional<Observation> seen = observe_(input_, aim_);
    if (seen) known->second = seen->distance;
    if (seen && seen->has(aim_.goal)) runs_ = 0;
    if (known->second < best_) {
      best_ = known->second;
    } else {
      input_.values[knob_->field] = std::move(before);
    }
    return known->second;
  }

  /// Gives that point, and goes there if it is nearer.
  Point visit(double value) {
    const Point point{fit(value), at(fit(value))};
    if (point.distance < here_.distance) here_ = point;
    return point;
  }

  /// A second point with another distance. Steps grow, as `floor` and masks make plateaus.
  std::optional<Point> find_slope() {
    const Point start = here_;
    const double scale = std::min(std::max(std::fabs(start.value), 1.0), slot().high - slot().low);
    // Beside an operand far larger than this one, a small step is lost in rounding.
    const double first = std::max(slot().whole ? 1 : scale / 256, start.distance.gap * 0x1p-30);
    for (const double factor : {1.0, 0x1p4, 0x1p8, 0x1p16}) {
      for (const double step : {first * factor, -first * factor}) {
        const Point point = visit(start.value + step);
        if (point.distance.is_known() && point.distance != start.distance)
          return here_.value == start.value ? point : start;
      }
    }
    return std::nullopt;
  }

  /// One step solves a linear comparison.
  void follow_secants(Point other) {
    for (int step = 0; step < 8 && other.distance.unmet == here_.distance.unmet; ++step) {
      const Point last = here_;
      const double rise = last.distance.gap - other.distance.gap;
      if (rise == 0) return;
      const Point next = visit(last.value - (last.distance.gap * (last.value - other.value) / rise));
      if (next.value == last.value || next.value == other.value) return;
      if (here_.value == last.value && step > 1) return;
      other = here_.value == last.value ? next : last;
    }
  }

  /// Halves the gaps to the nearest points that have been tried, on both sides.
  void close_in() {
    for (int misses = 0, steps = 0; misses < 6 && steps < 32 && !is_done(); ++steps) {
      const auto place = tried_.find(here_.value);
      const double from = here_.value;
      const double below = place == tried_.begin() ? from : std::prev(place)->first;
      const double above = std::next(place) == tried_.end() ? from : std::next(place)->first;
      // With no point on one side, the way on is open.
      const double lower = below == from ? from - (2 * (above - from)) : (from + below) / 2;
      const double upper = above == from ? from + (2 * (from - below)) : (from + above) / 2;
      if (fit(lower) == from && fit(upper) == from) return;
      if (from == slot().low || from == slot().high) misses += 5;
      if (visit(lower); here_.value == from) visit(upper);
      misses = here_.value == from ? misses + 1 : 0;
    }
  }

  Input& input_;
  Aim aim_;
  Distance best_;
  std::size_t runs_;
  const Observe& observe_;

  const Knob* knob_ = nullptr;
  std::map<double, Distance> tried_;
  Point here_;  ///< the best of those
};

}  // namespace

Input climb(Input input, Goal goal, std::size_t runs, const Observe& observe, Dice& dice) {
  const std::optional<Observation> all = observe(input, {goal});
  if (!all || !all->distance.is_known()) return input;
  // The nearest may be stuck, as one at a border is.
  const std::uint64_t invocation = dice.one_in(4) ? all->last : all->nearest;
  const std::optional<Observation> one = observe(input, {goal, invocation, true});
  if (!one) return input;
  const std::vector<Knob> knobs = knobs_for(input, *one, dice);
  Climber climber(input, {goal, invocation}, one->distance, runs, observe);
  for (bool is_nearer = true; is_nearer && !climber.is_done();) {
    is_nearer = false;
    for (auto knob = knobs.begin(); knob != knobs.end() && !climber.is_done(); ++knob) is_nearer |= climber.turn(*knob);
  }
  return input;
}

}  // namespace glparity::explore
