#pragma once

#include <string_view>
#include <vector>

#include "harness/cases/scope.hpp"
#include "harness/model/plan.hpp"

namespace glparity {

/// Gives values as a case spells them the types of the place that they go to. A value of the wrong type or shape is an
/// InputError that names that place.
class Encoder {
 public:
  Encoder(const Scope& scope, std::string_view place) : scope_(scope), place_(place) {}

  /// Floats are rounded to the nearest; an integer type takes only whole numbers that it can hold.
  [[nodiscard]] KnownValue scalar(const Value& value, Scalar type) const;

  /// The scalars of a value, in the order of `for_each_scalar`. If `type` is an array, or ends in one of unknown
  /// length, that array may have any number of elements.
  [[nodiscard]] std::vector<KnownValue> elements(const Value& value, const Type& type) const;
  /// The same for a value that fills `type` exactly.
  [[nodiscard]] std::vector<KnownValue> exactly(const Value& value, const Type& type) const;

 private:
  void append(const Value& value, const Type& type, bool any_length, std::size_t depth,
              std::vector<KnownValue>& out) const;
  void append_flat(const Value& list, const Type& type, bool any_length, std::vector<KnownValue>& out) const;
  void append_members(const Value& table, const Type& type, std::size_t depth, std::vector<KnownValue>& out) const;

  const Scope& scope_;
  std::string place_;
};

}  // namespace glparity
