#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "harness/data/scope.hpp"
#include "harness/model/plan.hpp"

namespace glparity::data {

/// Contents that have been fitted to the type of a view, which may be unsized.
class ScalarSource {
 public:
  using Visit = std::function<void(const model::KnownValue& value, std::uint64_t offset)>;
  /// The scalar at a position in the order of `for_each_scalar`.
  using Generator = std::function<model::KnownValue(std::uint64_t index, numeric::Scalar type)>;

  /// `seed` is the command line's.
  ScalarSource(const model::Contents& contents, model::View view, const Scope& scope,
               std::optional<std::uint64_t> seed);

  /// How many elements the contents ask for, if they say.
  [[nodiscard]] std::optional<std::uint64_t> length() const { return count_ ? count_ : given_; }
  [[nodiscard]] const model::View& view() const { return view_; }
  /// A `count` for contents that have none of their own.
  void default_count(std::uint64_t count) { count_ = count_.value_or(count); }

  /// Visits every scalar of the view with its offset in the buffer. `length` is that of an unsized view.
  void generate(std::uint64_t length, const Visit& visit) const;

 private:
  model::View view_;
  const Scope* scope_;
  int line_;
  Generator generator_;
  std::optional<std::uint64_t> given_;  ///< the elements that a list or a file holds
  std::optional<std::uint64_t> count_;
};

}  // namespace glparity::data
