#include "harness/read/toml/read_function.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/base/suggest.hpp"
#include "harness/data/values.hpp"
#include "harness/front/glsl/kernel_source.hpp"
#include "harness/read/toml/read_checks.hpp"

namespace glparity::toml {

using model::Value;

namespace {

const std::string* find_define(const Defines& defines, std::string_view name) {
  const auto found = std::ranges::find(defines, name, &Defines::value_type::first);
  return found == defines.end() ? nullptr : &found->second;
}

/// Replaces each whole word that `replacements` has.
std::string replace_words(std::string_view text, const Defines& replacements) {
  std::string result;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(data::word_length(text), 1));
    const std::string* const replacement = find_define(replacements, word);
    result += replacement != nullptr ? *replacement : word;
    text.remove_prefix(word.size());
  }
  return result;
}

/// What an input and a member of one have in common. Without its own `everywhere` it takes that of its owner.
model::FunctionInput read_samples(const std::string& name, const TableReader& table, bool everywhere) {
  model::FunctionInput input{.name = name,
                             .min = table.optional("min"),
                             .max = table.optional("max"),
                             .values = table.optional("values"),
                             .everywhere = table.find("everywhere") != nullptr ? table.flag("everywhere") : everywhere,
                             .line = table.line(),
                             .unit = table.flag("unit")};
  if (input.values && (input.min || input.max)) {
    table.fail(table.line(), fmt::format("the input `{}` has both `values` and a range; keep one", name));
  }
  if (input.min.has_value() != input.max.has_value()) {
    table.fail(table.line(), fmt::format("the input `{}` needs both `min` and `max`, or neither", name));
  }
  if (input.unit && table.flag("everywhere"))
    table.fail(table.line(), fmt::format("the input `{}` has both `unit` and `everywhere`; keep one", name));
  const TableReader members = table.table("members");
  for (const model::Field& field : members.fields()) {
    const TableReader member(field.value, fmt::format("the member `{}`", field.name), table.file());
    input.members.push_back(read_samples(field.name, member.only(input_member_keys()), input.everywhere));
  }
  return input;
}

model::FunctionInput read_input(const model::Field& field, const TableReader& function, const Defines& defines) {
  const TableReader table(field.value, fmt::format("the input `{}`", field.name), function.file());
  table.only(input_keys());
  if (!data::is_identifier(field.name))
    table.fail(table.line(), fmt::format("`{}` is not a name that GLSL takes; rename the input", field.name));
  model::FunctionInput input = read_samples(field.name, table, function.flag("everywhere"));
  input.type = replace_words(expand(table.find("type") != nullptr ? table : function, "type", defines), defines);
  if (input.type.empty()) input.type = "float";
  return input;
}

}  // namespace

Defines with_params(Defines defines, const Value::Table& params) {
  for (const auto& [name, value] : params) {
    if (!data::is_composite(value)) defines.emplace_back(name, data::spell(value));
  }
  return defines;
}

std::string expand(const TableReader& table, std::string_view key, const Defines& defines) {
  std::string text = table.text(key);
  if (text.find('{') == std::string::npos) return text;
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t open = rest.find('{');
    const std::size_t close = rest.find('}', open);
    result += rest.substr(0, open);
    if (open == std::string_view::npos) break;
    const std::string_view name = rest.substr(open + 1, close - open - 1);
    const std::string* const value = find_define(defines, name);
    if (value == nullptr || close == std::string_view::npos) {
      std::vector<std::string> names(defines.size());
      std::ranges::transform(defines, names.begin(), &Defines::value_type::first);
      table.fail(table.line(key), fmt::format("`{{{}}}` names no define, parameter or matrix value; {}", name,
                                              base::suggest(name, names)));
    }
    result += *value;
    rest.remove_prefix(close + 1);
  }
  return replace_words(result, {{"vec1", "float"},
                                {"dvec1", "double"},
                                {"ivec1", "int"},
                                {"uvec1", "uint"},
                                {"bvec1", "bool"},
                                {"i64vec1", "int64_t"},
                                {"u64vec1", "uint64_t"},
                                {"f16vec1", "float16_t"},
                                {"i8vec1", "int8_t"},
                                {"u8vec1", "uint8_t"},
                                {"i16vec1", "int16_t"},
                                {"u16vec1", "uint16_t"}});
}

model::FunctionCall read_function(const TableReader& table, glsl::KernelSource options, const Value::Table& params) {
  table.only(function_keys());
  model::FunctionCall function{.library = std::move(options),
                               .count = table.optional("count"),
                               .ideal = read_ideal(table),
                               .tolerance = read_tolerance(table),
                               .line = table.required("call").line};
  if (const Value* const stage = table.find("stage"))
    function.library.stage = static_cast<shader::Stage>(table.choice(*stage, "stage", function_keys()));
  const Defines defines = with_params(function.library.defines, params);
  function.call = expand(table, "call", defines);
  if (table.one_of({"against", "equals"}) == "equals") function.equals = read_known_values(table);
  function.against = expand(table, "against", defines);
  for (const Value& name : table.list("include")) {
    function.library.units.push_back(glsl::read_source(table.existing_file(name, "include")));
  }
  const TableReader inputs = table.table("inputs");
  for (const model::Field& field : inputs.fields()) function.inputs.push_back(read_input(field, table, defines));
  return function;
}

}  // namespace glparity::toml
