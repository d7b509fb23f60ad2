#include "harness/explore/mutator.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace glparity::explore {
namespace {

/// Past what mediump, a float's integers and an int hold, but far from where every product overflows.
constexpr double large = 1e10;

constexpr std::array usual_values{0.0, 0.0, 0.0, 1.0, -1.0, -1.0, 2.0, 0.5, -0.5, 1e-6, 100.0, -100.0, 256.0, 65536.0};

}  // namespace

double Mutator::telling_value(const Slot& slot, double now) {
  // Declared bounds are tried as they are.
  const double low = slot.low < -1e38 ? -large : slot.low;
  const double high = slot.high > 1e38 ? large : slot.high;
  switch (dice_.below(constants_.empty() ? 7 : 9)) {
    case 0:
      return low;
    case 1:
      return high;
    case 2:
      return low + ((high - low) * dice_.fraction());
    case 3:
      return dice_.one_in(2) ? -now : now + (dice_.one_in(2) ? 1 : -1);
    case 4: {
      const double magnitude =
          slot.whole ? std::ldexp(1, static_cast<int>(dice_.below(32))) - static_cast<double>(dice_.below(2))
                     : std::ldexp(1 + dice_.fraction(), static_cast<int>(dice_.below(48)) - 24);
      return dice_.one_in(3) ? -magnitude : magnitude;
    }
    case 5:
    case 6:
      return dice_.pick(usual_values);
    default: {
      const double constant = dice_.pick(constants_);
      const double step = slot.whole ? 1 : std::fabs(constant) / 1024;
      return constant + (step * (static_cast<double>(dice_.below(3)) - 1));
    }
  }
}

std::int64_t Mutator::telling_length(const Subject::Length& length) {
  if (!constants_.empty() && dice_.one_in(4)) {
    const double constant = dice_.pick(constants_);
    if (constant > 0 && constant <= static_cast<double>(length.most))
      return static_cast<std::int64_t>(constant) + static_cast<std::int64_t>(dice_.below(3)) - 1;
  }
  return dice_.pick(std::array{std::int64_t{1}, std::int64_t{2}, length.group - 1, length.group, length.group + 1,
                               (3 * length.group) + (length.group / 2), length.first - 1, length.most});
}

void Mutator::change_values(Input& input, std::size_t index) {
  const Field& field = input.field(index);
  const std::size_t slot = dice_.below(field.slots.size());
  const std::size_t element = slot < field.head ? slot : slot - (field.component(slot) - field.head);
  // One scalar, one element, a run of elements, or all.
  const std::size_t extent = dice_.below(5);
  const std::size_t run =
      std::array<std::size_t, 3>{1, field.width, field.width << dice_.below(9)}.at(std::min<std::size_t>(extent, 2));
  const std::size_t first = extent == 0 ? slot : extent < 3 ? element : 0;
  const std::size_t end = extent < 3 ? std::min(first + run, field.slots.size()) : field.slots.size();

  std::vector<double> pattern(field.head + field.width);
  const std::size_t how = dice_.below(8);
  const double one = telling_value(field.slots[slot], input.values[index][slot]);
  const double other = telling_value(field.slots[slot], one);
  for (std::size_t i = 0; i < pattern.size() && i < field.slots.size(); ++i) {
    const std::size_t source = i < field.head || slot < field.head ? i : element + (i - field.head);
    pattern[i] =
        how == 0 ? input.values[index][source] : telling_value(field.slots[source], input.values[index][source]);
  }
  for (std::size_t i = first; i < end; ++i) {
    double value = one;
    if (how <= 1) value = pattern[field.component(i)];  // equal elements
    if (how == 2) value = field.component(i) == field.component(slot) ? one : input.values[index][i];
    if (how == 3) value = telling_value(field.slots[i], input.values[index][i]);
    if (how == 4) value = dice_.one_in(2) ? one : other;
    if (how == 5) value = one + ((other - one) * static_cast<double>(i - first) / static_cast<double>(end - first));
    input.set(index, i, value);
  }
}

Input Mutator::mutated(Input input) {
  const std::vector<Subject::Length>& lengths = space_.subject().lengths;
  for (std::size_t changes = 1 + dice_.below(3); changes > 0; --changes) {
    if (!lengths.empty() && (input.values.empty() || dice_.one_in(5))) {
      const std::size_t axis = dice_.below(lengths.size());
      input = space_.resized(input, axis, telling_length(lengths[axis]));
    } else if (!input.values.empty()) {
      change_values(input, dice_.below(input.values.size()));
    }
  }
  return input;
}

}  // namespace glparity::explore
