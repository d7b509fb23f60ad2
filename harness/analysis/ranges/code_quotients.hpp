#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "harness/analysis/ranges/rule_context.hpp"

namespace glparity::ranges {

/// Remembers the ranges of `float(code) / constant` for certain codes of 8 bits, as the channels of most images are.
/// A table holds only what the rules have given before, so it changes no range.
class CodeQuotients {
 public:
  explicit CodeQuotients(const RuleContext& context);

  /// Carries out the conversion or the division of such a pair, if the table has the codes of all lanes.
  bool recall(const exec::Operation& operation, exec::Chunks lanes) {
    const Part part = parts_[operation.instruction->result];
    return part.memory != nullptr && recall(*part.memory, part.divides, operation, lanes);
  }
  /// After the rules have had an operation that `recall` did not take.
  void learn(const exec::Operation& operation, exec::Chunks lanes) {
    const Part part = parts_[operation.instruction->result];
    if (part.divides && part.memory->learns) learn(*part.memory, operation, lanes);
  }

 private:
  struct Memory {
    RangeTable table;
    std::array<bool, RangeTable::size> is_known{};
    bool learns = false;  ///< the latest conversion had only certain codes
  };
  struct Part {
    Memory* memory = nullptr;
    bool divides = false;
  };

  bool recall(Memory& memory, bool divides, const exec::Operation& operation, exec::Chunks lanes);
  void learn(Memory& memory, const exec::Operation& operation, exec::Chunks lanes) const;

  RuleContext context_;
  /// By the divisor, the precision of both operations, and their authority.
  std::map<std::tuple<std::uint64_t, numeric::Precision, references::Authority>, Memory> memories_;
  std::vector<Part> parts_;  ///< by value
};

}  // namespace glparity::ranges
