#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "harness/analysis/finding.hpp"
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

  friend bool operator==(const View&, const View&) = default;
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
  std::optional<float> other_neighbour;  ///< of a float that was given with more digits than it holds
};

/// No reference: the backend is compared with `cpu`, or with the allowed range.
struct NoReference {};

/// Known values, one for each scalar of the view in the order of `for_each_scalar`. They may depend on what the backend
/// left in other memories (another buffer, a host algorithm), so they are computed from the finished job.
struct Reference {
  std::string description;  ///< "known values", "buffer points", "sum of scaled"
  std::function<std::vector<KnownValue>(const runtime::Job& finished)> values;
  /// They are the true results, which `cpu` must meet within its own rounding. Others need only be legal.
  bool ideal = false;
  bool from_results = false;  ///< they do depend on what the kernels write
};

struct Check {
  View view;
  std::variant<NoReference, Reference> expected;
  Tolerance tolerance;
  bool unordered = false;  ///< the elements of the view's array are a multiset
  std::string file;        ///< where it is written, if in a file
  int line = 0;
  /// The folder that holds what `cpu` must give. Such a check has no reference, so backends are judged as usual.
  std::optional<std::filesystem::path> snapshot;
};

/// A predicate over the buffers, compiled for `cpu`.
struct Property {
  /// A buffer that it names.
  struct Operand {
    View view;
    bool initial = false;  ///< as it was before the first step
    shader::Type block;    ///< the same scalars as the kernels below lay them out
  };
  /// An expression of `i` as a generated kernel. Its resources are the operands, the values of `i`, and the results.
  struct Formula {
    std::string text;
    std::shared_ptr<const shader::Module> module;
  };

  /// What those kernels put before the name of a buffer, which may be a keyword of GLSL.
  static constexpr std::string_view prefix = "glparity_of_";

  std::vector<Operand> operands;
  Formula predicate;
  /// Compiles the parts of the predicate whose values a failure shows.
  std::function<std::vector<Formula>()> terms;
  std::uint64_t count = 1;  ///< of the values of `i`
  bool uses_index = false;
  std::string file;
  int line = 0;
};

/// What the harness chose for a bare kernel.
struct MadeUp {
  struct Part {
    std::string name;
    std::size_t memory = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = runtime::max_memory_bytes;
    bool is_image = false;
  };

  std::vector<Part> values;               ///< random or guessed
  std::vector<Part> sizes;                ///< the buffers and images whose size it chose
  std::vector<analysis::Finding> growth;  ///< a warning for each that it made larger than the dispatch
  std::vector<std::string> guesses;       ///< "count = 1024"
};

/// Contents of a buffer, or of a member. A later one replaces an earlier one where they overlap.
struct Filling {
  using Bounds = std::pair<numeric::Number, numeric::Number>;

  View view;
  std::string member;  ///< as Contents::member
  /// Only of random contents: `min` and `max` of a scalar, by its place in the order of `for_each_scalar`.
  std::function<Bounds(std::uint64_t index)> bounds;
  bool whole = false;       ///< floats are whole numbers
  std::uint64_t head = 0;   ///< scalars before the first element
  std::uint64_t width = 1;  ///< scalars in an element
};

/// A case made concrete for one target: ready to run and to judge.
struct Plan {
  runtime::Job job;           ///< in its initial state; run a clone
  std::vector<View> buffers;  ///< every buffer and image that has a name, whole
  std::vector<Check> checks;  ///< what the case asks for; other written buffers are judged as with NoReference
  std::optional<analysis::Samples> samples;  ///< of a function case: sample i went into element i of the result
  /// For a reference that fails: where the host laid a buffer out, and may have left out the padding of its block.
  std::vector<std::string> layout_hints;
  std::vector<Property> properties;
  std::vector<Filling> fillings;
  MadeUp made_up;
};

}  // namespace glparity::model
