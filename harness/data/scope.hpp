#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "harness/data/arithmetic.hpp"
#include "harness/model/case.hpp"

namespace glparity::data {

/// The whole number that a value other than a string stands for, if it is one.
std::optional<Integer> whole_number(const model::Value& value);

/// What the strings of a case can name: its parameters, the variables of the current run, and the backend's limits.
class Scope {
 public:
  Scope(const std::filesystem::path& file, model::Value::Table params, const shader::Limits& limits);
  Scope(const model::Case& test, const shader::Limits& limits) : Scope(test.file, test.params, limits) {}

  [[noreturn]] void fail(int line, std::string_view message) const;

  /// Parameters hide them, and cannot see them.
  void set_run_variables(model::Value::Table variables) { run_variables_ = std::move(variables); }
  [[nodiscard]] bool is_parameter(std::string_view name) const;

  /// For a string, the value that it names or computes, which is no string. Any other value as it is.
  [[nodiscard]] model::Value evaluate(const model::Value& value) const;
  /// `what` names the value in the message if it is not a whole number from 0 to `most`.
  [[nodiscard]] std::uint64_t natural(const model::Value& value, std::string_view what,
                                      std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;

 private:
  [[nodiscard]] model::Value variable(std::string_view name, int line) const;

  std::string file_;
  model::Value::Table params_;
  model::Value::Table run_variables_;
  model::Value::Table limits_;
  /// Each parameter is computed once. While that is going on it has no value here, which reveals a cycle.
  mutable std::map<std::string, std::optional<model::Value>, std::less<>> computed_;
  mutable std::size_t depth_ = 0;
};

}  // namespace glparity::data
