#pragma once

#include <vector>

#include "harness/explore/dice.hpp"
#include "harness/explore/inputs.hpp"

namespace glparity::explore {

/// Blind changes, towards the values and sizes that kernels tend to get wrong.
class Mutator {
 public:
  /// All must outlive it. `constants` are those that the kernels compare inputs with.
  Mutator(InputSpace& space, const std::vector<double>& constants, Dice& dice)
      : space_(space), constants_(constants), dice_(dice) {}

  /// With one to three changes.
  Input mutated(Input input);

 private:
  double telling_value(const Slot& slot, double now);
  std::int64_t telling_length(const Subject::Length& length);
  void change_values(Input& input, std::size_t index);

  InputSpace& space_;
  const std::vector<double>& constants_;
  Dice& dice_;
};

}  // namespace glparity::explore
