#include "harness/explore/shrink.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <span>

namespace glparity::explore {
namespace {

constexpr std::size_t max_period = 256;
constexpr std::size_t max_halvings = 64;
constexpr std::size_t max_rounded_values = 12;

/// Slots that change together.
using Group = std::vector<std::size_t>;

/// From the simplest on.
std::vector<double> simpler_values(double value) {
  std::vector<double> values{1, -1};
  for (const double magnitude : {2.0, 10.0, 100.0, 1e3, 1e4, 1e6, 1e10, 1e20, 1e30}) {
    if (magnitude < std::fabs(value)) values.push_back(std::copysign(magnitude, value));
  }
  for (const int digits : {1, 2, 3, 5}) {
    // A value is often found just past a threshold, and the nearest round one is then on the wrong side.
    const double unit = std::pow(10.0, std::floor(std::log10(std::fabs(value))) + 1 - digits);
    for (const double steps : {std::round(value / unit), std::floor(value / unit), std::ceil(value / unit)})
      values.push_back(steps * unit);
  }
  return values;
}

class Shrinker {
 public:
  Shrinker(Input input, InputSpace& space, const std::function<bool(const Input&)>& holds)
      : input_(std::move(input)), space_(space), holds_(holds) {}

  Input run() && {
    for_changed_fields(&Shrinker::restore);
    shorten();
    for_changed_fields(&Shrinker::make_regular);
    shorten();
    for_changed_fields(&Shrinker::simplify);
    shorten();
    for_changed_fields(&Shrinker::restore);
    return std::move(input_);
  }

 private:
  void for_changed_fields(void (Shrinker::*step)(std::size_t)) {
    for (std::size_t index = 0; index < input_.values.size(); ++index) {
      if (input_.has_changed(index)) (this->*step)(index);
    }
  }

  bool accept(Input candidate) {
    const bool is_same = candidate.layout == input_.layout && candidate.values == input_.values;
    if (!is_same && !holds_(candidate)) return false;
    input_ = std::move(candidate);
    return true;
  }

  void restore(std::size_t index) {
    Input candidate = input_;
    candidate.values[index] = input_.field(index).initial;
    accept(std::move(candidate));
  }

  void shorten() {
    for (std::size_t axis = 0; axis < input_.layout->lengths.size(); ++axis) {
      const Subject::Length& bounds = space_.subject().lengths[axis];
      std::vector<std::int64_t> lengths{bounds.group, bounds.group + 1, bounds.first};
      for (std::int64_t length = bounds.step; length < bounds.most; length *= 2) lengths.push_back(length);
      std::ranges::sort(lengths);
      for (const std::int64_t length : lengths) {
        if (length >= input_.layout->lengths[axis] || accept(space_.resized(input_, axis, length))) break;
      }
    }
  }

  /// Gives as many groups as it can the values that `target` names, by halves.
  void replace_groups(std::size_t index, const std::vector<Group>& groups,
                      const std::function<double(std::size_t)>& target) {
    std::deque<std::span<const Group>> open{groups};
    for (std::size_t tries = 0; tries < max_halvings && !open.empty(); ++tries) {
      const std::span<const Group> part = open.front();
      open.pop_front();
      Input candidate = input_;
      for (const Group& group : part) {
        for (const std::size_t slot : group) candidate.values[index][slot] = target(slot);
      }
      if (accept(std::move(candidate)) || part.size() < 2) continue;
      open.push_back(part.first(part.size() / 2));
      open.push_back(part.subspan(part.size() / 2));
    }
  }

  [[nodiscard]] std::vector<Group> changed_slots(std::size_t index) const {
    std::vector<Group> changed;
    for (std::size_t slot = 0; slot < input_.values[index].size(); ++slot) {
      if (input_.values[index][slot] != input_.field(index).initial[slot]) changed.push_back({slot});
    }
    return changed;
  }

  /// Tries to fill the field with a few elements from around a changed one.
  bool repeat_elements(std::size_t index) {
    const Field& field = input_.field(index);
    std::vector<Group> changed = changed_slots(index);
    const auto is_plain = [&](const Group& group) {
      return input_.values[index][group.front()] == field.fit(group.front(), 0);
    };
    if (!std::ranges::all_of(changed, is_plain)) std::erase_if(changed, is_plain);
    const std::size_t now = field.period(input_.values[index]);
    for (std::size_t period = 1; period < now && period <= max_period && !changed.empty(); period *= 2) {
      const std::size_t window = period * field.width;
      for (const std::size_t slot : {changed.front().front(), changed.back().front()}) {
        const std::size_t from = std::min((std::max(slot, field.head) - field.head) / window * window,
                                          field.slots.size() - field.head - window);
        Input candidate = input_;
        for (std::size_t i = field.head; i < field.slots.size(); ++i)
          candidate.set(index, i, input_.values[index][field.head + from + ((i - field.head) % window)]);
        if (accept(std::move(candidate))) return true;
      }
    }
    return now == 1 || now < field.elements();
  }

  void make_regular(std::size_t index) {
    if (repeat_elements(index)) return;
    const Field& field = input_.field(index);
    replace_groups(index, changed_slots(index), [&](std::size_t slot) { return field.initial[slot]; });
    repeat_elements(index);
  }

  /// Equal values stay equal, so that what repeats goes on doing so.
  [[nodiscard]] std::vector<Group> equal_slots(std::size_t index) const {
    const Field& field = input_.field(index);
    std::map<std::pair<std::size_t, double>, std::size_t> places;
    std::vector<Group> groups;
    for (std::size_t slot = 0; slot < field.slots.size(); ++slot) {
      const double value = input_.values[index][slot];
      if (value == field.fit(slot, 0)) continue;
      const auto [place, is_new] = places.try_emplace({field.component(slot), value}, groups.size());
      (is_new ? groups.emplace_back() : groups[place->second]).push_back(slot);
    }
    return groups;
  }

  void simplify(std::size_t index) {
    const Field& field = input_.field(index);
    replace_groups(index, equal_slots(index), [&](std::size_t slot) { return field.fit(slot, 0); });
    std::vector<Group> groups = equal_slots(index);
    groups.resize(std::min(groups.size(), max_rounded_values));
    for (const Group& group : groups) {
      for (const double value : simpler_values(input_.values[index][group.front()])) {
        // Just below a `max` is no simple value.
        if (value < field.slots[group.front()].low || value > field.slots[group.front()].high) continue;
        Input candidate = input_;
        for (const std::size_t slot : group) candidate.set(index, slot, value);
        if (accept(std::move(candidate))) break;
      }
    }
    repeat_elements(index);
  }

  Input input_;
  InputSpace& space_;
  const std::function<bool(const Input&)>& holds_;
};

}  // namespace

Input shrink(Input input, InputSpace& space, const std::function<bool(const Input&)>& holds) {
  return Shrinker(std::move(input), space, holds).run();
}

}  // namespace glparity::explore
