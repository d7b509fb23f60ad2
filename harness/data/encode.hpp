#pragma once

#include <string_view>
#include <vector>

#include "harness/data/scope.hpp"
#include "harness/model/plan.hpp"

namespace glparity::data {

/// Gives values as a case spells them the types of the place that they go to. A value of the wrong type or shape is an
/// InputError that names that place.
class Encoder {
 public:
  Encoder(const Scope& scope, std::string_view place) : scope_(scope), place_(place) {}

  /// Floats are rounded to the nearest; an integer type takes only whole numbers that it can hold.
  [[nodiscard]] model::KnownValue scalar(const model::Value& value, numeric::Scalar type) const;

  /// The scalars of a value, in the order of `for_each_scalar`. If `type` is an array, or ends in one of unknown
  /// length, that array may have any number of elements.
  [[nodiscard]] std::vector<model::KnownValue> elements(const model::Value& value, const shader::Type& type) const;
  /// The same for a value that fills `type` exactly.
  [[nodiscard]] std::vector<model::KnownValue> exactly(const model::Value& value, const shader::Type& type) const;

 private:
  void append(const model::Value& value, const shader::Type& type, bool any_length, std::size_t depth,
              std::vector<model::KnownValue>& out) const;
  void append_flat(const model::Value& list, const shader::Type& type, bool any_length,
                   std::vector<model::KnownValue>& out) const;
  void append_members(const model::Value& table, const shader::Type& type, std::size_t depth,
                      std::vector<model::KnownValue>& out) const;

  const Scope& scope_;
  std::string place_;
};

/// Puts an input into the contents of a memory.
void store_value(const model::KnownValue& value, std::uint64_t offset, std::vector<std::byte>& bytes,
                 std::vector<runtime::Rounding>& roundings);

}  // namespace glparity::data
