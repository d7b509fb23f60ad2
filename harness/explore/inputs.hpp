#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/explore/subject.hpp"
#include "harness/model/plan.hpp"

namespace glparity::explore {

/// A scalar that the search may set to any value from `low` to `high`.
struct Slot {
  std::uint32_t offset = 0;
  numeric::Scalar type = numeric::Scalar::f32;
  bool whole = false;
  double low = 0;
  double high = 0;
};

/// Random contents, or a uniform.
struct Field {
  model::View view;
  std::string buffer;  ///< empty for a uniform
  std::string member;
  std::vector<Slot> slots;  ///< in the order of `for_each_scalar`
  std::vector<double> initial;
  std::size_t head = 0;   ///< slots before the first element
  std::size_t width = 1;  ///< slots in an element

  [[nodiscard]] std::size_t elements() const { return (slots.size() - head) / width; }
  /// The same for one part of all elements.
  [[nodiscard]] std::size_t component(std::size_t slot) const {
    return slot < head ? slot : head + ((slot - head) % width);
  }
  /// All slots of that one's component.
  [[nodiscard]] std::vector<std::size_t> column(std::size_t slot) const;
  /// The nearest value that the slot may have.
  [[nodiscard]] double fit(std::size_t slot, double value) const;
  /// The fewest elements that, repeated, give these values.
  [[nodiscard]] std::size_t period(const std::vector<double>& values) const;
};

/// The subject at one size. All layouts of a subject have the same fields.
struct Layout {
  std::vector<std::int64_t> lengths;  ///< one for each of the subject's
  model::Plan plan;
  std::vector<Field> fields;
};

/// One point of the search.
struct Input {
  std::shared_ptr<const Layout> layout;
  std::vector<std::vector<double>> values;  ///< by field and slot

  [[nodiscard]] const Field& field(std::size_t index) const { return layout->fields[index]; }
  [[nodiscard]] bool has_changed(std::size_t index) const { return values[index] != field(index).initial; }
  void set(std::size_t index, std::size_t slot, double value) { values[index][slot] = field(index).fit(slot, value); }
  [[nodiscard]] runtime::Job job() const;
};

/// Plans a subject at the sizes that are asked for.
class InputSpace {
 public:
  /// Both must outlive it. Throws as `make_plan` does.
  InputSpace(const Subject& subject, const shader::Target& target);

  [[nodiscard]] const Subject& subject() const { return subject_; }
  /// The subject's own.
  [[nodiscard]] const Input& first() const { return first_; }
  /// With one length as near to `length` as it may be, and as much of the changed values as fits.
  Input resized(const Input& input, std::size_t axis, std::int64_t length);

 private:
  [[nodiscard]] std::shared_ptr<const Layout> make_layout(const std::vector<std::int64_t>& lengths) const;

  const Subject& subject_;
  const shader::Target& target_;
  std::map<std::vector<std::int64_t>, std::shared_ptr<const Layout>> layouts_;
  Input first_;
};

}  // namespace glparity::explore
