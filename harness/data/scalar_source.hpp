#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "harness/data/scope.hpp"
#include "harness/model/plan.hpp"

namespace glparity::data {

/// Contents that have been fitted to the type of a view, which may be unsized.
class ScalarSource {
 public:
  using Visit = std::function<void(const model::KnownValue& value, std::uint64_t offset)>;
  /// The scalar at a position in the order of `for_each_scalar`.
  using Generator = std::function<model::KnownValue(std::uint64_t index, numeric::Scalar type)>;
  /// The same for many at once, in an array of 32-bit scalars: one `part` of each element from the `first` on. It is
  /// safe to call from several threads, and nothing that it gives has another neighbour.
  using Words = std::function<void(std::uint64_t first, std::size_t part, std::span<std::uint32_t> words)>;

  /// `seed` is the command line's.
  ScalarSource(const model::Contents& contents, model::View view, const Scope& scope,
               std::optional<std::uint64_t> seed);

  /// How many elements the contents ask for, if they say.
  [[nodiscard]] std::optional<std::uint64_t> length() const { return count_ ? count_ : given_; }
  [[nodiscard]] const model::View& view() const { return view_; }
  /// Empty unless the contents are random.
  [[nodiscard]] const auto& bounds() const { return bounds_; }
  /// A `count` for contents that have none of their own.
  void default_count(std::uint64_t count) { count_ = count_.value_or(count); }

  /// Visits every scalar of the view with its offset in the buffer. `length` is that of an unsized view.
  void generate(std::uint64_t length, const Visit& visit) const;
  /// Stores them in the buffer, and notes those that stand for two floats.
  void write(std::uint64_t length, std::vector<std::byte>& bytes, std::vector<runtime::Rounding>& roundings) const;

 private:
  /// Throws unless the contents suit the view. Gives its length.
  [[nodiscard]] std::uint64_t checked_length(std::uint64_t length) const;
  /// The nearest that a channel of the view's image holds. Throws for a code that does not fit.
  [[nodiscard]] numeric::Number fit_channel(numeric::Number number, std::uint32_t channel) const;
  void fit_channel(std::span<std::uint32_t> words, std::uint32_t channel) const;

  model::View view_;
  const Scope* scope_;
  int line_;
  std::function<model::Filling::Bounds(std::uint64_t index)> bounds_;
  Generator generator_;
  Words words_;
  std::optional<std::uint64_t> given_;  ///< the elements that a list or a file holds
  std::optional<std::uint64_t> count_;
};

}  // namespace glparity::data
