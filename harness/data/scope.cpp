#include "harness/data/scope.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "harness/base/errors.hpp"
#include "harness/base/suggest.hpp"
#include "harness/data/values.hpp"
#include "references/host_algorithms.hpp"

namespace glparity::data {

using model::Value;

namespace {

// Each level may hold a deeply nested expression on the stack.
constexpr std::size_t max_parameter_chain = 32;

Value::Table limit_variables(const shader::Limits& limits) {
  Value::Table table;
  const auto add = [&table](std::string name, std::uint64_t value) {
    table.push_back({std::move(name), {static_cast<std::int64_t>(value)}});
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    add(fmt::format("max_groups_{}", "xyz"[axis]), limits.group_count.at(axis));
    add(fmt::format("max_group_size_{}", "xyz"[axis]), limits.group_size.at(axis));
  }
  add("max_group_invocations", limits.group_invocations);
  add("max_shared_bytes", limits.shared_bytes);
  add("max_storage_block_bytes", limits.storage_block_bytes);
  add("max_uniform_block_bytes", limits.uniform_block_bytes);
  add("subgroup_size", limits.subgroup_size);
  return table;
}

/// TOML has no hexadecimal floats, so they come as strings: "0x1p-30".
std::optional<double> float_literal(const std::string& text) {
  if (text.find_first_of(".p") == std::string::npos) return std::nullopt;
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<Integer> whole_number(const Value& value) {
  if (const auto* const integer = std::get_if<std::int64_t>(&value.data)) return *integer;
  if (const auto* const flag = std::get_if<bool>(&value.data)) return *flag ? 1 : 0;
  long double real = 0.5;
  if (const auto* const decimal = std::get_if<model::Decimal>(&value.data)) real = decimal->value;
  if (const auto* const number = std::get_if<numeric::Number>(&value.data)) real = references::real_value(*number);
  if (std::fabs(real) < 0x1p64L && real == std::trunc(real)) return static_cast<Integer>(real);
  return std::nullopt;
}

Scope::Scope(const std::filesystem::path& file, Value::Table params, const shader::Limits& limits)
    : file_(file.string()), params_(std::move(params)), limits_(limit_variables(limits)) {}

void Scope::fail(int line, std::string_view message) const { throw InputError(file_, line, message); }

bool Scope::is_parameter(std::string_view name) const { return find_field(params_, name) != nullptr; }

Value Scope::variable(std::string_view name, int line) const {
  if (const Value* const parameter = find_field(params_, name)) {
    const auto [entry, is_new] = computed_.try_emplace(std::string(name));
    if (is_new) {
      if (++depth_ > max_parameter_chain) {
        fail(line, fmt::format("parameters depend on one another deeper than the limit of {}", max_parameter_chain));
      }
      entry->second = evaluate(*parameter);
      --depth_;
    }
    if (!entry->second) fail(line, fmt::format("the parameter `{}` depends on itself; give it a number", name));
    return *entry->second;
  }
  if (const Value* const value = find_field(run_variables_, name); value != nullptr && depth_ == 0) return *value;
  if (const Value* const limit = find_field(limits_, name)) return *limit;

  std::vector<std::string> known = field_names(params_);
  if (depth_ == 0) std::ranges::copy(field_names(run_variables_), std::back_inserter(known));
  std::ranges::copy(field_names(limits_), std::back_inserter(known));
  fail(line, fmt::format("`{}` is not a parameter or a limit; {}", name, base::suggest(name, known)));
}

Value Scope::evaluate(const Value& value) const {
  const auto* const text = std::get_if<std::string>(&value.data);
  if (text == nullptr) return value;
  if (is_identifier(*text)) return {variable(*text, value.line).data, value.line};
  if (const auto real = float_literal(*text)) return {model::Decimal{*real}, value.line};
  try {
    const Quantity quantity = evaluate_arithmetic(*text, [&](std::string_view name) -> Quantity {
      const Value operand = variable(name, value.line);
      if (const auto* const decimal = std::get_if<model::Decimal>(&operand.data)) return decimal->value;
      if (const auto whole = whole_number(operand)) return *whole;
      throw ArithmeticError(fmt::format("`{}` is {}, not a number", name, describe(operand)));
    });
    if (const auto* const real = std::get_if<double>(&quantity)) return {model::Decimal{*real}, value.line};
    const Integer result = std::get<Integer>(quantity);
    if (result > std::numeric_limits<std::int64_t>::max()) {
      return {numeric::Number::of(static_cast<std::uint64_t>(result)), value.line};
    }
    return {static_cast<std::int64_t>(result), value.line};
  } catch (const ArithmeticError& error) {
    fail(value.line, fmt::format("cannot compute {}: {}", describe(value), error.what()));
  }
}

std::uint64_t Scope::natural(const Value& value, std::string_view what, std::uint64_t most) const {
  const Value result = evaluate(value);
  const auto whole = whole_number(result);
  if (!whole || *whole < 0 || std::holds_alternative<bool>(result.data)) {
    fail(value.line, fmt::format("{} must be a whole number, 0 or more, but is {}", what, describe(result)));
  }
  if (*whole > most) fail(value.line, fmt::format("{} is {}; the limit is {}", what, describe(result), most));
  return static_cast<std::uint64_t>(*whole);
}

}  // namespace glparity::data
