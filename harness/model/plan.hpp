#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/runtime/job.hpp"
#include "harness/shader/type.hpp"

namespace glparity::model {

/// Typed values inside a memory: a whole buffer, or one member of each of its elements.
struct View {
  std::string name;  ///< as the user spells it: "total", "bodies.velocity"
  std::size_t memory = 0;
  std::uint64_t offset = 0;
  shader::Type type;  ///< never unsized; a member of every element is an array with the elements' stride
  std::optional<shader::ImageShape> image;  ///< set for a whole image
};

/// Meeting any one of `ulp`, `abs` and `rel` is enough. With none of the four, the allowed range decides.
struct Tolerance {
  bool exact = false;
  std::optional<double> ulp;
  std::optional<double> abs;
  std::optional<double> rel;

  [[nodiscard]] bool is_set() const { return exact || ulp || abs || rel; }
};

/// One expected scalar.
struct KnownValue {
  numeric::Number
      number;  ///< of the view's type; the real value of `against` is a double even where the view holds floats
  /// A decimal of six or more digits stands for anything that rounds to it: half a unit of its last digit. Else 0.
  double slack = 0;
  bool defined = true;  ///< false where `against` has no real value: there the reference asks for nothing
};

/// No reference: the backend is compared with `cpu`, or with the allowed range.
struct NoReference {};

/// Known values, one for each scalar of the view in the order of `for_each_scalar`. They may depend on what the backend
/// left in other memories (another buffer, a host algorithm), so they are computed from the finished job.
struct Reference {
  std::string description;  ///< "known values", "buffer points", "sum of scaled"
  std::function<std::vector<KnownValue>(const runtime::Job& finished)> values;
};

struct Check {
  View view;
  std::variant<NoReference, Reference> expected;
  Tolerance tolerance;
  bool unordered = false;  ///< the elements of the view's array are a multiset
};

/// A case made concrete for one target: ready to run and to judge.
struct Plan {
  runtime::Job job;             ///< in its initial state; run a clone
  std::vector<View> buffers;    ///< every buffer and image that has a name, whole
  std::vector<Check> checks;    ///< what the case asks for; other written buffers are judged as with NoReference
  std::vector<View> arguments;  ///< of a function case: element i of each went into element i of the result
};

}  // namespace glparity::model
