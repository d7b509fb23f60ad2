#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/overrides.hpp"
#include "harness/model/value.hpp"

namespace glparity::toml {

/// A case file with one value chosen on each axis of its `[matrix]`.
struct Variant {
  model::Value document;  ///< without `matrix`; the chosen values are among its `params` and `defines`
  std::string suffix;     ///< "/sin/vec4", to follow the file's name
};

/// A case file that makes any one of its variants on demand.
class Matrix {
 public:
  /// `--set` or `-D` with the name of an axis leaves only that value on it. Throws InputError.
  Matrix(model::Value document, std::filesystem::path file, const model::Overrides& overrides);

  /// Excluded combinations count too.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_excluded(std::size_t index) const;
  [[nodiscard]] Variant variant(std::size_t index) const;
  [[nodiscard]] bool has_axis(std::string_view name) const;

 private:
  struct Axis {
    std::string name;
    model::Value::List values;
    std::vector<std::string> value_names;
  };
  /// For each axis, the values that match; a combination matches if all of its values do.
  using Filter = std::vector<std::vector<bool>>;

  void add_axis(const model::Field& field);
  void narrow(const std::string& name, const std::string& text);
  [[nodiscard]] std::vector<std::size_t> choices(std::size_t index) const;
  [[nodiscard]] bool matches(const std::vector<Filter>& filters, std::size_t index) const;

  model::Value base_;
  std::filesystem::path file_;
  std::vector<Axis> axes_;
  /// The values that each axis still offers after the command line.
  std::vector<std::vector<std::size_t>> offered_;
  std::vector<Filter> excluded_;
  std::vector<std::pair<std::string, std::vector<Filter>>> labels_;
  std::size_t size_ = 1;
};

}  // namespace glparity::toml
