#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/data/directions.hpp"
#include "harness/data/samples.hpp"
#include "harness/plan/function_inputs.hpp"

namespace glparity::plan {

/// The values of one input of a function, or of one member of an input: listed, or drawn.
class InputColumn {
 public:
  /// Where it lies in `FunctionInputs::Arrays`.
  struct Place {
    std::size_t input = 0;
    std::uint64_t stride = 0;
    std::uint64_t offset = 0;
  };

  /// One column for most inputs, and one for each member of a structure. Throws InputError.
  static void add(std::vector<InputColumn>& columns, const model::FunctionInput& input, const shader::Type& type,
                  Place place, const data::Scope& scope);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] std::uint64_t listed() const { return listed_.size() / scalars_.size(); }
  [[nodiscard]] std::uint64_t specials() const;
  /// Equal for columns that give equal values.
  [[nodiscard]] const std::string& recipe() const { return recipe_; }
  /// The user has chosen its values.
  [[nodiscard]] bool is_bounded() const { return samplers_.empty() || !bounds_.empty() || directions_; }
  [[nodiscard]] bool is_everywhere() const { return everywhere_; }

  /// `pick` gives for each component the position of a special value, or nothing for a random one. A value outside
  /// the bounds is not meant; without any, nor is one beyond the everyday ones.
  using Pick = std::function<std::optional<std::uint64_t>(std::size_t component)>;
  void write(std::uint64_t sample, std::uint64_t seed, const Pick& pick, FunctionInputs::Arrays& arrays) const;

 private:
  struct Component {
    std::uint64_t offset;
    numeric::Scalar type;
    numeric::Precision precision;
    double least_normal;
  };

  InputColumn(const model::FunctionInput& input, const shader::Type& type, Place place, const data::Scope& scope);

  void list_values(const model::FunctionInput& input, const shader::Type& type, const data::Scope& scope);
  void make_samplers(const model::FunctionInput& input, const shader::Type& type, const data::Scope& scope);
  [[nodiscard]] bool is_inside(std::size_t component, numeric::Number number) const;

  std::string name_;
  int line_;
  bool everywhere_;
  Place place_;
  std::string recipe_;
  std::vector<Component> scalars_;
  std::vector<model::KnownValue> listed_;
  std::vector<data::Sampler> samplers_;
  std::vector<std::pair<double, double>> bounds_;  ///< by component
  std::optional<data::DirectionSampler> directions_;
};

}  // namespace glparity::plan
